"""Float functions that become intrinsics, or a few instructions."""

from fractions import Fraction
from math import inf
from typing import Any

from irkit.core import Converted, DialectConversionRewriter, Op, OperandsInfo, Value
from irkit.core.builtin import f16, f32, f64, scalar_type
from irkit.dialects import arith, llvm, math
from irkit.dialects.meaning import FloatPredicate
from irkit.dialects.meaning.rounding import lowest_exponent
from irkit.passes.to_llvm.arith.bits import Bits
from irkit.passes.to_llvm.arith.floats import working_operands
from irkit.passes.to_llvm.arith.lowering import attach_lowering, flags_of, lowers_numbers
from irkit.passes.to_llvm.arith.working_types import is_emulated, packed, resized, unpacked

_INTRINSICS: dict[type[Op], type[Op]] = {
    math.AbsF: llvm.FAbs,
    math.Acos: llvm.Acos,
    math.Asin: llvm.Asin,
    math.Atan: llvm.Atan,
    math.Atan2: llvm.Atan2,
    math.Ceil: llvm.Ceil,
    math.CopySign: llvm.CopySign,
    math.Cos: llvm.Cos,
    math.Cosh: llvm.Cosh,
    math.Exp: llvm.Exp,
    math.Exp2: llvm.Exp2,
    math.Floor: llvm.Floor,
    math.Log: llvm.Log,
    math.Log10: llvm.Log10,
    math.Log2: llvm.Log2,
    math.PowF: llvm.Pow,
    math.Round: llvm.Round,
    math.RoundEven: llvm.RoundEven,
    math.Sin: llvm.Sin,
    math.Sinh: llvm.Sinh,
    math.Sqrt: llvm.Sqrt,
    math.Tan: llvm.Tan,
    math.Tanh: llvm.Tanh,
    math.Trunc: llvm.FTrunc,
}

# Above the last bit of an f64, and far below that of any narrow product.
_NUDGE = 2.0**-40


def promoted_operands(op: Op, operands_info: OperandsInfo) -> list[Value]:
    """The operands in a type that libm has functions for."""
    operands = working_operands(op, operands_info)
    return [resized(each, f32) if scalar_type(each.type) is f16 else each for each in operands]


def lower_to_intrinsic(
    op: Op, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    intrinsic: Any = _INTRINSICS[type(op)]
    # These only move bits, which a conversion might change in a NaN.
    moves_bits = isinstance(op, math.AbsF | math.CopySign)
    operands = (working_operands if moves_bits else promoted_operands)(op, operands_info)
    return packed(intrinsic(*operands, **flags_of(op)).result, scalar_type(op.results[0].type))


attach_lowering(lower_to_intrinsic, _INTRINSICS)


@lowers_numbers
def lower_rsqrt(
    op: math.Rsqrt, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    root = math.Sqrt(op.operand, fastmath=op.fastmath)
    return arith.DivF(arith.Constant.build(1.0, op.result.type), root, fastmath=op.fastmath)


@lowers_numbers
def lower_sincos(
    op: math.SinCos, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    return [math.Sin(op.operand, fastmath=op.fastmath), math.Cos(op.operand, fastmath=op.fastmath)]


@lowers_numbers
def lower_clamp(
    op: math.ClampF, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    capped = arith.MinimumF(op.operand, op.highest, fastmath=op.fastmath)
    return arith.MaximumF(capped, op.lowest, fastmath=op.fastmath)


@lowers_numbers
def lower_fma(
    op: math.Fma, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    scalar = scalar_type(op.result.type)
    lhs, rhs, addend = working_operands(op, operands_info)
    if not is_emulated(scalar) and scalar is not f16:
        return llvm.Fma(lhs, rhs, addend, fastmath=op.fastmath)
    lhs, rhs, addend = (resized(each, f64) for each in (lhs, rhs, addend))
    product = llvm.FMul(lhs, rhs).result
    total = llvm.FAdd(product, addend).result
    # The product is exact. An addend too small to show in the sum must still break a tie.
    zero, one, nudge = (llvm.Constant.build(each, total.type) for each in (0.0, 1.0, _NUDGE))
    is_lost = llvm.And(
        llvm.FCmp(FloatPredicate.oeq, total, product), llvm.FCmp(FloatPredicate.one, addend, zero)
    )
    factor = llvm.FAdd(one, llvm.CopySign(nudge, llvm.FMul(product, addend)))
    return packed(llvm.Select(is_lost, llvm.FMul(total, factor), total).result, scalar)


@lowers_numbers
def lower_integer_power(
    op: math.FPowI, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    """Through `pow`: `llvm.powi` takes one i32 for all lanes, and its error grows with that."""
    scalar = scalar_type(op.result.type)
    base, exponent = unpacked(operands_info[op.lhs], scalar), Bits(operands_info[op.rhs])
    if scalar.bit_width < f64.bit_width:
        base = resized(base, f64)
    magnitude = llvm.Pow(llvm.FAbs(base), llvm.SIToFP(exponent.value, base.type))
    is_odd = exponent.resized(1).value
    return packed(llvm.Select(is_odd, llvm.CopySign(magnitude, base), magnitude).result, scalar)


@lowers_numbers
def lower_classification(
    op: math.Classify, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    (value,) = working_operands(op, operands_info)
    if isinstance(op, math.IsNaN):
        return llvm.FCmp(FloatPredicate.uno, value, value)
    magnitude, infinity = llvm.FAbs(value), llvm.Constant.build(inf, value.type)
    if isinstance(op, math.IsInf):
        return llvm.FCmp(FloatPredicate.oeq, magnitude, infinity)
    is_finite = llvm.FCmp(FloatPredicate.olt, magnitude, infinity)
    if isinstance(op, math.IsFinite):
        return is_finite
    smallest = Fraction(2) ** lowest_exponent(scalar_type(op.operand.type).format)
    limit = llvm.Constant.build(smallest, value.type)
    return llvm.And(is_finite, llvm.FCmp(FloatPredicate.oge, magnitude, limit))
