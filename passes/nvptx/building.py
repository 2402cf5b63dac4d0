"""Small pieces of IR that several passes build."""

from irkit.core import Builder, Type, Value, ValueLike
from irkit.core.builtin import UnrealizedConversionCast, i8, i32, i64
from irkit.dialects import cube, llvm


def typed_pointer(base: ValueLike, byte_offset: int, pointee: Type) -> Value:
    """`base` is a generic pointer. LLVM finds out again which address space it came from."""
    address = llvm.GetElementPtr.build(base, i8, [byte_offset])
    return UnrealizedConversionCast([address], [cube.PointerType(pointee)]).results[0]


def store_word(value: Value, base: Value, number: int) -> None:
    """Store to the word of 8 bytes that has this number."""
    address: Value = llvm.GetElementPtr.build(base, i64, [number]).result
    llvm.Store(value, address)


def local_memory(kernel: cube.Kernel, byte_count: int) -> Value:
    with Builder.at_start(kernel.body.entry, location=kernel):
        one: Value = llvm.Constant.build(1, i32).result
        return llvm.Alloca(one, llvm.ArrayType(byte_count, i8), alignment=8).result
