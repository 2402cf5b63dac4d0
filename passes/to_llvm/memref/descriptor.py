"""The values that a memref becomes, and the addresses of its elements."""

from collections.abc import Sequence
from typing import Self

import attrs

from irkit.core import (
    DialectConversionRewriter,
    IRError,
    OperandsInfo,
    Type,
    TypeConverter,
    Value,
    implements,
)
from irkit.core.builtin import IntegerAttr, IntegerType, MemRefType, i64, index
from irkit.core.evaluation import stored
from irkit.dialects import llvm
from irkit.dialects.memref import Geometry, Number
from irkit.passes.to_llvm.interfaces import ToLLVMType
from irkit.passes.to_llvm.memref.numbers import RuntimeNumber, build_number


def pointer_type(type: MemRefType) -> llvm.PointerType:
    space = type.memory_space
    if space is not None and not isinstance(space, IntegerAttr):
        raise IRError(f"{type} cannot be lowered: its memory space is not a number")
    return llvm.PointerType(space.value) if space else llvm.ptr


@implements(ToLLVMType)
def convert_memref(type: MemRefType, converter: TypeConverter) -> Sequence[Type]:
    return [pointer_type(type)] * 2 + [index] * (1 + 2 * type.rank)


def require_rank(type: Type) -> MemRefType:
    if not isinstance(type, MemRefType):
        raise IRError(f"{type} cannot be lowered, since it has no rank")
    return type


def runtime_numbers(values: Sequence[Value], operands_info: OperandsInfo) -> list[Number]:
    return [RuntimeNumber(operands_info[value]) for value in values]


@attrs.frozen
class Descriptor:
    """A lowered memref. What its type states is an integer in `geometry`, and so a constant.

    `allocated` is what `memref.dealloc` frees. It is null unless the memory is from `memref.alloc`.
    """

    allocated: Value
    aligned: Value
    geometry: Geometry
    element_type: Type
    index_type: IntegerType

    @classmethod
    def of(
        cls, memref: Value, rewriter: DialectConversionRewriter, operands_info: OperandsInfo
    ) -> Self:
        """Of an operand of the op that is being lowered."""
        type = require_rank(memref.type)
        allocated, aligned, *numbers = operands_info.expand([memref])
        geometry = Geometry.from_numbers(list(map(RuntimeNumber, numbers))).refined(type)
        element_type = rewriter.convert_type(type.element_type)
        return cls(allocated, aligned, geometry, element_type, rewriter.convert_type(index))

    def address(self, indices: Sequence[Number], *, in_bounds: bool = True) -> Value:
        """Build the address of an element. Unless `in_bounds`, it may be outside the buffer."""
        position = self.geometry.position(indices)
        if position == 0:
            return self.aligned
        step = position.value if isinstance(position, RuntimeNumber) else position
        no_wrap = llvm.NoWrap.inbounds if in_bounds else llvm.NoWrap.none
        return llvm.GetElementPtr.build(self.aligned, self.element_type, [step], no_wrap).result

    def build(self, number: Number) -> Value:
        return build_number(number, self.index_type)


def flat_values(
    allocated: Value, aligned: Value, geometry: Geometry, rewriter: DialectConversionRewriter
) -> list[Value]:
    """Build the values that replace a memref."""
    type = rewriter.convert_type(index)
    return [allocated, aligned, *[build_number(number, type) for number in geometry.numbers]]


def byte_count(count: Number, element_type: Type) -> Number:
    """The size of `count` lowered elements in 64 bits, however narrow an index is."""
    if isinstance(count, RuntimeNumber) and count.value.type is not i64:
        count = RuntimeNumber(llvm.ZExt(count.value, i64).result)
    return count * stored(element_type).byte_size()


def element_address(
    memref: Value,
    indices: Sequence[Value],
    rewriter: DialectConversionRewriter,
    operands_info: OperandsInfo,
    *,
    in_bounds: bool = True,
) -> Value:
    """Build the address of an element, from operands as they were before conversion."""
    descriptor = Descriptor.of(memref, rewriter, operands_info)
    return descriptor.address(runtime_numbers(indices, operands_info), in_bounds=in_bounds)
