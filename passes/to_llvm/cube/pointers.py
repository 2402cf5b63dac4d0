"""Pointers, and plain accesses through them."""

from irkit.core import (
    Converted,
    DialectConversionRewriter,
    OperandsInfo,
    Type,
    TypeConverter,
    Value,
    implements,
)
from irkit.core.builtin import i1, i8, i32, scalar_type
from irkit.core.evaluation import stored
from irkit.dialects import cube, llvm
from irkit.dialects.meaning.flags import IntPredicate
from irkit.passes.to_llvm.interfaces import ToLLVMDialect, ToLLVMType


@implements(ToLLVMType)
def convert_pointer(type: cube.PointerType, converter: TypeConverter) -> Type:
    return llvm.ptr


def scalar_alignment(
    pointer: Value, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> int:
    """The alignment of the scalar that `pointer` pointed to before conversion."""
    scalar = scalar_type(operands_info.lookup_most_recent_type(pointer).pointee)
    # It is converted because the size of an index depends on the target.
    return stored(rewriter.convert_type(scalar)).byte_alignment()


@implements(ToLLVMDialect)
def lower_offset(
    op: cube.Offset, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    element = rewriter.convert_type(op.pointer.type.pointee)
    return llvm.GetElementPtr.build(operands_info[op.pointer], element, [operands_info[op.count]])


@implements(ToLLVMDialect)
def lower_load(
    op: cube.Load, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    pointer = operands_info[op.pointer]
    alignment = scalar_alignment(pointer, rewriter, operands_info)
    if op.result.type is i1:
        # LLVM would assume that the byte is 0 or 1, but a caller's array may hold any.
        byte = llvm.Load(pointer, i8, alignment=alignment).result
        return llvm.ICmp(IntPredicate.ne, byte, llvm.Constant.build(0, i8).result)
    return llvm.Load(pointer, rewriter.convert_type(op.result.type), alignment=alignment)


@implements(ToLLVMDialect)
def lower_store(
    op: cube.Store, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    pointer = operands_info[op.pointer]
    alignment = scalar_alignment(pointer, rewriter, operands_info)
    value = operands_info[op.value]
    if value.type is i1:
        value = llvm.ZExt(value, i8).result
    return llvm.Store(value, pointer, alignment=alignment)


@implements(ToLLVMDialect)
def lower_slot(
    op: cube.Slot, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
) -> Converted:
    one: Value = llvm.Constant.build(1, i32).result
    pointee = op.result.type.pointee
    return llvm.Alloca(one, i8 if pointee is i1 else rewriter.convert_type(pointee))
