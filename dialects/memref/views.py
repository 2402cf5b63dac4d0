"""What the ops that give another view of a buffer have in common."""

from collections.abc import Sequence
from typing import Any, Self

import attrs

from irkit.core import (
    NoEffects,
    Op,
    Operand,
    Operands,
    Parser,
    Printer,
    Result,
    Speculatable,
    Type,
    UndefinedBehavior,
    Value,
    ValueLike,
    given,
)
from irkit.core.builtin import AffineMapAttr, Index, MemRefType
from irkit.dialects.memref.dialect import AnyMemRef
from irkit.dialects.memref.geometry import DYNAMIC, Geometry, Number
from irkit.dialects.memref.mixed import (
    Extents,
    Mixed,
    dynamic_entries,
    merged,
    require_entries,
    static_entries,
)
from irkit.dialects.memref.value import MemRefValue, fitted


class View(NoEffects, Speculatable):
    """Its result shows the buffer of `source` with another geometry. Other operands are indices."""

    source: Operand[AnyMemRef]
    result: Result[AnyMemRef] = given(alias="type")

    def geometry(self, source: Geometry, *operands: Number) -> Geometry:
        """The geometry of the result, from that of `source` and the other operands."""
        return source

    def require_valid(self, source: Geometry, *operands: int) -> None:
        """Raise `UndefinedBehavior` if the view cannot be taken."""

    def is_speculatable(self) -> bool:
        """True if the verifier has seen every number, so that nothing can go wrong later."""
        type = self.source.type
        if len(self.operands) > 1 or not isinstance(type, MemRefType):
            return False
        return (
            not isinstance(type.layout, AffineMapAttr) and DYNAMIC not in Geometry.of(type).numbers
        )

    def check(self) -> None:
        source: Any = self.source.type
        result: Any = self.result.type
        if source.element_type is not result.element_type:
            raise self.error(f"cannot change the element type, from {source} to {result}")
        if source.memory_space is not result.memory_space:
            raise self.error(f"cannot change the memory space, from {source} to {result}")

    def evaluate(self, source: MemRefValue, *operands: int) -> MemRefValue:
        self.require_valid(source.geometry, *operands)
        geometry, type = self.geometry(source.geometry, *operands), self.result.type
        if not isinstance(type, MemRefType):
            return source
        if min(geometry.sizes, default=0) < 0:
            raise UndefinedBehavior(f"a view cannot have the shape {list(geometry.sizes)}")
        conforming = fitted(geometry, type)
        if conforming is None:
            shape = list(geometry.sizes)
            raise UndefinedBehavior(
                f"a view of the shape {shape} and the layout {geometry.layout} is not a {type}"
            )
        return attrs.evolve(source, geometry=conforming)


class StridedView(View):
    """A view that lists offsets, sizes and strides, each entry a constant or an operand."""

    offsets: Operands[Index] = given()
    sizes: Operands[Index] = given()
    strides: Operands[Index] = given()
    static_offsets: Extents = given()
    static_sizes: Extents = given()
    static_strides: Extents = given()

    @classmethod
    def from_lists(cls, source: ValueLike, type: Type, lists: Sequence[Mixed]) -> Self:
        offsets, sizes, strides = map(dynamic_entries, lists)
        return cls(source, type, offsets, sizes, strides, *map(static_entries, lists))

    def lists(self, *operands: Any) -> list[tuple[Any, ...]]:
        """Offsets, sizes and strides in full, with `operands` for the dynamic entries."""
        dynamic = iter(operands)
        static = (self.static_offsets, self.static_sizes, self.static_strides)
        return [merged(entries, dynamic) for entries in static]

    def require_lists(self, offset_count: int, rank: int) -> None:
        require_entries(self, "offset", self.static_offsets, self.offsets, offset_count)
        require_entries(self, "size", self.static_sizes, self.sizes, rank)
        require_entries(self, "stride", self.static_strides, self.strides, rank)
        for entry in self.static_offsets + self.static_sizes:
            if entry is not None and entry < 0:
                raise self.error(f"cannot have the offset or size {entry}")

    def print_ending(self, printer: Printer) -> str:
        shown = ("static_offsets", "static_sizes", "static_strides")
        return f"{printer.attributes(self, shown)} : {self.source.type} to {self.result.type}"


def parse_view_types(parser: Parser, source: Value, keyword: str) -> Any:
    """Read `: source type <keyword> result type`, and return the second."""
    parser.expect(":")
    parser.check_type(source, parser.type())
    parser.expect(keyword)
    return parser.type()


def ranked(op: Op, value: Value) -> MemRefType:
    if not isinstance(value.type, MemRefType):
        raise op.error(f"needs a memref with a rank, not {value.type}")
    return value.type
