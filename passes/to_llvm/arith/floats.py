"""Float arithmetic and comparison."""

from irkit.core import Converted, DialectConversionRewriter, Op, OperandsInfo, Value, as_value
from irkit.core.builtin import scalar_type
from irkit.dialects import arith, llvm
from irkit.dialects.meaning import FastMath, FloatPredicate
from irkit.passes.to_llvm.arith.bits import Bits
from irkit.passes.to_llvm.arith.lowering import counterpart, lowers_numbers
from irkit.passes.to_llvm.arith.working_types import packed, unpacked


def working_operands(op: Op, operands_info: OperandsInfo) -> list[Value]:
    return [unpacked(operands_info[each], scalar_type(each.type)) for each in op.operands]


def _with_ordered_zeros(chosen: llvm.MinNum | llvm.MaxNum) -> Value:
    """LLVM may give either of two zeros, and a result should not depend on the target."""
    if FastMath.nsz in chosen.fastmath:
        return chosen.result
    lhs, rhs = map(Bits.of_float, chosen.operands)
    joined = lhs | rhs if isinstance(chosen, llvm.MinNum) else lhs & rhs
    are_equal = llvm.FCmp(FloatPredicate.oeq, chosen.lhs, chosen.rhs)
    return llvm.Select(are_equal, joined.as_float(scalar_type(chosen.lhs.type)), chosen).result


_BUILDERS: dict[type, object] = {
    arith.AddF: llvm.FAdd,
    arith.SubF: llvm.FSub,
    arith.MulF: llvm.FMul,
    arith.DivF: llvm.FDiv,
    arith.RemF: llvm.FRem,
    arith.NegF: llvm.FNeg,
    arith.MinimumF: llvm.Minimum,
    arith.MaximumF: llvm.Maximum,
    arith.MinNumF: llvm.MinNum,
    arith.MaxNumF: llvm.MaxNum,
}


@lowers_numbers
def lower_float_arithmetic(
    op: arith.FloatOp | arith.NegF, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    built = counterpart(op, _BUILDERS)(*working_operands(op, operands_info), fastmath=op.fastmath)
    if isinstance(built, llvm.MinNum | llvm.MaxNum):
        built = _with_ordered_zeros(built)
    return packed(as_value(built), scalar_type(op.results[0].type))


@lowers_numbers
def lower_float_comparison(
    op: arith.CmpF, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    lhs, rhs = working_operands(op, operands_info)
    return llvm.FCmp(op.predicate, lhs, rhs, fastmath=op.fastmath)
