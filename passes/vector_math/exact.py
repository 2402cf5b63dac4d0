"""Sums and products with their rounding errors, and floats taken apart."""

from math import sqrt
from typing import NamedTuple

from irkit.passes.vector_math import coefficients
from irkit.passes.vector_math.lanes import Number, Real, Whole


class Pair(NamedTuple):
    """The sum of two floats, of which `low` is far the smaller."""

    high: Real
    low: Real


def exact_product(lhs: Real, rhs: Real | Number) -> Pair:
    product = lhs * rhs
    return Pair(product, lhs.fma(rhs, -product))


def ordered_sum(larger: Real, smaller: Real) -> Pair:
    """Exact if `larger` is zero, or has no lower exponent than `smaller`."""
    total = larger + smaller
    return Pair(total, smaller - (total - larger))


def exact_sum(lhs: Real, rhs: Real) -> Pair:
    total = lhs + rhs
    share = total - lhs
    return Pair(total, (lhs - (total - share)) + (rhs - share))


def pair_product(pair: Pair, high: Real | Number, low: Real | Number | None = None) -> Pair:
    product, error = exact_product(pair.high, high)
    if low is not None:
        error = pair.high.fma(low, error)
    return Pair(product, pair.low.fma(high, error))


def nearest_whole(x: Real, factor: Number, offset: int = 0) -> tuple[Real, Whole]:
    """The whole number nearest to `x * factor`, and bits whose lowest are that plus `offset`."""
    # Floats of this size are one apart, so the sum is rounded to a whole number.
    shifter = 1.5 * 2.0**x.fraction_bits + offset
    shifted = x.fma(factor, shifter)
    return shifted - shifter, shifted.bits


def power_of_two(biased_exponent: Whole, like: Real) -> Real:
    return (biased_exponent << like.fraction_bits).as_bits_of(like.scalar)


def split_exponent(x: Real) -> tuple[Real, Real]:
    """For a positive, finite `x`: m from √½ to √2, and a whole e, with x = m · 2^e."""
    places = x.fraction_bits
    is_subnormal = x < 2.0 ** (1 - x.bias)
    normal = is_subnormal.choose(x * 2.0**places, x)
    start, one = map(x.scalar.format.encode, (sqrt(0.5), 1.0))
    moved = normal.bits + (one - start)
    mantissa = ((moved & ((1 << places) - 1)) + start).as_bits_of(x.scalar)
    # Converted through its bits, since not every CPU converts vectors of i64.
    exponent = ((moved >> places) | x.scalar.format.encode(2.0**places)).as_bits_of(x.scalar)
    excess = 2.0**places + x.bias
    return mantissa, exponent - is_subnormal.choose(excess + places, x.like(excess))


def fitted(name: str, x: Real) -> Real:
    """The polynomial of that name for the type of `x`."""
    return x.polynomial(coefficients.POLYNOMIALS[name, x.scalar.bit_width])
