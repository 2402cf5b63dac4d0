"""Vectors, tensors and memrefs. A dynamic size, stride or offset is None."""

import math
from collections.abc import Iterable
from typing import Any, Self

import attrs

from irkit.core.builtin.affine import AffineMapAttr
from irkit.core.builtin.attributes import DictAttr, IntegerAttr, OpaqueAttr, StringAttr
from irkit.core.builtin.dialect import builtin
from irkit.core.builtin.types import (
    ComplexType,
    FloatType,
    FunctionType,
    IntegralType,
    NoneType,
    TupleType,
    i64,
)
from irkit.core.errors import IRError
from irkit.core.interfaces.types import NormalizingType
from irkit.core.interpret.values import POISON
from irkit.core.ir.attribute import Attribute, Type

Extent = int | None


def _extent_text(extent: Extent) -> str:
    return "?" if extent is None else str(extent)


def _spell(keyword: str, sizes: Iterable[str], element: Type, *extras: Attribute | None) -> str:
    shown = "".join(f", {_short(extra)}" for extra in extras if extra is not None)
    return f"{keyword}<{''.join(size + 'x' for size in sizes)}{element}{shown}>"


def _short(attribute: Attribute) -> str:
    is_i64 = isinstance(attribute, IntegerAttr) and attribute.type is i64
    return str(attribute).removesuffix(" : i64") if is_i64 else str(attribute)


def _require_element(container: str, element: Type) -> None:
    refused = isinstance(
        element, FunctionType | NoneType | TupleType | TensorType | UnrankedTensorType
    )
    if container != "memref":
        refused |= isinstance(element, MemRefType | UnrankedMemRefType)
    if container == "vector":
        refused |= isinstance(element, VectorType | ComplexType)
    if refused:
        raise IRError(f"a {container} cannot hold {element}")


class ShapedType(Type):
    """A type with a rank."""

    shape: tuple[Extent, ...]
    element_type: Type

    def check(self) -> None:
        for size in self.shape:
            if size is not None and not 0 <= size < 1 << 63:
                raise IRError(f"{size} cannot be the size of a dimension")

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def is_static(self) -> bool:
        return None not in self.shape

    @property
    def static_shape(self) -> tuple[int, ...]:
        if not self.is_static:
            raise IRError(f"{self} has no static shape")
        return self.shape  # type: ignore[return-value]

    @property
    def element_count(self) -> int:
        return math.prod(self.static_shape)

    def with_element(self, element_type: Type) -> Self:
        return attrs.evolve(self, element_type=element_type)  # type: ignore[misc]


class VectorType(ShapedType, NormalizingType, dialect=builtin, name="vector"):
    """Its values are flat tuples. `scalable` lists the dimensions written in brackets."""

    scalable: tuple[int, ...] = ()

    def check(self) -> None:
        _require_element("vector", self.element_type)
        if not all(self.shape):
            raise IRError("the sizes of a vector are static and positive")

    def normalize(self, value: Any) -> tuple[Any, ...]:
        element = NormalizingType.of(self.element_type)
        if element is None:
            return tuple(value)
        return tuple([lane if lane is POISON else element.normalize(lane) for lane in value])

    def _spell(self) -> str:
        sizes = (f"[{n}]" if at in self.scalable else str(n) for at, n in enumerate(self.shape))
        return _spell("vector", sizes, self.element_type)


class TensorType(ShapedType, dialect=builtin, name="tensor"):
    encoding: Attribute | None = None

    def check(self) -> None:
        _require_element("tensor", self.element_type)

    def _spell(self) -> str:
        text = _spell("tensor", map(_extent_text, self.shape), self.element_type)
        return text if self.encoding is None else f"{text[:-1]}, {self.encoding}>"


class UnrankedTensorType(Type, dialect=builtin, name="unranked_tensor"):
    element_type: Type

    def check(self) -> None:
        _require_element("tensor", self.element_type)

    def _spell(self) -> str:
        return _spell("tensor", "*", self.element_type)


class StridedLayout(Attribute, dialect=builtin, name="strided"):
    strides: tuple[Extent, ...]
    offset: Extent = 0

    def check(self) -> None:
        for extent in (*self.strides, self.offset):
            if extent is not None and abs(extent) >= 1 << 63:
                raise IRError(f"a stride or offset has 64 bits, unlike {extent}")

    @property
    def rank(self) -> int:
        return len(self.strides)

    def _spell(self) -> str:
        offset = "" if self.offset == 0 else f", offset: {_extent_text(self.offset)}"
        return f"strided<[{', '.join(map(_extent_text, self.strides))}]{offset}>"


def _canonical_space(space: Attribute | None) -> Attribute | None:
    is_builtin = space is not None and str(space.declaration.name).startswith("builtin.")
    if is_builtin and not isinstance(space, IntegerAttr | StringAttr | DictAttr | OpaqueAttr):
        raise IRError(f"{space} cannot be a memory space")
    return None if isinstance(space, IntegerAttr) and space.value == 0 else space


class MemRefType(ShapedType, dialect=builtin, name="memref"):
    """With no `layout`, the elements are contiguous and in row-major order."""

    layout: StridedLayout | AffineMapAttr | None = None
    memory_space: Attribute | None = None

    @classmethod
    def canonical_parameters(cls, *parameters: Any) -> tuple[Any, ...]:
        shape, element_type, layout, space = parameters
        if layout is AffineMapAttr.identity(len(shape)):
            layout = None
        return shape, element_type, layout, _canonical_space(space)

    def check(self) -> None:
        _require_element("memref", self.element_type)
        if self.layout is not None and self.layout.rank != self.rank:
            raise IRError(f"a memref of rank {self.rank} cannot have the layout {self.layout}")

    def strided_layout(self) -> StridedLayout:
        """The strides and offset, in elements."""
        if isinstance(self.layout, StridedLayout):
            return self.layout
        if self.layout is not None:
            raise IRError(f"{self} has an affine layout; write it as strided<[...]>")
        strides: list[Extent] = []
        stride: Extent = 1
        for size in reversed(self.shape):
            strides.append(stride)
            stride = None if stride is None or size is None else stride * size
        return StridedLayout(tuple(reversed(strides)))

    def _spell(self) -> str:
        sizes = map(_extent_text, self.shape)
        return _spell("memref", sizes, self.element_type, self.layout, self.memory_space)


class UnrankedMemRefType(Type, dialect=builtin, name="unranked_memref"):
    element_type: Type
    memory_space: Attribute | None = None

    @classmethod
    def canonical_parameters(cls, *parameters: Any) -> tuple[Any, ...]:
        return parameters[0], _canonical_space(parameters[1])

    def check(self) -> None:
        _require_element("memref", self.element_type)

    def _spell(self) -> str:
        return _spell("memref", "*", self.element_type, self.memory_space)


def scalar_type(type: Type) -> Any:
    """The element of a vector or tensor, or else the type itself."""
    if isinstance(type, VectorType | TensorType | UnrankedTensorType):
        return type.element_type
    return type


def with_scalar_type(type: Type, scalar: Type) -> Any:
    """A type of the same shape as `type`, whose `scalar_type` is `scalar`."""
    if isinstance(type, VectorType | TensorType):
        return type.with_element(scalar)
    return UnrankedTensorType(scalar) if isinstance(type, UnrankedTensorType) else scalar


def is_number_type(type: Type) -> bool:
    return isinstance(type, IntegralType | FloatType)
