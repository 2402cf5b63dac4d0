"""Canonical patterns: sizes that are known, views that do nothing, and memory that nobody reads."""

from collections.abc import Sequence
from typing import Any

from irkit.core import (
    IRError,
    Op,
    Replacement,
    Rewriter,
    Value,
    build_constant,
    canonical,
    constant_value,
)
from irkit.core.builtin import AffineMapAttr, MemRefType, index
from irkit.dialects.memref.access import Copy, Load, Store
from irkit.dialects.memref.allocation import AllocLike, Dealloc
from irkit.dialects.memref.casts import Cast, ReinterpretCast, are_compatible, implies
from irkit.dialects.memref.dialect import may_be_equal
from irkit.dialects.memref.metadata import Dim, Rank
from irkit.dialects.memref.mixed import dynamic_entries, merged, static_entries
from irkit.dialects.memref.reshapes import CollapseShape, ExpandShape
from irkit.dialects.memref.subview import SubView
from irkit.dialects.memref.views import View


def _listed_sizes(op: Op | None) -> Sequence[int | Value] | None:
    """The shape of the result of `op`, if its operands and attributes spell it out."""
    match op:
        case AllocLike():
            return merged(op.result.type.shape, iter(op.sizes))
        case SubView():
            sizes = merged(op.static_sizes, iter(op.sizes))
            return [sizes[axis] for axis in op.kept_axes()]
        case ReinterpretCast():
            return merged(op.static_sizes, iter(op.sizes))
        case ExpandShape():
            return op.sizes(*op.output_shape)
        case _:
            return None


@canonical
def known_size(op: Dim) -> Replacement:
    axis, type = op.constant_axis(), op.source.type
    if axis is None or not isinstance(type, MemRefType):
        return None
    size: int | Value | None = type.shape[axis]
    if size is None and (sizes := _listed_sizes(op.source.op)):
        size = sizes[axis]
    return build_constant(size, index, op) if isinstance(size, int) else size


@canonical
def known_rank(op: Rank) -> Replacement:
    type = op.source.type
    return build_constant(type.rank, index, op) if isinstance(type, MemRefType) else None


def _in_place_of(op: View, value: Value) -> Replacement:
    """`value` with the type of the result. In unreachable code, it can be that result itself."""
    if value is op.result:
        return None
    return value if value.type is op.result.type else Cast(value, op.result.type)


@canonical
def needless_cast(op: Cast) -> Replacement:
    if op.source.type is op.result.type:
        return _in_place_of(op, op.source)
    match op.source:
        case Value(Cast(origin)) if are_compatible(origin.type, op.result.type):
            return _in_place_of(op, origin)
        case _:
            return None


@canonical
def use_before_cast(op: Load | Store | Copy | Dealloc | Dim) -> Replacement:
    """Use the memref from before a cast that only forgot part of its type."""
    for number, operand in enumerate(op.operands):
        cast = operand.op
        if isinstance(cast, Cast) and _only_forgets(cast) and _may_take(op, number, cast.source):
            op.set_operand(number, cast.source)
    return None


def _only_forgets(cast: Cast) -> bool:
    before, after = cast.source.type, cast.result.type
    return isinstance(after, MemRefType) and implies(before, after) and not implies(after, before)


def _may_take(op: Op, number: int, operand: Value) -> bool:
    """Whether `op` still verifies: a stored value has one type, and a copy has one shape."""
    if not isinstance(op, Copy):
        return not (isinstance(op, Store) and number == 0)
    other = op.operands[1 - number].type
    return not isinstance(other, MemRefType) or may_be_equal(operand.type.shape, other.shape)


@canonical
def whole_subview(op: SubView) -> Replacement:
    source: Any = op.source.type
    result: Any = op.result.type
    starts_at_zero = all(start == 0 for start in op.static_offsets)
    takes_each = all(step == 1 for step in op.static_strides)
    if starts_at_zero and takes_each and source.is_static and source.shape == result.shape:
        return _in_place_of(op, op.source)
    return None


@canonical
def undone_reshape(op: CollapseShape) -> Replacement:
    match op.source:
        case Value(ExpandShape(origin, _, groups)) if groups == op.reassociation:
            return _in_place_of(op, origin) if origin.type is op.result.type else None
        case _:
            return None


@canonical
def needless_reshape(op: CollapseShape | ExpandShape) -> Replacement:
    return _in_place_of(op, op.source) if op.source.type is op.result.type else None


@canonical
def copy_to_itself(op: Copy) -> Replacement:
    return () if op.source is op.target else None


def _folded(entries: Sequence[int | Value]) -> list[int | Value]:
    """With constants in place of their values. A negative one is not allowed there."""
    folded = []
    for entry in entries:
        number = entry if isinstance(entry, int) else constant_value(entry)
        folded.append(number if isinstance(number, int) and 0 <= number < 1 << 31 else entry)
    return folded


@canonical
def constant_allocation_sizes(op: AllocLike) -> Replacement:
    old = op.result.type
    sizes = _folded(merged(old.shape, iter(op.sizes)))
    if static_entries(sizes) == old.shape or isinstance(old.layout, AffineMapAttr):
        return None
    new = MemRefType(static_entries(sizes), old.element_type, old.layout, old.memory_space)
    allocation = type(op)(new, dynamic_entries(sizes), symbols=op.symbols, alignment=op.alignment)
    allocation.attributes = op.attributes
    return Cast(allocation, old)


@canonical
def constant_slice_entries(op: SubView) -> Replacement:
    offsets, sizes, strides = [_folded(each) for each in op.lists(*op.operands[1:])]
    remaining = dynamic_entries([*offsets, *sizes, *strides])
    if len(remaining) == len(op.operands) - 1:
        return None
    view = SubView.build(op.source, offsets, sizes, strides, op.kept_axes())
    try:
        view.check()
    except IRError:
        # As constants, the entries are out of bounds or leave unclear which axes are kept.
        return None
    view.attributes = op.attributes
    return _in_place_of(op, view.result)


def _only_writes(user: Op, memory: Value) -> bool:
    if isinstance(user, Store):
        return user.value is not memory
    if isinstance(user, Copy):
        return user.source is not memory
    return isinstance(user, Dealloc)


@canonical
def unread_allocation(op: AllocLike, rewriter: Rewriter) -> Replacement:
    users = op.result.users
    if all(_only_writes(user, op.result) for user in users):
        for dead in (*users, op):
            rewriter.erase(dead)
    return None
