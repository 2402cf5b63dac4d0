"""Views and questions about a memref, none of which touches memory."""

from irkit.core import Converted, DialectConversionRewriter, OperandsInfo, implements
from irkit.core.builtin import index
from irkit.dialects import llvm, memref
from irkit.dialects.meaning import IntPredicate
from irkit.passes.to_llvm.interfaces import ToLLVMDialect
from irkit.passes.to_llvm.memref.descriptor import (
    Descriptor,
    flat_values,
    require_rank,
    runtime_numbers,
)
from irkit.passes.to_llvm.memref.numbers import RuntimeNumber, build_number


@implements(ToLLVMDialect)
def lower_view(
    op: memref.View, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    source = Descriptor.of(op.source, rewriter, operands_info)
    type = require_rank(op.result.type)
    geometry = op.geometry(source.geometry, *runtime_numbers(op.operands[1:], operands_info))
    if type.layout is None:
        geometry = memref.Geometry.row_major(geometry.refined(type).sizes)
    return flat_values(source.allocated, source.aligned, geometry.refined(type), rewriter)


@implements(ToLLVMDialect)
def lower_dim(
    op: memref.Dim, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    source = Descriptor.of(op.source, rewriter, operands_info)
    sizes = source.geometry.sizes
    if (axis := op.constant_axis()) is not None:
        return source.build(sizes[axis])
    chosen, wanted = sizes[0], RuntimeNumber(operands_info[op.axis])
    for axis, size in enumerate(sizes[1:], 1):
        chosen = wanted.select(IntPredicate.eq, axis, size, chosen)
    return source.build(chosen)


@implements(ToLLVMDialect)
def lower_rank(
    op: memref.Rank, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    return build_number(require_rank(op.source.type).rank, rewriter.convert_type(index))


@implements(ToLLVMDialect)
def lower_extract_strided_metadata(
    op: memref.ExtractStridedMetadata,
    rewriter: DialectConversionRewriter,
    operands_info: OperandsInfo,
) -> Converted:
    source = Descriptor.of(op.source, rewriter, operands_info)
    buffer = [source.allocated, source.aligned, source.build(0)]
    return [buffer, *map(source.build, source.geometry.numbers)]


@implements(ToLLVMDialect)
def lower_extract_aligned_pointer(
    op: memref.ExtractAlignedPointerAsIndex,
    rewriter: DialectConversionRewriter,
    operands_info: OperandsInfo,
) -> Converted:
    source = Descriptor.of(op.source, rewriter, operands_info)
    return llvm.PtrToInt(source.aligned, source.index_type)


@implements(ToLLVMDialect)
def lower_assume_alignment(
    op: memref.AssumeAlignment, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    return operands_info.expand([op.source])
