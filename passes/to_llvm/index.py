"""Lowers the index dialect. Its arithmetic is lowered together with arith's."""

from irkit.core import Converted, DialectConversionRewriter, OperandsInfo, implements
from irkit.dialects import index, llvm
from irkit.passes.to_llvm.arith import integers as integers
from irkit.passes.to_llvm.conversion import lowering_pass
from irkit.passes.to_llvm.interfaces import ToLLVMDialect

convert_index_to_llvm = lowering_pass("convert-index-to-llvm", index.index, __name__)


@implements(ToLLVMDialect)
def lower_constant(
    op: index.Constant | index.BoolConstant,
    rewriter: DialectConversionRewriter,
    operands_info: OperandsInfo,
) -> Converted:
    type = rewriter.convert_type(op.result.type)
    return llvm.Constant.build(type.normalize(op.value), type)


@implements(ToLLVMDialect)
def lower_size_of(
    op: index.SizeOf, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    return llvm.Constant.build(rewriter.target.index_width, rewriter.convert_type(op.result.type))
