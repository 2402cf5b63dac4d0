"""Canonical patterns: sizes that are known, views of views, and checks that always pass."""

from irkit.core import Op, Replacement, canonical, constant_value
from irkit.core.builtin import i64
from irkit.dialects import arith
from irkit.dialects.cube.checks import Check, CheckIndex
from irkit.dialects.cube.kernels import enclosing_kernel
from irkit.dialects.cube.positions import Builtin, BuiltinName
from irkit.dialects.cube.strides import static_stride
from irkit.dialects.cube.views import Address, Dim, Row, Slice, Stride


def _number(number: int | None) -> Op | None:
    return None if number is None else arith.Constant.build(number, i64)


def _source_axis(row: Row, axis: int) -> int:
    return axis + (axis >= row.axis)


@canonical
def known_dim(op: Dim) -> Replacement:
    if (size := op.buffer.type.shape[op.axis]) is not None:
        return _number(size)
    match op.buffer.op:
        case Row() as row:
            return Dim(row.buffer, _source_axis(row, op.axis))
        case Slice() as part:
            return part.count if part.axis == op.axis else Dim(part.buffer, op.axis)
    return None


@canonical
def known_stride(op: Stride) -> Replacement:
    if (stride := static_stride(op.buffer, op.axis)) is not None:
        return _number(stride)
    row = op.buffer.op
    return Stride(row.buffer, _source_axis(row, op.axis)) if isinstance(row, Row) else None


@canonical
def address_through_row(op: Address) -> Replacement:
    row = op.buffer.op
    if not isinstance(row, Row):
        return None
    return Address(row.buffer, [*op.indices[: row.axis], row.index, *op.indices[row.axis :]])


@canonical
def known_builtin(op: Builtin) -> Replacement:
    """Where one axis holds all units, its position is the linear one, which targets run along."""
    axis, quantity = op.which.axis, op.which.quantity
    kernel = enclosing_kernel(op) if quantity in ("cube_dim", "unit_pos") else None
    if kernel is None:
        return None
    size = kernel.unit_count if axis is None else kernel.cube_dim[axis]
    if quantity == "cube_dim":
        return _number(size)
    if size == 1:
        return _number(0)
    is_whole = axis is not None and size == kernel.unit_count
    return Builtin(BuiltinName.unit_pos) if is_whole else None


@canonical
def passing_check(op: Check) -> Replacement:
    return () if constant_value(op.condition) == -1 else None


@canonical
def passing_index_check(op: CheckIndex) -> Replacement:
    index, size = constant_value(op.index), constant_value(op.size)
    are_known = isinstance(index, int) and isinstance(size, int)
    return () if are_known and 0 <= index < size else None
