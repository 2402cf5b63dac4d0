"""Exponentials and hyperbolic functions: e^x = 2^n · e^r, with r within ln 2 / 2 of zero."""

from fractions import Fraction

from irkit.passes.vector_math.coefficients import LN_2, TANH_LIMIT
from irkit.passes.vector_math.exact import Pair, fitted, nearest_whole, ordered_sum, power_of_two
from irkit.passes.vector_math.lanes import Number, Real, Whole


def _clamped(x: Real, unit: Number) -> Real:
    """To a little beyond where 2^(x / unit) becomes zero and infinite."""
    lowest, highest = -(x.bias + x.fraction_bits + 2), x.bias + 3
    return x.at_least(lowest * unit).at_most(highest * unit)


def _reduced(x: Real, offset: int, *, approximate: bool = False) -> tuple[Real, Whole]:
    """r, and bits that end in n + `offset`."""
    count, bits = nearest_whole(x, 1 / LN_2, offset)
    for word in x.words(LN_2, 1 if approximate else 2):
        x = count.fma(-word, x)
    return x, bits


def _scaled(number: Real, twice_biased: Whole) -> Real:
    """Times 2^n, in two steps, since 2^n itself may be out of range."""
    half = twice_biased >> 1
    return number * power_of_two(half, number) * power_of_two(twice_biased - half, number)


def exp(x: Real, power: int = 0) -> Real:
    """e^x · 2^power."""
    reduced, bits = _reduced(_clamped(x, LN_2), 2 * x.bias + power)
    return _scaled(fitted("exp", reduced).fma(reduced, 1).fma(reduced, 1), bits)


def approximate_exp(x: Real) -> Real:
    reduced, bits = _reduced(_clamped(x, LN_2), 2 * x.bias, approximate=True)
    return _scaled(fitted("approximate exp", reduced).fma(reduced, 1), bits)


def exp2(x: Real) -> Real:
    x = _clamped(x, 1)
    count, bits = nearest_whole(x, 1, 2 * x.bias)
    reduced = x - count
    return _scaled(fitted("exp2", reduced).fma(reduced, 1), bits)


def exp_of_pair(x: Pair, factor: Real | None = None) -> Real:
    """e^x, times `factor`. Before its last rounding, e^x is right to well under half an ulp."""
    high = _clamped(x.high, LN_2)
    low = high.equals(x.high).choose(x.low, high.like(0))
    count, bits = nearest_whole(high, 1 / LN_2, 2 * high.bias)
    first, second = high.words(LN_2)
    reduced, rest = count.fma(-first, high), count.fma(-second, low)
    whole = reduced + rest
    head, tail = ordered_sum(high.like(1), reduced)
    tail = (whole * whole).fma(fitted("precise exp", whole), tail + rest)
    return _scaled(head + tail if factor is None else head.fma(factor, tail * factor), bits)


def _reduced_expm1(x: Real, offset: int, *, approximate: bool = False) -> tuple[Real, Real]:
    """e^r - 1, and 2^(n + offset)."""
    reduced, bits = _reduced(x, x.bias + offset, approximate=approximate)
    series = fitted("approximate expm1" if approximate else "expm1", reduced)
    return (reduced * reduced).fma(series, reduced), power_of_two(bits, x)


def moderate_expm1(x: Real, *, approximate: bool = False) -> Real:
    """Where 2^n is a normal number. The sign of a zero is lost."""
    excess, scale = _reduced_expm1(x, 0, approximate=approximate)
    return scale.fma(excess, scale - 1)


def expm1(x: Real) -> Real:
    lowest, highest = -(x.fraction_bits + 4), x.bias + Fraction(5, 4)
    excess, half = _reduced_expm1(x.at_least(lowest * LN_2).at_most(highest * LN_2), -1)
    result = half.fma(excess, half - 0.5) * 2
    return (abs(x) < 2.0 ** -(x.fraction_bits + 2)).choose(x, result)


def tanh(x: Real) -> Real:
    doubled = abs(x + x).at_most((x.fraction_bits + 5) * LN_2)
    excess = moderate_expm1(doubled)
    return (excess / (excess + 2)).with_sign_of(x)


def approximate_tanh(x: Real) -> Real:
    """The fraction is below 1 up to the limit, and exactly 1 there."""
    x = x.at_least(-TANH_LIMIT).at_most(TANH_LIMIT)
    square = x * x
    return x * fitted("tanh numerator", square) / fitted("tanh denominator", square)


def cosh(x: Real) -> Real:
    half = exp(abs(x), power=-1)
    return half + 0.25 / half


def sinh(x: Real) -> Real:
    size, square = abs(x), x * x
    half = exp(size, power=-1)
    near_zero = (size * square).fma(fitted("sinh", square), size)
    return (size < 1).choose(near_zero, half - 0.25 / half).with_sign_of(x)
