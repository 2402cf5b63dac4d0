"""Heap memory from the C library, and stack memory."""

import math

from irkit.core import Converted, DialectConversionRewriter, OperandsInfo, Type, Value, implements
from irkit.core.builtin import IntegerType, MemRefType, i64, index
from irkit.core.evaluation import stored
from irkit.dialects import cf, llvm, memref
from irkit.dialects.meaning import IntPredicate
from irkit.dialects.memref import Geometry, Number
from irkit.passes.to_llvm.interfaces import ToLLVMDialect
from irkit.passes.to_llvm.memref.descriptor import (
    Descriptor,
    flat_values,
    pointer_type,
    runtime_numbers,
)
from irkit.passes.to_llvm.memref.numbers import RuntimeNumber, build_number
from irkit.passes.to_llvm.symbols import declare_function

_MALLOC_ALIGNMENT = 16
# No allocation of this many bytes succeeds, and rounding it up to an alignment cannot overflow.
_TOO_MANY_BYTES = 1 << 62
_i128 = IntegerType(128)


def _element_count(geometry: Geometry, type: MemRefType) -> Number:
    if type.layout is None:
        return math.prod(geometry.sizes)
    span = geometry.span()
    # With a size of 0, the last element would lie before the first.
    return span.select(IntPredicate.slt, 0, 0, span) if isinstance(span, RuntimeNumber) else span


def _byte_count(geometry: Geometry, type: MemRefType, element: Type) -> Number:
    """It stops at `_TOO_MANY_BYTES`, since a product that wrapped would allocate too little."""
    factors = geometry.sizes if type.layout is None else [_element_count(geometry, type)]
    static = math.prod(factor for factor in factors if isinstance(factor, int))
    size: Number = min(static * stored(element).byte_size(), _TOO_MANY_BYTES)
    for factor in factors:
        if isinstance(factor, RuntimeNumber):
            exact = llvm.Mul(
                llvm.ZExt(build_number(size, i64), _i128), llvm.ZExt(factor.value, _i128)
            )
            capped = RuntimeNumber(exact.result).select(
                IntPredicate.ugt, _TOO_MANY_BYTES, _TOO_MANY_BYTES, RuntimeNumber(exact.result)
            )
            size = RuntimeNumber(llvm.Trunc(build_number(capped, _i128), i64).result)
    return size


def _require_memory(pointer: Value, size: Number) -> None:
    is_there = llvm.ICmp(IntPredicate.ne, pointer, llvm.Zero(pointer.type))
    # A C library may answer a request for no bytes with a null pointer.
    is_empty = llvm.ICmp(IntPredicate.eq, build_number(size, i64), build_number(0, i64))
    cf.Assert(llvm.Or(is_there, is_empty), "there is not enough memory for memref.alloc")


def _alignment(op: memref.AllocLike, element_type: Type) -> int:
    return max(op.alignment or 1, stored(element_type).byte_alignment())


def _in_space(pointer: Value, type: llvm.PointerType) -> Value:
    return pointer if pointer.type is type else llvm.AddrSpaceCast(pointer, type).result


def _allocate(op: memref.Alloc, size: Number, alignment: int) -> Value:
    if alignment <= _MALLOC_ALIGNMENT:
        malloc = declare_function(op, "malloc", [i64], llvm.ptr)
        return llvm.Call.build(malloc, [build_number(size, i64)]).results[0]
    # C asks for a size that is a multiple of the alignment.
    rounded = llvm.And(build_number(size + (alignment - 1), i64), build_number(-alignment, i64))
    aligned_alloc = declare_function(op, "aligned_alloc", [i64, i64], llvm.ptr)
    return llvm.Call.build(aligned_alloc, [build_number(alignment, i64), rounded]).results[0]


@implements(ToLLVMDialect)
def lower_alloc(
    op: memref.Alloc, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    type = op.result.type
    element = rewriter.convert_type(type.element_type)
    geometry = op.geometry(*runtime_numbers(op.operands, operands_info))
    size = _byte_count(geometry, type, element)
    memory = _allocate(op, size, _alignment(op, element))
    _require_memory(memory, size)
    pointer = _in_space(memory, pointer_type(type))
    return flat_values(pointer, pointer, geometry, rewriter)


@implements(ToLLVMDialect)
def lower_alloca(
    op: memref.Alloca, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    type = op.result.type
    element = rewriter.convert_type(type.element_type)
    geometry = op.geometry(*runtime_numbers(op.operands, operands_info))
    count = build_number(_element_count(geometry, type), rewriter.convert_type(index))
    slot = llvm.Alloca(count, element, alignment=_alignment(op, element))
    pointer = _in_space(slot.result, pointer_type(type))
    return flat_values(llvm.Zero(pointer.type).result, pointer, geometry, rewriter)


@implements(ToLLVMDialect)
def lower_dealloc(
    op: memref.Dealloc, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    allocated = Descriptor.of(op.memref, rewriter, operands_info).allocated
    free = declare_function(op, "free", [llvm.ptr])
    return llvm.Call.build(free, [_in_space(allocated, llvm.ptr)])
