"""Views that change what the type says, or replace the geometry outright."""

from typing import Self

from irkit.core import Parser, Printer, Type, ValueLike
from irkit.core.builtin import AffineMapAttr, MemRefType
from irkit.dialects.memref.dialect import may_be_equal, memref
from irkit.dialects.memref.geometry import DYNAMIC, Geometry, Number, as_extents
from irkit.dialects.memref.mixed import Mixed, mixed_text, parse_mixed
from irkit.dialects.memref.views import StridedView, View, parse_view_types, ranked


def are_compatible(first: Type, second: Type) -> bool:
    """Whether a `memref.cast` can go between two types of one element and memory space."""
    if not isinstance(first, MemRefType) or not isinstance(second, MemRefType):
        return isinstance(first, MemRefType) or isinstance(second, MemRefType)
    if not may_be_equal(first.shape, second.shape):
        return False
    if first.layout is second.layout:
        return True
    return may_be_equal(*[as_extents(Geometry.of(each).numbers) for each in (first, second)])


def implies(known: Type, other: Type) -> bool:
    """Whether each memref of the type `known` is also one of the compatible type `other`."""
    if not isinstance(known, MemRefType) or not isinstance(other, MemRefType):
        return isinstance(known, MemRefType)
    if isinstance(known.layout, AffineMapAttr) or isinstance(other.layout, AffineMapAttr):
        return known is other
    if known.layout is not None and other.layout is None:
        # No layout means contiguous, which says more than its dynamic strides do.
        return known.is_static and Geometry.of(known) == Geometry.of(other)
    pairs = zip(Geometry.of(known).numbers, Geometry.of(other).numbers, strict=True)
    return all(stated is DYNAMIC or number == stated for number, stated in pairs)


class Cast(View, dialect=memref, name="cast", syntax="{source} : {source.type} to {result.type}"):
    """The same memref, with a type that states more or less about it. That must be true."""

    def is_speculatable(self) -> bool:
        return implies(self.source.type, self.result.type)

    def check(self) -> None:
        if not are_compatible(self.source.type, self.result.type):
            raise self.error(f"cannot turn {self.source.type} into {self.result.type}")


class ReinterpretCast(StridedView, dialect=memref, name="reinterpret_cast"):
    """The buffer of a memref, with a new offset, sizes and strides that ignore the old ones."""

    @classmethod
    def build(
        cls, source: ValueLike, type: Type, offset: int | ValueLike, sizes: Mixed, strides: Mixed
    ) -> Self:
        return cls.from_lists(source, type, [[offset], sizes, strides])

    def geometry(self, source: Geometry, *operands: Number) -> Geometry:
        (offset,), sizes, strides = self.lists(*operands)
        return Geometry(offset, sizes, strides)

    def is_speculatable(self) -> bool:
        type = ranked(self, self.result)
        return len(self.operands) == 1 and (type.layout is not None or type.is_static)

    def check(self) -> None:
        type = ranked(self, self.result)
        self.require_lists(1, type.rank)
        listed = self.static_offsets + self.static_sizes + self.static_strides
        for stated, entry in zip(Geometry.of(type).numbers, listed, strict=True):
            if stated is not DYNAMIC and stated != entry:
                found = "an operand" if entry is None else entry
                raise self.error(f"lists {found} where {type} has {stated}")

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        source = parser.operand()
        lists = []
        for separator, label in ("to", "offset"), (",", "sizes"), (",", "strides"):
            for token in (separator, label, ":"):
                parser.expect(token)
            lists.append(parse_mixed(parser))
        attributes = parser.optional_attributes()
        type = parse_view_types(parser, source, "to")
        return parser.apply_attributes(cls.from_lists(source, type, lists), attributes)

    def print_syntax(self, printer: Printer) -> str:
        lists = self.lists(*self.operands[1:])
        offset, sizes, strides = [mixed_text(printer, entries) for entries in lists]
        return (
            f" {printer.names[self.source]} to offset: {offset}, sizes: {sizes}, "
            f"strides: {strides}{self.print_ending(printer)}"
        )
