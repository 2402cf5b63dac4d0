"""What is known at compile time about where a buffer's elements lie."""

from collections.abc import Iterable

from irkit.core import Value, constant_value
from irkit.dialects.cube.buffers import Declaration
from irkit.dialects.cube.views import Address, Row, Slice

# Longer chains of views are left alone, so that asking about each takes linear time in all.
_MOST_VIEWS = 16


def static_stride(buffer: Value, axis: int) -> int | None:
    factor = 1
    for _ in range(_MOST_VIEWS):
        if buffer.type.contiguous and axis == buffer.type.rank - 1:
            return factor
        match buffer.op:
            case Declaration() as declaration:
                return factor * declaration.strides[axis]
            case Row() as row:
                buffer, axis = row.buffer, axis + (axis >= row.axis)
            case Slice() as part:
                step = constant_value(part.step) if part.step and part.axis == axis else 1
                if not isinstance(step, int):
                    return None
                buffer, factor = part.buffer, factor * step
            case _:
                return None
    return None


def static_offset(view: Address | Row | Slice) -> int | None:
    """How many elements past the start of its buffer the view starts."""
    indices: Iterable[tuple[int, Value]]
    if isinstance(view, Address):
        indices = enumerate(view.indices)
    else:
        indices = [(view.axis, view.index if isinstance(view, Row) else view.start)]
    offset = 0
    for axis, index in indices:
        number = constant_value(index)
        stride = 0 if number == 0 else static_stride(view.buffer, axis)
        if not isinstance(number, int) or stride is None:
            return None
        offset += number * stride
    return offset
