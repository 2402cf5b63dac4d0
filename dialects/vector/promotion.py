"""How the memory optimizations see the ops of this dialect."""

from irkit.core import Op, Value, attach
from irkit.core.interfaces.memory import BorrowsPointers, Place, PlainLoad, PlainStore
from irkit.dialects import memref
from irkit.dialects.memref.places import element_place, is_strided, row_place
from irkit.dialects.vector.memory import Load, Masked, Store


def _place(op: Load | Store) -> Place:
    if op.is_one_element:
        return element_place(op.base, op.indices)
    return row_place(op.base, op.indices, op.vector_type.element_count)


def _has_row_view(op: Load | Store) -> bool:
    """With several axes and the default layout, the lanes may run on into the next row."""
    type = op.base.type
    stays_in_row = type.rank == 1 or type.layout is not None
    return is_strided(op.base) and stays_in_row and not op.is_one_element


def _row_view(op: Load | Store) -> Value:
    ones = [1] * len(op.indices)
    sizes = [*ones[1:], op.vector_type.element_count]
    return memref.SubView.build(op.base, op.indices, sizes, ones, axes=[len(ones) - 1]).result


def _build_copy(op: Store, load: Op, *, may_overlap: bool) -> Op | None:
    """`memref.copy` is undefined for rows that overlap in part."""
    if may_overlap or not isinstance(load, Load) or not (_has_row_view(load) and _has_row_view(op)):
        return None
    lanes = op.vector_type.element_count
    if any((each.base.type.shape[-1] or lanes) < lanes for each in (load, op)):
        return None
    return memref.Copy(_row_view(load), _row_view(op))


attach(PlainLoad, Load, place=_place)
attach(PlainStore, Store, place=_place, stored_value=lambda op: op.value, build_copy=_build_copy)
attach(BorrowsPointers, Masked)
