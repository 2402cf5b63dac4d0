"""Sines, cosines and tangents, and their inverses."""

from irkit.passes.vector_math.coefficients import HALF_PI
from irkit.passes.vector_math.exact import Pair, fitted
from irkit.passes.vector_math.lanes import Real, Whole
from irkit.passes.vector_math.quadrants import quadrant_of


def _sine_and_cosine(angle: Pair) -> tuple[Real, Real]:
    high, low = angle
    square = high * high
    sine = high + (high * square).fma(fitted("sin", square), low)
    return sine, square.fma(fitted("cos", square), 1)


def _negated_if_odd(x: Real, bits: Whole) -> Real:
    return (x.bits ^ (bits << (x.scalar.bit_width - 1))).as_bits_of(x.scalar)


def _sign_bit(x: Real) -> Whole:
    return x.bits >> (x.scalar.bit_width - 1)


def sin(x: Real) -> Real:
    turns, rest = quadrant_of(abs(x))
    sine, cosine = _sine_and_cosine(rest)
    return _negated_if_odd(turns.is_odd().choose(cosine, sine), (turns >> 1) ^ _sign_bit(x))


def cos(x: Real) -> Real:
    turns, rest = quadrant_of(abs(x))
    sine, cosine = _sine_and_cosine(rest)
    return _negated_if_odd(turns.is_odd().choose(sine, cosine), (turns + 1) >> 1)


def tan(x: Real) -> Real:
    turns, rest = quadrant_of(abs(x))
    sine, cosine = _sine_and_cosine(rest)
    is_odd = turns.is_odd()
    ratio = is_odd.choose(cosine, sine) / is_odd.choose(sine, cosine)
    return _negated_if_odd(ratio, turns ^ _sign_bit(x))


def _quarter_turns_less(count: int, angle: Real) -> Real:
    high, low = angle.words(count * HALF_PI)
    return high - (angle - low)


def _small_atan(ratio: Real) -> Real:
    """From 0 to 1."""
    square = ratio * ratio
    return (ratio * square).fma(fitted("atan", square), ratio)


def atan(x: Real) -> Real:
    size = abs(x)
    is_steep = size > 1
    angle = _small_atan(is_steep.choose(1 / size, size))
    return is_steep.choose(_quarter_turns_less(1, angle), angle).with_sign_of(x)


def atan2(y: Real, x: Real) -> Real:
    rise, run = abs(y), abs(x)
    is_steep = rise > run
    ratio = is_steep.choose(run, rise) / is_steep.choose(rise, run)
    # Two zeros or two infinities have no quotient, but an angle.
    ratio = rise.equals(run).choose(rise.equals(0).choose(0, x.like(1)), ratio)
    angle = _small_atan(ratio)
    angle = is_steep.choose(_quarter_turns_less(1, angle), angle)
    return (x.bits < 0).choose(_quarter_turns_less(2, angle), angle).with_sign_of(y)


def _folded_asin(size: Real) -> Real:
    """asin of `size` up to a half, and above that half of its acos."""
    is_steep = size > 0.5
    square = is_steep.choose(size.fma(-0.5, 0.5), size * size)
    sine = is_steep.choose(square.sqrt(), size)
    return (sine * square).fma(fitted("asin", square), sine)


def asin(x: Real) -> Real:
    size = abs(x)
    angle = _folded_asin(size)
    high, low = x.words(HALF_PI)
    return (size > 0.5).choose(angle.fma(-2, high) + low, angle).with_sign_of(x)


def acos(x: Real) -> Real:
    size = abs(x)
    angle = _folded_asin(size)
    near_ends = (x < 0).choose(_quarter_turns_less(2, angle * 2), angle * 2)
    return (size > 0.5).choose(near_ends, _quarter_turns_less(1, angle.with_sign_of(x)))
