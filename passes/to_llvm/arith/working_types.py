"""Computing with a float type in a wider one.

LLVM lacks fp8 and the like. It has bf16, but on some CPUs rounds to it with an instruction that
flushes subnormals. So values of these types are decoded, computed with and encoded again.
"""

from irkit.core import Value
from irkit.core.builtin import FloatType, bf16, f32, f64, scalar_type, with_scalar_type
from irkit.dialects import llvm
from irkit.dialects.meaning import RoundingMode
from irkit.passes.to_llvm.arith.bits import Bits
from irkit.passes.to_llvm.arith.float_bits import decode, encode

_F128 = FloatType("f128")


def is_emulated(scalar: FloatType) -> bool:
    return scalar is bf16 or not llvm.is_compatible(scalar)


def working_type(scalar: FloatType) -> FloatType:
    """A type with room enough that rounding first to it changes no sum, product or quotient."""
    if not is_emulated(scalar):
        return scalar
    return f32 if scalar is bf16 or scalar.format.exponent_bits < 8 else f64


def resized(value: Value, scalar: FloatType) -> Value:
    """A float that is not emulated, as another."""
    source, type = scalar_type(value.type), with_scalar_type(value.type, scalar)
    if source is scalar:
        return value
    return (llvm.FPExt if scalar.bit_width > source.bit_width else llvm.FPTrunc)(value, type).result


def unpacked(lowered: Value, scalar: FloatType) -> Value:
    """The lowered value of a `scalar`, in its working type."""
    if not is_emulated(scalar):
        return lowered
    bits = Bits.of_float(lowered) if scalar is bf16 else Bits(lowered)
    return decode(bits, scalar.format, working_type(scalar))


def packed(
    value: Value, scalar: FloatType, mode: RoundingMode = RoundingMode.to_nearest_even
) -> Value:
    """A float that is not emulated, rounded once to a lowered value of `scalar`."""
    if not is_emulated(scalar) and mode is RoundingMode.to_nearest_even:
        return resized(value, scalar)
    source: FloatType = scalar_type(value.type)
    least = working_type(scalar) if is_emulated(scalar) else f32
    if source.format.explicit_leading_bit:
        value = resized(value, _F128)
    elif source.bit_width < least.bit_width:
        value = resized(value, least)
    bits = encode(value, scalar.format, mode)
    return bits.as_float(scalar) if llvm.is_compatible(scalar) else bits.value
