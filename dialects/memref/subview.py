"""Slices."""

import functools
from collections import Counter
from collections.abc import Sequence
from typing import Self, TypeAlias

from irkit.core import Parser, Printer, UndefinedBehavior, ValueLike, as_value
from irkit.core.builtin import MemRefType
from irkit.dialects.memref.dialect import memref
from irkit.dialects.memref.geometry import DYNAMIC, Geometry, Number, as_extents, as_numbers
from irkit.dialects.memref.mixed import Mixed, mixed_text, parse_mixed, static_entries
from irkit.dialects.memref.views import StridedView, parse_view_types, ranked

_StaticLists: TypeAlias = tuple[tuple[int | None, ...], ...]


def _sliced(source: MemRefType, static: _StaticLists) -> Geometry:
    return Geometry.of(source).sliced(*map(as_numbers, static))


def _sliced_type(source: MemRefType, static: _StaticLists, axes: Sequence[int]) -> MemRefType:
    geometry = _sliced(source, static).with_axes(axes)
    shape = as_extents(geometry.sizes)
    return MemRefType(shape, source.element_type, geometry.layout, source.memory_space)


@functools.lru_cache(maxsize=256)
def _kept_axes(
    source: MemRefType, static: _StaticLists, result: MemRefType
) -> Sequence[int] | None:
    """None if the slice does not have the type `result`.

    As in MLIR, of the axes of size 1 that have one stride, it is the first that are left out.
    """
    full, reduced = _sliced(source, static), Geometry.of(result)
    spare = Counter(full.strides) - Counter(reduced.strides)
    kept = []
    for axis, (size, stride) in enumerate(zip(full.sizes, full.strides, strict=True)):
        if size == 1 and spare[stride]:
            spare[stride] -= 1
        else:
            kept.append(axis)
    return tuple(kept) if full.with_axes(kept) == reduced else None


class SubView(StridedView, dialect=memref, name="subview"):
    """A slice of each axis, by start, size and step. The result may leave out axes of size 1."""

    @classmethod
    def build(
        cls,
        source: ValueLike,
        offsets: Mixed,
        sizes: Mixed,
        strides: Mixed,
        axes: Sequence[int] | None = None,
    ) -> Self:
        """From lists of integers and values. The result keeps `axes`, by default all."""
        lists = [offsets, sizes, strides]
        kept = range(len(sizes)) if axes is None else axes
        type = _sliced_type(as_value(source).type, tuple(map(static_entries, lists)), kept)
        return cls.from_lists(source, type, lists)

    def kept_axes(self) -> Sequence[int]:
        """For each axis of the result, that of the source."""
        source, result = ranked(self, self.source), ranked(self, self.result)
        static = (self.static_offsets, self.static_sizes, self.static_strides)
        kept = _kept_axes(source, static, result)
        if kept is None:
            unreduced = _sliced_type(source, static, range(source.rank))
            raise self.error(f"gives {unreduced}, less any axes of size 1, and not {result}")
        return kept

    def geometry(self, source: Geometry, *operands: Number) -> Geometry:
        return source.sliced(*self.lists(*operands)).with_axes(self.kept_axes())

    def require_valid(self, source: Geometry, *operands: int) -> None:
        slices = zip(source.sizes, *self.lists(*operands), strict=True)
        for axis, (limit, start, size, step) in enumerate(slices):
            for reached in (start, start + (size - 1) * step) if size > 0 else ():
                if not 0 <= reached < limit:
                    raise UndefinedBehavior(
                        f"out of bounds: the slice reaches index {reached} on axis {axis}, "
                        f"whose size is {limit}"
                    )

    def is_speculatable(self) -> bool:
        steps_forward = all(step is not None and step >= 0 for step in self.static_strides)
        return steps_forward and super().is_speculatable()

    def check(self) -> None:
        source = ranked(self, self.source)
        self.require_lists(source.rank, source.rank)
        self.kept_axes()
        slices = zip(source.shape, *self.lists(*[DYNAMIC] * len(self.operands)), strict=True)
        for axis, (limit, start, size, step) in enumerate(slices):
            for reached in (start, start + (size + -1) * step):
                if limit is not None and reached is not DYNAMIC and reached >= limit:
                    raise self.error(
                        f"reaches index {reached} on axis {axis}, whose size is {limit}"
                    )

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        source = parser.operand()
        lists = [parse_mixed(parser) for _ in range(3)]
        attributes = parser.optional_attributes()
        type = parse_view_types(parser, source, "to")
        return parser.apply_attributes(cls.from_lists(source, type, lists), attributes)

    def print_syntax(self, printer: Printer) -> str:
        lists = [mixed_text(printer, entries) for entries in self.lists(*self.operands[1:])]
        return f" {printer.names[self.source]}{' '.join(lists)}{self.print_ending(printer)}"
