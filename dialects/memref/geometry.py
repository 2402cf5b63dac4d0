"""Where the elements of a memref lie, and how each kind of view changes that.

It is written once for three kinds of number: the verifier computes with `DYNAMIC` for what a type
leaves open, the interpreter with integers, and the lowering with numbers that build code.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from irkit.core.builtin import MemRefType, StridedLayout

# An int, or a `Dynamic`.
Number: TypeAlias = Any
Groups: TypeAlias = Sequence[Sequence[int]]


class Dynamic:
    """A number that is only known when the program runs."""

    def __add__(self, other: Number) -> Number:
        return self

    def __mul__(self, other: Number) -> Number:
        return 0 if other == 0 else self

    def __radd__(self, other: Number) -> Number:
        return self + other

    def __rmul__(self, other: Number) -> Number:
        return self * other

    def if_one(self, then: Number, otherwise: Number) -> Number:
        """`then` if this number is 1."""
        return self


DYNAMIC = Dynamic()


def as_numbers(extents: Iterable[int | None]) -> tuple[Number, ...]:
    return tuple([DYNAMIC if extent is None else extent for extent in extents])


def as_extents(numbers: Iterable[Number]) -> tuple[int | None, ...]:
    return tuple([None if isinstance(number, Dynamic) else number for number in numbers])


def _strides_within(sizes: Sequence[Number], innermost: Number) -> list[Number]:
    strides = [innermost]
    for size in sizes[:0:-1]:
        strides.append(strides[-1] * size)
    return strides[::-1] if sizes else []


def _static_or(static: Number, other: Number) -> Number:
    return other if static is DYNAMIC else static


class Geometry(NamedTuple):
    """The element at `indices` is `offset + sum(indices * strides)` elements into the buffer."""

    offset: Number
    sizes: tuple[Number, ...]
    strides: tuple[Number, ...]

    @staticmethod
    @functools.lru_cache(maxsize=256)
    def of(type: MemRefType) -> Geometry:
        """What the type says, with `DYNAMIC` for the rest."""
        layout = type.strided_layout()
        (offset,) = as_numbers([layout.offset])
        return Geometry(offset, as_numbers(type.shape), as_numbers(layout.strides))

    @staticmethod
    def row_major(sizes: Sequence[Number]) -> Geometry:
        return Geometry(0, tuple(sizes), tuple(_strides_within(sizes, 1)))

    @staticmethod
    def from_numbers(numbers: Sequence[Number]) -> Geometry:
        middle = 1 + len(numbers) // 2
        return Geometry(numbers[0], tuple(numbers[1:middle]), tuple(numbers[middle:]))

    @property
    def numbers(self) -> tuple[Number, ...]:
        return (self.offset, *self.sizes, *self.strides)

    @property
    def layout(self) -> StridedLayout:
        (offset,) = as_extents([self.offset])
        return StridedLayout(as_extents(self.strides), offset)

    def refined(self, type: MemRefType) -> Geometry:
        """With the numbers that `type` states in place of its own."""
        static = Geometry.of(type)
        return Geometry(
            _static_or(static.offset, self.offset),
            tuple(map(_static_or, static.sizes, self.sizes)),
            tuple(map(_static_or, static.strides, self.strides)),
        )

    def position(self, indices: Sequence[Number]) -> Number:
        steps = [index * stride for index, stride in zip(indices, self.strides, strict=True)]
        return sum(steps, self.offset)

    def span(self) -> Number:
        """How many elements a buffer needs for this, where no stride is negative."""
        return 0 if 0 in self.sizes else self.position([size + -1 for size in self.sizes]) + 1

    def bounds(self) -> tuple[int, int]:
        """The lowest position of an element and one past the highest, for integers of any sign."""
        if 0 in self.sizes:
            return self.offset, self.offset
        reaches = [
            (size - 1) * stride for size, stride in zip(self.sizes, self.strides, strict=True)
        ]
        backward = sum(reach for reach in reaches if reach < 0)
        return self.offset + backward, self.offset + sum(reaches) - backward + 1

    def sliced(
        self, starts: Sequence[Number], sizes: Sequence[Number], steps: Sequence[Number]
    ) -> Geometry:
        strides = [stride * step for stride, step in zip(self.strides, steps, strict=True)]
        return Geometry(self.position(starts), tuple(sizes), tuple(strides))

    def with_axes(self, axes: Sequence[int]) -> Geometry:
        sizes = tuple([self.sizes[axis] for axis in axes])
        return Geometry(self.offset, sizes, tuple([self.strides[axis] for axis in axes]))

    def expanded(self, groups: Groups, sizes: Sequence[Number]) -> Geometry:
        """Each axis split into a group of those of `sizes`."""
        strides: list[Number] = []
        for group, stride in zip(groups, self.strides, strict=True):
            strides += _strides_within([sizes[axis] for axis in group], stride)
        return Geometry(self.offset, tuple(sizes), tuple(strides or [1] * len(sizes)))

    def collapsed(self, groups: Groups) -> Geometry:
        """Each group of axes merged into one."""
        sizes = [math.prod([self.sizes[axis] for axis in group]) for group in groups]
        return Geometry(self.offset, tuple(sizes), tuple(map(self._merged_stride, groups)))

    def _merged_stride(self, group: Sequence[int]) -> Number:
        """That of the innermost axis whose size is not 1, since the stride of such is arbitrary."""
        stride = self.strides[group[0]]
        for axis in group[1:]:
            size = self.sizes[axis]
            if isinstance(size, Dynamic):
                stride = size.if_one(stride, self.strides[axis])
            elif size != 1:
                stride = self.strides[axis]
        return stride

    def has_gaps(self, group: Sequence[int]) -> bool:
        """Whether it is known that the axes of `group` cannot be merged."""
        if 0 in self.sizes:
            return False
        wanted = _strides_within([self.sizes[axis] for axis in group], self._merged_stride(group))
        for axis, stride in zip(group, wanted, strict=True):
            is_known = None not in as_extents([stride, self.strides[axis]])
            if is_known and self.sizes[axis] != 1 and self.strides[axis] != stride:
                return True
        return False
