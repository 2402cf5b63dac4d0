"""The error function and its complement."""

from irkit.passes.vector_math.coefficients import ERF_LIMITS, ERFC_CENTRE, ERFC_LIMITS
from irkit.passes.vector_math.exact import exact_product, fitted
from irkit.passes.vector_math.exponentials import exp_of_pair, moderate_expm1
from irkit.passes.vector_math.lanes import Real


def erf(x: Real, *, approximate: bool = False) -> Real:
    """One formula serves all x: ln erfc is nearly a polynomial, and erf = -expm1 of it."""
    size = abs(x).at_most(ERF_LIMITS[x.scalar.bit_width])
    logarithm = size.fma(fitted("approximate erf" if approximate else "erf", size), -size)
    return moderate_expm1(logarithm, approximate=approximate).with_sign_of(x)


def erfc(x: Real) -> Real:
    """(1 + 2x) · e^(x²) · erfc x stays near 1, and is fitted in a variable from -1 to 1."""
    size = abs(x).at_most(ERFC_LIMITS[x.scalar.bit_width])
    reciprocal = 1 / (size + ERFC_CENTRE)
    rough = (size - ERFC_CENTRE) * reciprocal
    residual = (-rough).fma(size, (rough + 1).fma(-ERFC_CENTRE, size))
    level = fitted("erfc", residual.fma(reciprocal, rough))
    # (1 + level) / (1 + 2x), corrected by its residual.
    reciprocal = 1 / size.fma(2, 1)
    ratio = level.fma(reciprocal, reciprocal)
    residual = (ratio * -2).fma(size, 1) - ratio + level
    result = exp_of_pair(exact_product(-size, size), residual.fma(reciprocal, ratio))
    return (x < 0).choose(2 - result, result)
