"""Loads and stores."""

from irkit.core import Converted, DialectConversionRewriter, OperandsInfo, implements
from irkit.dialects import llvm, memref
from irkit.passes.to_llvm.interfaces import ToLLVMDialect
from irkit.passes.to_llvm.memref.descriptor import element_address


@implements(ToLLVMDialect)
def lower_load(
    op: memref.Load, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    address = element_address(op.memref, op.indices, rewriter, operands_info)
    type = rewriter.convert_type(op.result.type)
    return llvm.Load(address, type, alignment=op.alignment, nontemporal=op.nontemporal)


@implements(ToLLVMDialect)
def lower_store(
    op: memref.Store, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    address = element_address(op.memref, op.indices, rewriter, operands_info)
    value = operands_info[op.value]
    return llvm.Store(value, address, alignment=op.alignment, nontemporal=op.nontemporal)
