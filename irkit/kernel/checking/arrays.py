"""The arrays of a launch as the interpreter holds them, with the names that messages use."""

from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

from irkit.core import IRError, Value
from irkit.core.evaluation import Pointer, array_pointer, check_array
from irkit.dialects.cube import BufferType, BufferValue
from irkit.kernel.checking.races import Cell


@attrs.frozen(eq=False)
class Array:
    """`cells` has the history of each `granule` bytes by address, and is None for a local array.

    All arguments have the same `cells`, since they may overlap.
    """

    name: str
    type: BufferType
    buffer: BufferValue
    address: int
    granule: int
    cells: dict[int, Cell] | None

    def element_name(self, pointer: Pointer) -> str:
        """As in `tile[3, 4]`."""
        distance = (pointer.offset - self.buffer.start.offset) // self.type.element_size
        grids = np.indices(self.buffer.sizes, sparse=True)
        steps = zip(grids, self.buffer.strides, strict=True)
        matches = np.argwhere(sum(grid * stride for grid, stride in steps) == distance)
        if not grids or not len(matches):
            return self.name
        return f"{self.name}[{', '.join(map(str, matches[0]))}]"


def name_of(buffer: Value) -> str:
    return buffer.name or f"an unnamed {buffer.type.space.value} array"


def argument_array(
    parameter: Value, array: Any, neighbours: Sequence[Any], cells: dict[int, Cell]
) -> Array:
    type: BufferType = parameter.type
    check_array(array, type.element_type)
    sizes = zip(type.shape, array.shape, strict=False)
    if array.ndim != type.rank or any(wanted not in (None, size) for wanted, size in sizes):
        raise IRError(f"expected an array for {type}, but got one of shape {array.shape}")
    strides = [stride // array.itemsize for stride in array.strides]
    if type.contiguous and array.ndim and strides[-1] != 1:
        if array.size and array.shape[-1] > 1:
            raise IRError(f"expected an innermost stride of 1 for {type}, but got {strides[-1]}")
        strides[-1] = 1
    start = array_pointer(array)
    overlapping = [other for other in neighbours if np.may_share_memory(array, other)]
    granule = min(each.itemsize for each in (array, *overlapping))
    buffer = BufferValue(start, array.shape, tuple(strides))
    address = array.ctypes.data - start.offset
    return Array(name_of(parameter), type, buffer, address, granule, cells)
