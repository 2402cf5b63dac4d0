"""Where an access or a view lies, in elements from the first one of its memref."""

from collections.abc import Sequence

from irkit.core import Value, constant_value
from irkit.core.builtin import AffineMapAttr, MemRefType
from irkit.core.interfaces.memory import Place
from irkit.dialects.memref.casts import ReinterpretCast
from irkit.dialects.memref.geometry import DYNAMIC, Geometry, Number
from irkit.dialects.memref.views import View, ranked


def is_strided(memref: Value) -> bool:
    type = memref.type
    return isinstance(type, MemRefType) and not isinstance(type.layout, AffineMapAttr)


def element_place(memref: Value, indices: Sequence[Value]) -> Place:
    """One element. Its indices are inside their axes, so an axis of size 1 leaves no choice."""
    axes = zip(memref.type.shape, indices, strict=True)
    numbers = [0 if extent == 1 else _number(index) for extent, index in axes]
    return _place(memref, indices, numbers, 1)


def row_place(memref: Value, indices: Sequence[Value], size: int) -> Place:
    """`size` elements that lie next to each other."""
    return _place(memref, indices, list(map(_number, indices)), size)


def _place(memref: Value, indices: Sequence[Value], numbers: list[Number], size: int) -> Place:
    if not indices:
        return Place(memref, 0, size)
    if is_strided(memref):
        position = Geometry.of(memref.type)._replace(offset=0).position(numbers)
        if position is not DYNAMIC:
            return Place(memref, position, size)
    return Place(memref, None, size, tuple(indices))


def view_offset(view: View) -> int | None:
    if not is_strided(view.source):
        return None
    source = Geometry.of(ranked(view, view.source))
    if not isinstance(view, ReinterpretCast):
        source = source._replace(offset=0)
    offset = view.geometry(source, *map(_number, view.operands[1:])).offset
    return None if DYNAMIC in (offset, source.offset) else int(offset - source.offset)


def _number(value: Value) -> Number:
    constant = constant_value(value)
    return constant if isinstance(constant, int) else DYNAMIC
