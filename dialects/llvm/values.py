"""The constants that attributes stand for, as bits and as the interpreter's values."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

from irkit.core import Attribute, CannotEvaluate, IRError, Type
from irkit.core.builtin import (
    ArrayAttr,
    DenseElementsAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    IntegralType,
    StringAttr,
    VectorType,
    i8,
)
from irkit.core.evaluation import NULL, from_bits
from irkit.dialects.llvm.types import AggregateType, ArrayType, PointerType

# A sequence has the bits of each member. One number stands for every number in the value.
Bits: TypeAlias = int | Sequence["Bits"]

_MOST_MEMBERS = 1 << 24


def constant_bits(attribute: Attribute, type: Type) -> Bits:
    """`attribute` as a constant of `type`. Raises if it cannot be one."""
    match attribute:
        case IntegerAttr() if isinstance(type, IntegerType):
            return type.unsigned(attribute.value)
        case FloatAttr() if _holds(type, attribute.type):
            return attribute.bits
        case StringAttr() if type is ArrayType(len(attribute.data), i8):
            return attribute.data
        case ArrayAttr() if isinstance(type, AggregateType):
            if len(attribute.elements) == type.member_count:
                members = enumerate(attribute.elements)
                return [constant_bits(member, type.member(at)) for at, member in members]
        case DenseElementsAttr():
            shape, number = shape_of(type)
            fits = shape and math.prod(shape) == attribute.type.element_count
            if fits and _holds(number, attribute.type.element_type):
                return _dense_bits(attribute, shape, number)
    shown = str(attribute)
    raise IRError(f"{shown if len(shown) < 80 else 'the value'} is not a constant of type {type}")


def shape_of(type: Type) -> tuple[list[int], Any]:
    """The lengths of the nested arrays and vector that `type` is, and what is inside them."""
    shape = []
    while isinstance(type, ArrayType | VectorType):
        shape.append(type.length if isinstance(type, ArrayType) else type.element_count)
        type = type.element_type
    return shape, type


def _holds(type: Type, source: Type) -> bool:
    if isinstance(source, FloatType):
        return type is source or type is IntegerType(source.bit_width)
    return isinstance(source, IntegralType) and isinstance(type, IntegerType)


def _dense_bits(attribute: DenseElementsAttr, shape: list[int], number: Any) -> Bits:
    flat: Sequence[Bits] = attribute.stored_bits
    source: Any = attribute.type.element_type
    if source.bit_width != number.bit_width:
        flat = [number.unsigned(value) for value in attribute.stored_values]
    if len(flat) <= 1:
        return flat[0] if flat else 0
    for length in reversed(shape[1:]):
        flat = [flat[start : start + length] for start in range(0, len(flat), length)]
    return flat


def value_of_bits(bits: Bits, type: Type) -> Any:
    """The value as `evaluate` gives it."""
    if isinstance(type, PointerType):
        return NULL
    if isinstance(type, IntegerType | FloatType):
        assert isinstance(bits, int)
        return from_bits(bits, type)
    types = member_types(type)
    members = [bits] * len(types) if isinstance(bits, int) else bits
    return tuple(map(value_of_bits, members, types))


def member_types(type: Type) -> Sequence[Type]:
    """The type of each member of an aggregate, or of each lane of a vector."""
    if isinstance(type, VectorType) and not type.scalable and type.element_count <= _MOST_MEMBERS:
        return [type.element_type] * type.element_count
    if isinstance(type, AggregateType) and type.member_count <= _MOST_MEMBERS:
        return [type.member(position) for position in range(type.member_count)]
    raise CannotEvaluate(f"the members of {type} are too many, or not a fixed number")


def zero_of(type: Type) -> Any:
    return value_of_bits(0, type)
