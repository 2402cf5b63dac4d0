"""Conversions between float formats in integer code, for those that the hardware lacks."""

import math

from irkit.core import Value
from irkit.core.builtin import FloatType, scalar_type
from irkit.core.builtin.float_formats import FloatFormat, NonFinite
from irkit.dialects import llvm
from irkit.dialects.meaning import RoundingMode
from irkit.passes.to_llvm.arith.bits import Bits

# Enough for a sticky bit below the rounding bit of any format that integers are narrowed to.
_KEPT_INTEGER_BITS = 24


def _sign_bit(format: FloatFormat) -> int:
    return 1 << (format.exponent_bits + format.mantissa_bits)


def _largest_bits(format: FloatFormat) -> int:
    return format.encode(math.inf, saturate=True)


def _has_range_of(narrow: FloatFormat, wide: FloatFormat) -> bool:
    """Whether the narrow format is the wide one with its low bits cut off."""
    return (narrow.bias, narrow.non_finite) == (wide.bias, wide.non_finite)


def decode(bits: Bits, format: FloatFormat, wide_type: FloatType) -> Value:
    """The exact value of `bits`, as a `wide_type`."""
    wide = wide_type.format
    bits = bits.resized(wide.width)
    extra_bits = wide.mantissa_bits - format.mantissa_bits
    if _has_range_of(format, wide):
        return (bits << extra_bits).as_float(wide_type)
    magnitude = bits & (_sign_bit(format) - 1)
    aligned = magnitude << extra_bits
    result = aligned + ((wide.bias - format.bias) << wide.mantissa_bits)
    if not format.exponent_only:
        type = bits.shaped(wide_type)
        step = llvm.Constant.build(format.decode(1), type)
        subnormal = llvm.FMul(llvm.SIToFP(magnitude.value, type), step).result
        is_subnormal = magnitude.is_below(1 << format.mantissa_bits)
        result = result.where(is_subnormal, Bits.of_float(subnormal))
    match format.non_finite:
        case NonFinite.IEEE:
            is_special = magnitude.is_above(_largest_bits(format))
            result = result.where(is_special, aligned | wide.encode(math.inf))
        case NonFinite.ALL_ONES:
            result = result.where(magnitude.is_above(_largest_bits(format)), wide.encode(math.nan))
        case NonFinite.NEGATIVE_ZERO:
            result = result.where(bits.equals(_sign_bit(format)), wide.encode(math.nan))
        case NonFinite.NONE:
            pass
    if not format.exponent_only:
        result |= (bits & _sign_bit(format)) << (wide.width - format.width)
    return result.as_float(wide_type)


def encode(value: Value, format: FloatFormat, mode: RoundingMode) -> Bits:
    """The bits of `value` in a narrower format, rounded once."""
    wide: FloatFormat = scalar_type(value.type).format
    bits = Bits.of_float(value)
    magnitude = bits & (_sign_bit(wide) - 1)
    infinity = wide.encode(math.inf)
    outward = _rounds_outward(bits, mode)

    result = _rounded_magnitude(magnitude, wide, format, mode, outward)
    overflows = result.is_above(_largest_bits(format))
    overflowed = result.like(format.encode(math.inf))
    if outward is not None:
        may_pass_largest = outward | magnitude.equals(infinity)
        overflowed = result.like(_largest_bits(format)).where(may_pass_largest, overflowed)
    result = result.where(overflows, overflowed)

    nan = result.like(format.encode(math.nan))
    if format.non_finite is NonFinite.IEEE:
        payload = magnitude >> (wide.mantissa_bits - format.mantissa_bits)
        nan |= payload & ((1 << format.mantissa_bits) - 1)
    is_nan = magnitude.is_above(infinity)
    if format.exponent_only:
        return result.where(is_nan | bits.is_less(1), nan).resized(format.width)
    result = result.where(is_nan, nan)

    sign = (bits >> (wide.width - format.width)) & _sign_bit(format)
    if format.non_finite is NonFinite.NEGATIVE_ZERO:
        sign = sign.where(result.equals(0), 0)
    elif format.non_finite is NonFinite.NONE:
        sign = sign.where(is_nan, 0)
    return (result | sign).resized(format.width)


def _rounds_outward(bits: Bits, mode: RoundingMode) -> Bits | None:
    """Whether the magnitude is rounded up; None for the modes that take the nearest value."""
    match mode:
        case RoundingMode.upward:
            return bits.is_at_least(0)
        case RoundingMode.downward:
            return bits.is_less(0)
        case RoundingMode.toward_zero:
            return bits.is_below(0)
        case _:
            return None


def _rounded_magnitude(
    magnitude: Bits,
    wide: FloatFormat,
    format: FloatFormat,
    mode: RoundingMode,
    outward: Bits | None,
) -> Bits:
    extra_bits = wide.mantissa_bits - format.mantissa_bits
    if _has_range_of(format, wide):
        return _shifted_and_rounded(magnitude, magnitude.like(extra_bits), mode, outward)
    wide_exponent = (magnitude >> wide.mantissa_bits).signed_max(1)
    significand = magnitude - ((wide_exponent - 1) << wide.mantissa_bits)
    unbounded = wide_exponent + (format.bias - wide.bias)
    exponent = unbounded.signed_max(0 if format.exponent_only else 1)
    # A subnormal result loses more bits. Past the whole significand, more make no difference.
    shift = (exponent - unbounded + extra_bits).signed_min(wide.mantissa_bits + 2)
    # The significand's leading bit carries into the exponent field.
    rounded = _shifted_and_rounded(significand, shift, mode, outward)
    result = ((exponent - 1) << format.mantissa_bits) + rounded
    return result.signed_max(0) if format.exponent_only else result


def _shifted_and_rounded(bits: Bits, shift: Bits, mode: RoundingMode, outward: Bits | None) -> Bits:
    step = bits.like(1) << shift
    if outward is not None:
        increment = bits.like(0).where(outward, step - 1)
    elif mode is RoundingMode.to_nearest_away:
        increment = step >> 1
    else:
        increment = (step >> 1) - 1 + ((bits >> shift) & 1)
    return (bits + increment) >> shift


def integer_for_narrowing(integer: Bits, wide_type: FloatType, *, signed: bool) -> Value:
    """A float that rounds to any narrow format as the integer itself does."""
    type, width = integer.shaped(wide_type), integer.scalar.width
    if width <= wide_type.format.mantissa_bits + 1:
        return (llvm.SIToFP if signed else llvm.UIToFP)(integer.value, type).result
    magnitude = integer.magnitude() if signed else integer
    excess = (magnitude.like(width - _KEPT_INTEGER_BITS) - magnitude.leading_zeros()).signed_max(0)
    dropped = (magnitude.like(1) << excess) - 1
    # Any one among the dropped bits carries into the lowest bit that is kept.
    sticky = (magnitude | ((magnitude & dropped) + dropped)) & (dropped ^ -1)
    result = llvm.UIToFP(sticky.value, type).result
    if signed:
        return llvm.Select(integer.is_less(0).value, llvm.FNeg(result), result).result
    return result
