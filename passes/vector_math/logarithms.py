"""Logarithms, and the inverse hyperbolic functions.

With x = m · 2^e and s = (m - 1) / (m + 1), ln x = e · ln 2 + 2s + 2s³/3 + 2s⁵/5 + ...
"""

from fractions import Fraction
from math import inf, nan

from irkit.passes.vector_math.coefficients import LN_2, LN_10
from irkit.passes.vector_math.exact import (
    Pair,
    exact_product,
    exact_sum,
    fitted,
    ordered_sum,
    pair_product,
    split_exponent,
)
from irkit.passes.vector_math.lanes import Real


def _with_special_values(x: Real, result: Real) -> Real:
    special = x.equals(0).choose(-inf, (x < 0).choose(nan, x))
    return ((x > 0) & (x < inf)).choose(result, special)


def _parts(x: Real) -> tuple[Real, Real, Real]:
    """e, m - 1, and ln m - (m - 1)."""
    mantissa, exponent = split_exponent(x)
    excess = mantissa - 1
    ratio = excess / (mantissa + 1)
    square = ratio * ratio
    return exponent, excess, ratio * square.fma(fitted("log", square), -excess)


def _natural(exponent: Real, excess: Real, tail: Real) -> Real:
    first, second = exponent.words(LN_2)
    return exponent.fma(first, excess + exponent.fma(second, tail))


def log(x: Real) -> Real:
    return _with_special_values(x, _natural(*_parts(x)))


def log2(x: Real) -> Real:
    exponent, excess, tail = _parts(x)
    first, second = x.words(1 / LN_2)
    return _with_special_values(x, exponent + excess.fma(first, tail.fma(first, excess * second)))


def _precise_log(x: Real) -> Pair:
    """For a positive, finite `x`, with about eleven bits to spare."""
    mantissa, exponent = split_exponent(x)
    excess, divisor = mantissa - 1, exact_sum(mantissa, x.like(1))
    reciprocal = 1 / divisor.high
    high = excess * reciprocal
    ratio = Pair(high, (-high).fma(divisor.low, (-high).fma(divisor.high, excess)) * reciprocal)
    square = pair_product(ratio, *ratio)
    cube = pair_product(square, *ratio)
    first, second = x.words(Fraction(2, 3))
    series = ordered_sum(x.like(first), square.high.fma(fitted("precise log", square.high), second))
    rest = pair_product(cube, *series)
    own = ordered_sum(ratio.high * 2, rest.high)
    ln_2 = x.words(LN_2)
    scale = exact_product(exponent, ln_2[0])
    total = ordered_sum(scale.high, own.high)
    errors = ratio.low.fma(2, rest.low) + own.low + exponent.fma(ln_2[1], scale.low)
    return ordered_sum(total.high, total.low + errors)


def log_as_pair(x: Real) -> Pair:
    """Where the high part is not finite, the low one has no meaning."""
    high, low = _precise_log(x)
    return Pair(_with_special_values(x, high), low)


def log10(x: Real) -> Real:
    """Precise enough that a power of ten gives a whole number."""
    high, low = pair_product(_precise_log(x), *x.words(1 / LN_10))
    return _with_special_values(x, high + low)


def log1p(x: Real, doublings: Real | None = None) -> Real:
    """ln((1 + x) · 2^doublings)."""
    total, lost = exact_sum(x.like(1), x)
    exponent, excess, tail = _parts(total)
    if doublings is not None:
        exponent += doublings
    result = _with_special_values(total, _natural(exponent, excess, tail + lost / total))
    return x.equals(0).choose(x, result)


def _log_of_root_sum(x: Real, excess: Real) -> Real:
    """ln(1 + excess), where that sum is x + √(x² ± 1). Far out it is 2x, and x² may overflow."""
    is_far = x > 2.0 ** (x.fraction_bits + 2)
    return log1p(is_far.choose(x, excess), is_far.choose(1, x.like(0)))


def asinh(x: Real) -> Real:
    size = abs(x)
    excess = size.fma(size / (size.fma(size, 1).sqrt() + 1), size)
    return _log_of_root_sum(size, excess).with_sign_of(x)


def acosh(x: Real) -> Real:
    above = x - 1
    return (x < 1).choose(nan, _log_of_root_sum(x, above + above.fma(above, above * 2).sqrt()))


def atanh(x: Real) -> Real:
    size = abs(x)
    doubled = size * 2
    result = log1p(doubled.fma(size / (1 - size), doubled)) * 0.5
    return (size > 1).choose(nan, result).with_sign_of(x)
