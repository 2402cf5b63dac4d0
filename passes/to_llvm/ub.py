"""Lowers the ub dialect."""

from irkit.core import Converted, DialectConversionRewriter, OperandsInfo, implements
from irkit.dialects import llvm, ub
from irkit.passes.to_llvm.conversion import lowering_pass
from irkit.passes.to_llvm.interfaces import ToLLVMDialect

convert_ub_to_llvm = lowering_pass("convert-ub-to-llvm", ub.ub, __name__)


@implements(ToLLVMDialect)
def lower_poison(
    op: ub.Poison, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted | None:
    types = rewriter.converter.expand(op.result.type)
    return list(map(llvm.Poison, types)) if all(map(llvm.is_compatible, types)) else None


@implements(ToLLVMDialect)
def lower_unreachable(
    op: ub.Unreachable, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    return llvm.Unreachable()
