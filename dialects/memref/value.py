"""The value of a memref in the interpreter."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import attrs

from irkit.core import POISON, UndefinedBehavior
from irkit.core.builtin import MemRefType
from irkit.core.evaluation import Pointer
from irkit.dialects.memref.geometry import Geometry


@attrs.frozen
class MemRefValue:
    """The start of a buffer, and the place of the elements in it, each of `element_size` bytes."""

    pointer: Pointer
    geometry: Geometry
    element_size: int

    @property
    def allocated(self) -> Pointer:
        """The start of the allocation that holds the buffer."""
        return Pointer(self.pointer.allocation)

    @property
    def offset(self) -> int:
        offset: int = self.geometry.offset
        return offset

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.geometry.sizes

    @property
    def strides(self) -> tuple[int, ...]:
        return self.geometry.strides

    def element(self, indices: Sequence[int]) -> Pointer:
        """The pointer to an element. Each index must be inside its own axis."""
        for axis, (index, size) in enumerate(zip(indices, self.sizes, strict=True)):
            if not 0 <= index < size:
                raise UndefinedBehavior(
                    f"out of bounds: index {index} on axis {axis}, whose size is {size}"
                )
        return self.pointer.advanced(self.geometry.position(indices) * self.element_size)

    def elements(self) -> Iterator[Pointer]:
        """The pointer to each element, in row-major order."""
        return map(self.element, itertools.product(*map(range, self.sizes)))


def as_memref(value: Any) -> MemRefValue:
    """The value of a memref operand whose memory is about to be reached."""
    if value is POISON:
        raise UndefinedBehavior("access through a poison memref")
    view: MemRefValue = value
    return view


@functools.lru_cache(maxsize=256)
def fitted(geometry: Geometry, type: MemRefType) -> Geometry | None:
    """`geometry` as a value of `type` has it; None if the type says something else.

    A stride that reaches no second element means nothing, so the type's own replaces it.
    """
    sizes = geometry.sizes
    if len(sizes) != type.rank:
        return None
    wanted = (geometry if type.layout else Geometry.row_major(sizes)).refined(type)
    if wanted.sizes != sizes or wanted.offset != geometry.offset:
        return None
    axes = zip(sizes, geometry.strides, wanted.strides, strict=True)
    if 0 in sizes or all(size == 1 or stride == stated for size, stride, stated in axes):
        return wanted
    return None
