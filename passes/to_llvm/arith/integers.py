"""Integer arithmetic of the arith and index dialects, which mean the same by it."""

from irkit.core import Converted, DialectConversionRewriter, OperandsInfo, Value
from irkit.core.builtin import scalar_type
from irkit.dialects import arith, index, llvm, meaning
from irkit.passes.to_llvm.arith.bits import Bits
from irkit.passes.to_llvm.arith.lowering import (
    converted_operands,
    counterpart,
    flags_of,
    lowers_numbers,
)


def _rounded_quotient(lhs: Value, rhs: Value, *, upward: bool) -> Value:
    """From the truncated quotient, since adjusting an operand first could overflow."""
    quotient, remainder = Bits(llvm.SDiv(lhs, rhs)), Bits(llvm.SRem(lhs, rhs))
    signs = remainder ^ Bits(rhs)
    was_cut = remainder.differs_from(0) & (signs.is_at_least(0) if upward else signs.is_less(0))
    return quotient.where(was_cut, quotient + (1 if upward else -1)).value


def _unsigned_quotient_upward(lhs: Value, rhs: Value) -> Value:
    quotient, remainder = Bits(llvm.UDiv(lhs, rhs)), Bits(llvm.URem(lhs, rhs))
    return quotient.where(remainder.differs_from(0), quotient + 1).value


_BUILDERS: dict[type, object] = {
    meaning.Add: llvm.Add,
    meaning.Subtract: llvm.Sub,
    meaning.Multiply: llvm.Mul,
    meaning.DivideSigned: llvm.SDiv,
    meaning.DivideUnsigned: llvm.UDiv,
    meaning.CeilDivideSigned: lambda lhs, rhs: _rounded_quotient(lhs, rhs, upward=True),
    meaning.FloorDivideSigned: lambda lhs, rhs: _rounded_quotient(lhs, rhs, upward=False),
    meaning.CeilDivideUnsigned: _unsigned_quotient_upward,
    meaning.RemainderSigned: llvm.SRem,
    meaning.RemainderUnsigned: llvm.URem,
    meaning.And: llvm.And,
    meaning.Or: llvm.Or,
    meaning.Xor: llvm.Xor,
    meaning.ShiftLeft: llvm.Shl,
    meaning.ShiftRightSigned: llvm.AShr,
    meaning.ShiftRightUnsigned: llvm.LShr,
    meaning.MinSigned: llvm.SMin,
    meaning.MaxSigned: llvm.SMax,
    meaning.MinUnsigned: llvm.UMin,
    meaning.MaxUnsigned: llvm.UMax,
}


@lowers_numbers
def lower_integer_binary(
    op: arith.IntegerOp | index.Binary,
    rewriter: DialectConversionRewriter,
    operands_info: OperandsInfo,
) -> Converted:
    build = counterpart(op, _BUILDERS)
    built: Converted = build(*converted_operands(op, operands_info), **flags_of(op))
    return built


@lowers_numbers
def lower_integer_comparison(
    op: arith.CmpI | index.Cmp, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    return llvm.ICmp(op.predicate, operands_info[op.lhs], operands_info[op.rhs])


@lowers_numbers
def lower_resize(
    op: arith.ExtSI | arith.ExtUI | arith.IndexCast | arith.IndexCastUI | index.CastS | index.CastU,
    rewriter: DialectConversionRewriter,
    operands_info: OperandsInfo,
) -> Converted:
    width = scalar_type(rewriter.convert_type(op.result.type)).width
    operand = Bits(operands_info[op.operand])
    return operand.resized(width, signed=isinstance(op, meaning.FromSigned)).value


@lowers_numbers
def lower_truncation(
    op: arith.TruncI, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    type = rewriter.convert_type(op.result.type)
    return llvm.Trunc(operands_info[op.operand], type, overflow=op.overflow)


@lowers_numbers
def lower_extended_sum(
    op: arith.AddUIExtended, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    lhs, rhs = map(Bits, converted_operands(op, operands_info))
    total = lhs + rhs
    return [total.value, total.is_below(lhs).value]


@lowers_numbers
def lower_extended_product(
    op: arith.MulSIExtended | arith.MulUIExtended,
    rewriter: DialectConversionRewriter,
    operands_info: OperandsInfo,
) -> Converted:
    lhs, rhs = map(Bits, converted_operands(op, operands_info))
    width, signed = lhs.scalar.width, op.is_signed
    product = lhs.resized(2 * width, signed=signed) * rhs.resized(2 * width, signed=signed)
    return [product.resized(width).value, (product >> width).resized(width).value]
