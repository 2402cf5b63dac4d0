"""Attributes that hold many elements, and constants from Python values."""

import functools
import itertools
import struct
from collections.abc import Iterable, Sequence
from typing import Any, Self

from irkit.core.builtin.attributes import FloatAttr, IntegerAttr
from irkit.core.builtin.dialect import builtin
from irkit.core.builtin.shaped import ShapedType, VectorType, is_number_type
from irkit.core.builtin.types import ComplexType, FloatType, IntegerType, IntegralType, i1
from irkit.core.errors import IRError, plural
from irkit.core.interfaces.types import ConstantAttribute
from irkit.core.interpret.values import POISON, CannotEvaluate
from irkit.core.ir.attribute import Attribute, Type
from irkit.core.text.lexical import integer_text, name_text, quote

NumberType = IntegralType | FloatType

_MOST_LITERALS = 100
_MOST_FOLDED_LANES = 1 << 16
_UNSIGNED_CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}


def _bits_of(value: Any, type: NumberType) -> int:
    if isinstance(type, FloatType):
        return type.format.encode(value)
    return type.unsigned(IntegerAttr.canonical_parameters(int(value), type)[0])


def _value_of(bits: int, type: NumberType) -> Any:
    return type.format.decode(bits) if isinstance(type, FloatType) else type.normalize(bits)


def _literal_of(bits: int, type: NumberType) -> str:
    if isinstance(type, FloatType):
        return type.format.literal(bits)
    if type is i1:
        return "true" if bits else "false"
    return integer_text(type.normalize(bits))


def number_type_of(type: ShapedType) -> NumberType:
    """The type of the numbers in dense elements: the element, or a part of a complex one."""
    element = type.element_type
    number = element.element_type if isinstance(element, ComplexType) else element
    if not isinstance(number, NumberType):
        raise IRError(f"dense elements are integers, floats or complex numbers, not {element}")
    return number


