"""Powers and roots."""

from fractions import Fraction
from math import inf, nan

from irkit.core import constant_value
from irkit.core.builtin import f64
from irkit.dialects import arith, math, scf
from irkit.dialects.arith import FastMath
from irkit.passes.vector_math.exact import (
    exact_product,
    fitted,
    nearest_whole,
    pair_product,
    power_of_two,
    split_exponent,
)
from irkit.passes.vector_math.exponentials import exp_of_pair
from irkit.passes.vector_math.lanes import Real, Whole
from irkit.passes.vector_math.logarithms import log_as_pair
from irkit.passes.vector_math.lower_bounds import lower_bound


def _power_of_size(base: Real, exponent: Real) -> Real:
    size = abs(base)
    result = exp_of_pair(pair_product(log_as_pair(size), exponent))
    return (exponent.equals(0) | size.equals(1)).choose(1, result)


def power(base: Real, exponent: Real) -> Real:
    known = constant_value(exponent.value)
    if known is not None and set(known if isinstance(known, tuple) else [known]) == {2.0}:
        return base * base
    size, half = _power_of_size(base, exponent), exponent * 0.5
    is_whole = exponent.floor().equals(exponent)
    is_odd = is_whole & (half.floor() < half)
    has_no_value = (base < 0) & (base > -inf) & ~is_whole
    return has_no_value.choose(nan, is_odd.choose(size.with_sign_of(base), size))


def integer_power(base: Real, exponent: Whole) -> Real:
    """In f64, since f32 would round the exponent."""
    size = _power_of_size(base.resized(f64), exponent.converted(f64)).resized(base.scalar)
    return exponent.is_odd().choose(size.with_sign_of(base), size)


def approximate_rsqrt(x: Real) -> Real:
    """The CPU's estimate and a step of Newton's, which are right for normal numbers alone."""
    is_never_tiny = lower_bound(x.value) >= 2.0 ** (1 - x.bias)
    x = x.frozen()
    flags = FastMath.afn | FastMath.arcp | FastMath.contract
    estimate = Real(arith.DivF(x.like(1).value, math.Sqrt(x.value, fastmath=flags), fastmath=flags))
    if is_never_tiny:
        return x.equals(inf).choose(0, estimate)
    # For any other number the step gives NaN, or -inf where the estimate took it for zero.
    is_unusual = ~(estimate > 0)
    branch = scf.If.build(is_unusual.any(), [x.value.type])
    with branch.then_region.entry:
        # Scaled, so that LLVM does not take this root for the estimated one.
        scf.Yield([is_unusual.choose(2 / (x * 4).sqrt(), estimate).value])
    with branch.else_region.entry:
        scf.Yield([estimate.value])
    return Real(branch.outputs[0])


def cbrt(x: Real) -> Real:
    """A guess, Halley's steps, and one of Newton's on the exact residual."""
    size = abs(x)
    mantissa, exponent = split_exponent(size)
    third, biased_third = nearest_whole(exponent, Fraction(1, 3), x.bias)
    _, biased_rest = nearest_whole(third.fma(-3, exponent), 1, x.bias)
    reduced = mantissa * power_of_two(biased_rest, x)
    root = fitted("cbrt", reduced)
    for _ in range(x.scalar.bit_width // 32):
        cube = root * root * root
        root *= reduced.fma(2, cube) / cube.fma(2, reduced)
    square = exact_product(root, root)
    residual = square.low.fma(root, square.high.fma(root, -reduced))
    root -= residual / (square.high * 3)
    result = (root * power_of_two(biased_third, x)).with_sign_of(x)
    return ((size > 0) & (size < inf)).choose(result, x)
