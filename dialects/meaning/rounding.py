"""Rounding a float to a narrower format in another way than to the nearest even value."""

import math

from irkit.core.builtin.float_formats import FloatFormat
from irkit.dialects.meaning.flags import RoundingMode


def largest_finite(format: FloatFormat) -> float:
    return format.decode(format.encode(math.inf, saturate=True))


def lowest_exponent(format: FloatFormat) -> int:
    """That of the smallest normal value."""
    return (not format.exponent_only) - format.bias


def smallest_normal(format: FloatFormat) -> float:
    return math.ldexp(1, lowest_exponent(format))


def round_in_mode(value: float, format: FloatFormat, mode: RoundingMode) -> float:
    """A value of `format`, or one beyond its range where the mode overflows."""
    if not math.isfinite(value) or mode is RoundingMode.to_nearest_even:
        return value
    exponent = math.frexp(max(abs(value), smallest_normal(format)))[1] - 1
    step = math.ldexp(1, exponent - format.mantissa_bits)
    remainder = math.fmod(abs(value), step)
    magnitude = abs(value) - remainder
    outward = RoundingMode.downward if value < 0 else RoundingMode.upward
    if mode is RoundingMode.to_nearest_away:
        magnitude += step if 2 * remainder >= step else 0
    elif mode is outward:
        magnitude += step if remainder else 0
    else:
        magnitude = min(magnitude, largest_finite(format))
    if format.exponent_only and value:
        # The format has no zero, so its smallest value is as near as one can get.
        magnitude = max(magnitude, step)
    return math.copysign(magnitude, value)
