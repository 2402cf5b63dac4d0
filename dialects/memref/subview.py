"""Slices."""

import functools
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
    """None if the slice does not have the type `result`. Of equal axes, the last are kept."""
    full, reduced = _sliced(source, static), Geometry.of(result)
    unmatched = list(zip(reduced.sizes, reduced.strides, strict=True))
    kept = []
    for axis in reversed(range(source.rank)):
        if unmatched and unmatched[-1] == (full.sizes[axis], full.strides[axis]):
            unmatched.pop()
            kept.append(axis)
        elif full.sizes[axis] != 1:
            return None
    return None if unmatched or reduced.offset != full.offset else tuple(reversed(kept))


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
        if problem := slice_problem(source, self.lists(*self.operands[1:])):
            raise self.error(problem)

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


def slice_problem(source: MemRefType, lists: Sequence[Mixed]) -> str | None:
    """How the static entries of a slice run past the end of `source`, if they do."""
    numbers = [as_numbers(static_entries(entries)) for entries in lists]
    for axis, (limit, start, size, step) in enumerate(zip(source.shape, *numbers, strict=True)):
        for reached in (start, start + (size + -1) * step):
            if limit is not None and reached is not DYNAMIC and reached >= limit:
                return f"reaches index {reached} on axis {axis}, whose size is {limit}"
    return None
