"""Views that split or merge axes."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Self

from irkit.core import (
    Attribute,
    Codec,
    Operands,
    Parser,
    Printer,
    Type,
    UndefinedBehavior,
    ValueLike,
    given,
)
from irkit.core.builtin import ArrayAttr, Index, IntegerAttr, MemRefType, i64
from irkit.dialects.memref.dialect import memref
from irkit.dialects.memref.geometry import Geometry, Groups, Number
from irkit.dialects.memref.mixed import (
    Extents,
    Mixed,
    dynamic_entries,
    merged,
    mixed_text,
    parse_mixed,
    require_entries,
    static_entries,
)
from irkit.dialects.memref.views import View, parse_view_types, ranked


class _GroupsCodec(Codec):
    description = "lists of axes, such as [[0, 1], [2]]"

    def coerce(self, value: Any) -> Groups:
        return tuple(map(tuple, value))

    def format(self, value: Groups) -> str:
        return str(list(map(list, value)))

    def to_attribute(self, value: Groups) -> Attribute:
        groups = [tuple([IntegerAttr(axis, i64) for axis in group]) for group in value]
        return ArrayAttr(tuple(map(ArrayAttr, groups)))

    def from_attribute(self, attribute: Attribute) -> Groups:
        groups = [
            self._members(group, IntegerAttr) for group in self._members(attribute, ArrayAttr)
        ]
        return self.coerce([axis.value for axis in group] for group in groups)

    def _members(self, array: Attribute, cls: type) -> Sequence[Any]:
        if isinstance(array, ArrayAttr) and all(isinstance(each, cls) for each in array.elements):
            return array.elements
        raise self.mismatch(array)


_GROUPS = _GroupsCodec()


class Reshape(View):
    """`reassociation` lists, for each axis of the lower rank, the axes of the higher in it."""

    reassociation: Annotated[Groups, _GROUPS] = given()

    def require_groups(self, collapsed: MemRefType, expanded: MemRefType) -> None:
        groups = self.reassociation
        if len(groups) != collapsed.rank:
            raise self.error(f"needs one group for each axis of {collapsed}, but has {len(groups)}")
        if not groups:
            if any(size != 1 for size in expanded.shape):
                raise self.error(f"has no groups, so each size of {expanded} must be 1")
            return
        axes = [axis for group in groups for axis in group]
        if axes != list(range(expanded.rank)) or not all(groups):
            raise self.error(f"needs groups that list each axis of {expanded} once, in order")
        for size, group in zip(collapsed.shape, groups, strict=True):
            parts: list[Any] = [expanded.shape[axis] for axis in group]
            if size != (None if None in parts else math.prod(parts)):
                raise self.error(
                    f"groups the axes {list(group)} of {expanded}, whose sizes do not "
                    f"make that of their axis in {collapsed}"
                )

    def require_layout(self, geometry: Geometry) -> None:
        layout = geometry.layout if ranked(self, self.source).layout else None
        result = ranked(self, self.result)
        if result.layout is not layout:
            expected = MemRefType(result.shape, result.element_type, layout, result.memory_space)
            raise self.error(f"gives {expected}, not {result}")


class CollapseShape(
    Reshape,
    dialect=memref,
    name="collapse_shape",
    syntax="{source} {reassociation} : {source.type} into {result.type}",
):
    """Merges each group of axes, which must have no gaps between its elements, into one."""

    def geometry(self, source: Geometry, *operands: Number) -> Geometry:
        return source.collapsed(self.reassociation)

    def require_valid(self, source: Geometry, *operands: int) -> None:
        for group in filter(source.has_gaps, self.reassociation):
            raise UndefinedBehavior(
                f"the axes {list(group)} are not contiguous in the layout {source.layout}"
            )

    def check(self) -> None:
        type = ranked(self, self.source)
        self.require_groups(ranked(self, self.result), type)
        source = Geometry.of(type)
        for group in filter(source.has_gaps, self.reassociation):
            raise self.error(f"cannot merge the axes {list(group)}, which are not contiguous")
        self.require_layout(self.geometry(source))


class ExpandShape(Reshape, dialect=memref, name="expand_shape"):
    """Splits each axis into a group of axes, with the sizes of `output_shape`."""

    output_shape: Operands[Index] = given()
    static_output_shape: Extents = given()

    @classmethod
    def build(cls, source: ValueLike, type: Type, groups: Groups, shape: Mixed) -> Self:
        return cls(source, type, groups, dynamic_entries(shape), static_entries(shape))

    def sizes(self, *operands: Any) -> tuple[Any, ...]:
        """The output shape in full, with `operands` for the dynamic entries."""
        return merged(self.static_output_shape, iter(operands))

    def geometry(self, source: Geometry, *operands: Number) -> Geometry:
        return source.expanded(self.reassociation, self.sizes(*operands))

    def require_valid(self, source: Geometry, *operands: int) -> None:
        expanded = self.geometry(source, *operands)
        if expanded.collapsed(self.reassociation).sizes != source.sizes:
            raise UndefinedBehavior(
                f"the shape {list(source.sizes)} does not split into {list(expanded.sizes)}"
            )

    def check(self) -> None:
        source, result = ranked(self, self.source), ranked(self, self.result)
        self.require_groups(source, result)
        require_entries(self, "size", self.static_output_shape, self.output_shape, result.rank)
        for stated, listed in zip(result.shape, self.static_output_shape, strict=True):
            if stated is not None and stated != listed:
                raise self.error(f"has an output shape that is not that of {result}")
        sizes = Geometry.of(result).sizes
        self.require_layout(Geometry.of(source).expanded(self.reassociation, sizes))

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        source = parser.operand()
        groups = _GROUPS.parse(parser)
        parser.expect("output_shape")
        shape = parse_mixed(parser)
        attributes = parser.optional_attributes()
        type = parse_view_types(parser, source, "into")
        return parser.apply_attributes(cls.build(source, type, groups, shape), attributes)

    def print_syntax(self, printer: Printer) -> str:
        shape = mixed_text(printer, self.sizes(*self.output_shape))
        attributes = printer.attributes(self, ("reassociation", "static_output_shape"))
        return (
            f" {printer.names[self.source]} {_GROUPS.format(self.reassociation)} "
            f"output_shape {shape}{attributes} : {self.source.type} into {self.result.type}"
        )
