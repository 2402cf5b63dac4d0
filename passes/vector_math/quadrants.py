"""An angle as a whole number of quarter turns, and a rest within about π/4 of zero."""

from math import inf
from typing import NamedTuple

from irkit.core import Value
from irkit.core.builtin import IntegerType, VectorType, f64, index
from irkit.dialects import arith, scf, vector
from irkit.passes.vector_math.coefficients import HALF_PI, TWO_OVER_PI_BITS, TWO_OVER_PI_PLACES
from irkit.passes.vector_math.exact import Pair, nearest_whole, ordered_sum, pair_product
from irkit.passes.vector_math.lanes import Real, Whole

# By width. Up to these, three words of π/2 are enough for the angles nearest to its multiples.
_LARGEST_PLAIN_ANGLE = {32: 2.0**16, 64: 2.0**40}
# Two bits of quarter turns, and a fraction long enough for any cancellation in an f64.
_WINDOW = 192
_CHUNK = 48


class Quadrant(NamedTuple):
    """Only the two lowest bits of `turns` count."""

    turns: Whole
    rest: Pair

    @property
    def values(self) -> list[Value]:
        return [self.turns.value, self.rest.high.value, self.rest.low.value]


def _quadrant(turns: Value, high: Value, low: Value) -> Quadrant:
    return Quadrant(Whole(turns), Pair(Real(high), Real(low)))


def quadrant_of(size: Real) -> Quadrant:
    """`size` is not negative. No lane's result depends on whether another is huge."""
    size = size.frozen()
    count, turns = nearest_whole(size, 1 / HALF_PI)
    first, second, third = size.words(HALF_PI, 3)
    plain = Quadrant(turns, Pair(count.fma(-second, count.fma(-first, size)), count * -third))
    limit = _LARGEST_PLAIN_ANGLE[size.scalar.bit_width]
    is_huge = (size > limit) & (size < inf)
    branch = scf.If.build(is_huge.any(), [value.type for value in plain.values])
    with branch.then_region.entry:
        huge = _lane_by_lane(is_huge.choose(size, size.like(limit)), plain)
        choices = zip(huge.values, plain.values, strict=True)
        scf.Yield([arith.Select(is_huge.value, *choice) for choice in choices])
    with branch.else_region.entry:
        scf.Yield(plain.values)
    return _quadrant(*branch.outputs)


def _lane_by_lane(size: Real, start: Quadrant) -> Quadrant:
    type = size.value.type
    if not isinstance(type, VectorType):
        return _huge_quadrant(size)
    lower, upper, step = (arith.Constant.build(each, index) for each in (0, type.shape[0], 1))
    loop = scf.For.build(lower, upper, step, start.values)
    lane = loop.induction_variable
    with loop.body.entry:
        own = _huge_quadrant(Real(vector.Extract.build(size.value, lane)))
        pairs = zip(own.values, loop.carried, strict=True)
        scf.Yield([vector.Insert.build(value, lanes, lane) for value, lanes in pairs])
    return _quadrant(*loop.outputs)


def _huge_quadrant(size: Real) -> Quadrant:
    """Multiplies by just those bits of 2/π that give neither whole turns nor next to nothing.

    This is Payne and Hanek's reduction, in wide integers.
    """
    wide = size.resized(f64)
    places = wide.fraction_bits
    mantissa = (wide.bits & ((1 << places) - 1)) | (1 << places)
    width = TWO_OVER_PI_PLACES + 64
    digits = Whole(arith.Constant.build(TWO_OVER_PI_BITS, IntegerType(width)))
    unused = wide.bits.like(TWO_OVER_PI_PLACES + wide.bias + places - (_WINDOW - 2))
    window = digits >> (unused - (wide.bits >> places)).resized(width)
    product = window.resized(_WINDOW) * mantissa.resized(_WINDOW)
    rounded = product + (1 << (_WINDOW - 3))
    fraction = rounded << 2

    def chunk(number: int) -> Real:
        bits = (fraction >> (_WINDOW - _CHUNK * number)).resized(64) & ((1 << _CHUNK) - 1)
        return bits.converted(f64) * 2.0 ** (-_CHUNK * number)

    high, low = ordered_sum(chunk(1) - 0.5, chunk(2))
    high, low = ordered_sum(*pair_product(Pair(high, low + chunk(3)), *wide.words(HALF_PI)))
    narrow = high.resized(size.scalar)
    rest = Pair(narrow, (high - narrow.resized(f64) + low).resized(size.scalar))
    return Quadrant((rounded >> (_WINDOW - 2)).resized(size.scalar.bit_width), rest)
