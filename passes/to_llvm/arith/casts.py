"""Conversions that involve floats."""

import math

from irkit.core import Converted, DialectConversionRewriter, OperandsInfo, Value
from irkit.core.builtin import FloatType, f32, f64, scalar_type
from irkit.dialects import arith, llvm
from irkit.dialects.meaning import RoundingMode
from irkit.passes.to_llvm.arith.bits import Bits
from irkit.passes.to_llvm.arith.float_bits import decode, integer_for_narrowing
from irkit.passes.to_llvm.arith.lowering import lowers_numbers
from irkit.passes.to_llvm.arith.working_types import (
    is_emulated,
    packed,
    resized,
    unpacked,
    working_type,
)

_SCALE = FloatType("f8E8M0FNU")


def _rounding(op: arith.ExtF | arith.TruncF | arith.ScalingTruncF) -> RoundingMode:
    return getattr(op, "rounding", None) or RoundingMode.to_nearest_even


@lowers_numbers
def lower_float_cast(
    op: arith.ExtF | arith.TruncF, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted | None:
    if _rounding(op) and op.target.format.explicit_leading_bit:
        return None
    return packed(unpacked(operands_info[op.operand], op.source), op.target, _rounding(op))


@lowers_numbers
def lower_integer_to_float(
    op: arith.SIToFP | arith.UIToFP,
    rewriter: DialectConversionRewriter,
    operands_info: OperandsInfo,
) -> Converted:
    integer, signed = operands_info[op.operand], isinstance(op, arith.SIToFP)
    if is_emulated(op.target):
        wide = integer_for_narrowing(Bits(integer), working_type(op.target), signed=signed)
        return packed(wide, op.target)
    return (llvm.SIToFP if signed else llvm.UIToFP)(integer, rewriter.convert_type(op.result.type))


@lowers_numbers
def lower_float_to_integer(
    op: arith.FPToSI | arith.FPToUI,
    rewriter: DialectConversionRewriter,
    operands_info: OperandsInfo,
) -> Converted:
    value = unpacked(operands_info[op.operand], op.source)
    type = rewriter.convert_type(op.result.type)
    return (llvm.FPToSI if op.is_signed else llvm.FPToUI)(value, type)


@lowers_numbers
def lower_bitcast(
    op: arith.Bitcast, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    value, type = operands_info[op.operand], rewriter.convert_type(op.result.type)
    return value if value.type is type else llvm.Bitcast(value, type)


def _scale_as(op: arith.ScalingCast, scalar: FloatType, operands_info: OperandsInfo) -> Value:
    """The power of two that the scale stands for, rounded to `scalar`, in its working type."""
    scale, scale_type = operands_info[op.scale], scalar_type(op.scale.type)
    if scale_type is _SCALE:
        exponent = Bits(scale)
    else:
        single = Bits.of_float(resized(unpacked(scale, scale_type), f32))
        exponent = (single & f32.format.encode(math.inf)) >> f32.format.mantissa_bits
    return unpacked(packed(decode(exponent, _SCALE.format, f64), scalar), scalar)


@lowers_numbers
def lower_scaling_extension(
    op: arith.ScalingExtF, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    extended = packed(unpacked(operands_info[op.operand], op.source), op.target)
    product = llvm.FMul(unpacked(extended, op.target), _scale_as(op, op.target, operands_info))
    return packed(product.result, op.target)


@lowers_numbers
def lower_scaling_truncation(
    op: arith.ScalingTruncF, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted | None:
    if _rounding(op) and op.target.format.explicit_leading_bit:
        return None
    value = unpacked(operands_info[op.operand], op.source)
    quotient = packed(llvm.FDiv(value, _scale_as(op, op.source, operands_info)).result, op.source)
    return packed(unpacked(quotient, op.source), op.target, _rounding(op))
