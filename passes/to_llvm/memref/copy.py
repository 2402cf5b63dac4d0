"""Copies: one `memmove` between contiguous memrefs, and otherwise a loop for each axis."""

import math
from collections.abc import Sequence

from irkit.core import (
    Block,
    Converted,
    DialectConversionRewriter,
    Op,
    OperandsInfo,
    Type,
    Value,
    implements,
)
from irkit.core.builtin import MemRefType, i64
from irkit.dialects import llvm, memref
from irkit.dialects.meaning import IntPredicate
from irkit.passes.to_llvm.interfaces import ToLLVMDialect
from irkit.passes.to_llvm.memref.descriptor import Descriptor, byte_count, require_rank
from irkit.passes.to_llvm.memref.helpers import call_helper
from irkit.passes.to_llvm.memref.numbers import build_number


def _is_contiguous(type: MemRefType) -> bool:
    geometry = memref.Geometry.of(type)
    is_dense = geometry.strides == memref.Geometry.row_major(geometry.sizes).strides
    return type.layout is None or (is_dense and memref.DYNAMIC not in geometry.strides)


def _copy_axes(op: Op, element: Type, source: Value, target: Value, axes: Sequence[Value]) -> None:
    """`axes` holds, for each axis, its size and then its stride in `source` and in `target`."""
    if not axes:
        llvm.Store(llvm.Load(source, element), target)
        return

    def define(function: llvm.Func, entry: Block) -> None:
        origin, destination, size, origin_stride, destination_stride, *inner = entry.arguments
        header = function.body.add_block([size.type])
        body, done = function.body.add_block(), function.body.add_block()
        (number,) = header.arguments

        def advanced(pointer: Value, stride: Value) -> Value:
            return llvm.GetElementPtr.build(pointer, element, [llvm.Mul(number, stride)]).result

        with entry:
            llvm.Br(header, [build_number(0, size.type)])
        with header:
            has_more: Value = llvm.ICmp(IntPredicate.slt, number, size).result
            llvm.CondBr(has_more, body, done)
        with body:
            pointers = advanced(origin, origin_stride), advanced(destination, destination_stride)
            _copy_axes(op, element, *pointers, inner)
            llvm.Br(header, [llvm.Add(number, build_number(1, size.type))])
        with done:
            llvm.Return()

    call_helper(op, f"copy.{len(axes) // 3}d.{element}", [source, target, *axes], define)


@implements(ToLLVMDialect)
def lower_copy(
    op: memref.Copy, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    source, target = (Descriptor.of(each, rewriter, operands_info) for each in op.operands)
    sizes, element = source.geometry.sizes, source.element_type
    origin, destination = (
        each.address([0] * len(sizes), in_bounds=False) for each in (source, target)
    )
    if all(_is_contiguous(require_rank(each.type)) for each in op.operands):
        size = build_number(byte_count(math.prod(sizes), element), i64)
        return llvm.Memmove(destination, origin, size)
    axes = zip(sizes, source.geometry.strides, target.geometry.strides, strict=True)
    numbers = [source.build(number) for axis in axes for number in axis]
    _copy_axes(op, element, origin, destination, numbers)
    return ()