def _number_size(type: ShapedType) -> int:
    return max(-(-number_type_of(type).bit_width // 8), 1)


def _element_size(type: ShapedType) -> int:
    return _number_size(type) * (2 if isinstance(type.element_type, ComplexType) else 1)


def _nested(literals: list[str], shape: Sequence[int]) -> str:
    for size in reversed(shape):
        rows = range(0, len(literals), size)
        literals = [f"[{', '.join(literals[start : start + size])}]" for start in rows]
    return literals[0]


class DenseElementsAttr(ConstantAttribute, dialect=builtin, name="dense"):
    """Row-major numbers, each little-endian in whole bytes; one element if all are equal."""

    type: ShapedType
    data: bytes

    @classmethod
    def from_values(cls, values: Iterable[Any], type: ShapedType) -> Self:
        """From a flat sequence of numbers, or from one number for all elements."""
        number = number_type_of(type)
        return cls.from_bits([_bits_of(value, number) for value in values], type)

    @classmethod
    def from_bits(cls, bits: Sequence[int], type: ShapedType) -> Self:
        size = _number_size(type)
        if size in _UNSIGNED_CODES:
            return cls(type, struct.pack(f"<{len(bits)}{_UNSIGNED_CODES[size]}", *bits))
        return cls(type, b"".join(number.to_bytes(size, "little") for number in bits))

    @classmethod
    def canonical_parameters(cls, *parameters: Any) -> tuple[Any, ...]:
        type, data = parameters
        size, count = _element_size(type), type.element_count
        if len(data) not in (size, size * count):
            raise IRError(f"{type} has {plural(count, 'element')}, not {len(data) / size:g}")
        if count == 0:
            return type, b""
        return type, data[:size] if data[size:] == data[:-size] else data

    @property
    def is_splat(self) -> bool:
        return len(self.data) == _element_size(self.type)

    @property
    def stored_bits(self) -> Sequence[int]:
        """The bits of each number in `data`."""
        size = _number_size(self.type)
        if size in _UNSIGNED_CODES:
            return struct.unpack(f"<{len(self.data) // size}{_UNSIGNED_CODES[size]}", self.data)
        starts = range(0, len(self.data), size)
        return [int.from_bytes(self.data[start : start + size], "little") for start in starts]

    @property
    def stored_values(self) -> tuple[Any, ...]:
        """Each number in `data`: one for a splat."""
        number = number_type_of(self.type)
        return tuple([_value_of(bits, number) for bits in self.stored_bits])

    @functools.cached_property
    def values(self) -> tuple[Any, ...]:
        """Every element, flat."""
        return self.stored_values * (self.type.element_count if self.is_splat else 1)

    def evaluate(self) -> tuple[Any, ...]:
        element = self.type.element_type
        too_wide = isinstance(element, FloatType) and not element.format.fits_double
        if not _is_computable_vector(self.type) or too_wide:
            raise CannotEvaluate(f"{self.type} values are stored, but not computed with")
        return self.values

    @property
    def literal(self) -> str:
        """The text without the type."""
        number = number_type_of(self.type)
        if not self.data:
            return "dense<>"
        # MLIR packs the hexadecimal form of i1 differently, so that one stays a list.
        if not self.is_splat and self.type.element_count > _MOST_LITERALS and number.bit_width > 1:
            return f'dense<"0x{self.data.hex().upper()}">'
        literals = [_literal_of(bits, number) for bits in self.stored_bits]
        if isinstance(self.type.element_type, ComplexType):
            literals = [f"({a},{b})" for a, b in zip(literals[::2], literals[1::2], strict=True)]
        shape = () if self.is_splat else self.type.static_shape
        return f"dense<{_nested(literals, shape)}>"

    def _spell(self) -> str:
        return f"{self.literal} : {self.type}"


def _is_computable_vector(type: Type) -> bool:
    return (
        isinstance(type, VectorType)
        and not type.scalable
        and is_number_type(type.element_type)
        and type.element_count <= _MOST_FOLDED_LANES
    )


class DenseStringsAttr(Attribute, dialect=builtin, name="dense_strings"):
    type: ShapedType
    values: tuple[str, ...]

    @classmethod
    def canonical_parameters(cls, *parameters: Any) -> tuple[Any, ...]:
        type, values = parameters
        if len(values) not in (1, type.element_count):
            raise IRError(f"{type} has {plural(type.element_count, 'element')}, not {len(values)}")
        return type, values[:1] if len(set(values)) == 1 else values

    def _spell(self) -> str:
        shape = self.type.static_shape if len(self.values) > 1 else ()
        body = _nested([quote(value) for value in self.values], shape) if self.values else ""
        return f"dense<{body}> : {self.type}"


class SparseElementsAttr(Attribute, dialect=builtin, name="sparse"):
    type: ShapedType
    indices: DenseElementsAttr
    values: DenseElementsAttr | DenseStringsAttr

    def check(self) -> None:
        for position, size in zip(self.indices.values, itertools.cycle(self.type.static_shape)):
            if not 0 <= position < size:
                raise IRError(f"the index {position} is outside {self.type}")

    def _spell(self) -> str:
        if not self.indices.type.element_count:
            return f"sparse<> : {self.type}"
        indices = _nested(list(map(str, self.indices.values)), self.indices.type.static_shape)
        values = str(self.values).removesuffix(f"> : {self.values.type}").removeprefix("dense<")
        return f"sparse<{indices}, {values}> : {self.type}"


class DenseResourceAttr(Attribute, dialect=builtin, name="dense_resource"):
    """Elements kept in the file's resource section. `blob` is their hexadecimal text, if any."""

    type: ShapedType
    key: str
    blob: str | None = None

    def _spell(self) -> str:
        return f"dense_resource<{name_text(self.key)}> : {self.type}"


class DenseArrayAttr(Attribute, dialect=builtin, name="dense_array"):
    """`array<i32: 1, 2>`. For a float type, `values` holds the bits."""

    element_type: IntegerType | FloatType
    values: tuple[int, ...]

    @classmethod
    def canonical_parameters(cls, *parameters: Any) -> tuple[Any, ...]:
        type, values = parameters
        if isinstance(type, FloatType):
            return parameters
        return type, tuple([IntegerAttr.canonical_parameters(value, type)[0] for value in values])

    def check(self) -> None:
        width = self.element_type.bit_width
        if width % 8 and width != 1:
            raise IRError(f"an array holds i1 or whole bytes, not {self.element_type}")

    def _spell(self) -> str:
        literals = ", ".join(_literal_of(value, self.element_type) for value in self.values)
        return f"array<{self.element_type}{': ' if literals else ''}{literals}>"


def constant_attribute(
    value: Any, type: Type
) -> IntegerAttr | FloatAttr | DenseElementsAttr | None:
    """The builtin attribute for a value of `type`, if there is one. A number fills a vector."""
    if value is POISON:
        return None
    if isinstance(type, IntegralType):
        return IntegerAttr(value, type)
    if isinstance(type, FloatType):
        return FloatAttr.from_value(value, type)
    if isinstance(type, ShapedType) and type.is_static and is_number_type(type.element_type):
        lanes = value if isinstance(value, tuple | list) else (value,)
        return None if POISON in lanes else DenseElementsAttr.from_values(lanes, type)
    return None
