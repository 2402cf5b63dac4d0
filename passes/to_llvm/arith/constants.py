"""Constants, and the choice between two values."""

from irkit.core import Converted, DialectConversionRewriter, OperandsInfo, implements
from irkit.core.builtin import DenseElementsAttr, FloatAttr, IntegerAttr, IntegerType, scalar_type
from irkit.dialects import arith, llvm
from irkit.passes.to_llvm.arith.lowering import lowers_numbers
from irkit.passes.to_llvm.interfaces import ToLLVMDialect


@lowers_numbers
def lower_constant(
    op: arith.Constant, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted | None:
    type = rewriter.convert_type(op.result.type)
    if type is op.result.type:
        return llvm.Constant(op.value, type)
    scalar = scalar_type(type)
    match op.value:
        case IntegerAttr(number) | FloatAttr(bits=number):
            return llvm.Constant.build(scalar.normalize(number), type)
        case DenseElementsAttr(stored_bits=lanes):
            if isinstance(scalar, IntegerType):
                lanes = [scalar.unsigned(lane) for lane in lanes]
            return llvm.Constant(DenseElementsAttr.from_bits(lanes, type), type)
        case _:
            return None


@implements(ToLLVMDialect)
def lower_select(
    op: arith.Select, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted | None:
    if not all(map(llvm.is_compatible, rewriter.converter.expand(op.result.type))):
        return None
    condition = operands_info[op.condition]
    parts = [operands_info.expand([choice]) for choice in (op.true_value, op.false_value)]
    return [llvm.Select(condition, *choices) for choices in zip(*parts, strict=True)]
