"""Lowering the vector accesses of the cpu dialect. In memory, a bool takes a byte."""

from irkit.core import Converted, DialectConversionRewriter, OperandsInfo, as_value, implements
from irkit.core.builtin import VectorType, i1, i8, i32, scalar_type
from irkit.core.evaluation import stored
from irkit.dialects import llvm
from irkit.dialects.meaning import IntPredicate
from irkit.passes.cpu.dialect import Load, Offsets, Prefetch, Store
from irkit.passes.to_llvm.interfaces import ToLLVMDialect


def _in_memory(type: VectorType, rewriter: DialectConversionRewriter) -> tuple[VectorType, int]:
    """The type that is read or written, and the alignment of its lanes."""
    converted = type.with_element(i8) if type.element_type is i1 else rewriter.convert_type(type)
    return converted, stored(converted.element_type).byte_alignment()


@implements(ToLLVMDialect)
def lower_offsets(
    op: Offsets, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    element = rewriter.convert_type(scalar_type(op.pointers.type).pointee)
    pointers, counts = operands_info.expand(op.operands)
    return llvm.GetElementPtr.build(pointers, element, [counts])


@implements(ToLLVMDialect)
def lower_load(
    op: Load, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    type, alignment = _in_memory(op.result.type, rewriter)
    pointer = operands_info[op.pointer]
    is_gather = isinstance(pointer.type, VectorType)
    if op.mask is None and not is_gather:
        loaded = llvm.Load(pointer, type, alignment=alignment).result
    else:
        on = operands_info[op.mask] if op.mask else llvm.Constant.build(True, type.with_element(i1))
        read = llvm.MaskedGather if is_gather else llvm.MaskedLoad
        loaded = read(pointer, on, as_value(llvm.Zero(type)), alignment=alignment).result
    if op.result.type.element_type is not i1:
        return loaded
    return llvm.ICmp(IntPredicate.ne, loaded, llvm.Zero(type))


@implements(ToLLVMDialect)
def lower_store(
    op: Store, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    type, alignment = _in_memory(op.value.type, rewriter)
    pointer, value = operands_info[op.pointer], operands_info[op.value]
    if value.type is not type:
        value = llvm.ZExt(value, type).result
    is_scatter = isinstance(pointer.type, VectorType)
    if op.mask is None and not is_scatter:
        return llvm.Store(value, pointer, alignment=alignment)
    on = operands_info[op.mask] if op.mask else llvm.Constant.build(True, type.with_element(i1))
    write = llvm.MaskedScatter if is_scatter else llvm.MaskedStore
    return write(value, pointer, on, alignment=alignment)


@implements(ToLLVMDialect)
def lower_prefetch(
    op: Prefetch, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    to_read, into_every_level, as_data = (llvm.Constant.build(n, i32).result for n in (0, 3, 1))
    arguments = [operands_info[op.pointer], to_read, into_every_level, as_data]
    return llvm.CallIntrinsic("llvm.prefetch.p0", arguments)
