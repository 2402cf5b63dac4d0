"""How the memory optimizations see the ops of this dialect. Offsets count elements.

Two parameters may overlap. Each `cube.shared` and `cube.local` is an allocation of its own, and
only a local one is out of reach of other units.
"""

from irkit.core import Op, Type, Value, attach, constant_value
from irkit.core.interfaces.memory import (
    BorrowsPointers,
    DerivedPointer,
    Place,
    PlainLoad,
    PlainStore,
    PromotableAllocation,
    SplittableAllocation,
)
from irkit.dialects.cube.buffers import Local
from irkit.dialects.cube.constants import Constant, ZeroAttr
from irkit.dialects.cube.pointers import Load, Offset, PointerType, Slot, Store
from irkit.dialects.cube.strides import static_offset
from irkit.dialects.cube.views import Address, Dim, Row, Slice, Stride


def _constant_count(op: Offset) -> int | None:
    count = constant_value(op.count)
    return count if isinstance(count, int) else None


def _place(op: Load | Store) -> Place:
    return Place(op.pointer)


def _build_unwritten(op: Op, type: Type) -> Value:
    """Not poison, which as an index could pass its check and still reach any memory."""
    return (Constant.materialize(0, type) or Constant(ZeroAttr(type))).result


attach(DerivedPointer, Offset, base_pointer=lambda op: op.pointer, constant_offset=_constant_count)
for _view in (Address, Row, Slice):
    attach(DerivedPointer, _view, base_pointer=lambda op: op.buffer, constant_offset=static_offset)
attach(PlainLoad, Load, place=_place)
attach(PlainStore, Store, place=_place, stored_value=lambda op: op.value)
attach(BorrowsPointers, Dim)
attach(BorrowsPointers, Stride)
attach(PromotableAllocation, Slot, build_unwritten=_build_unwritten)
attach(
    SplittableAllocation,
    Local,
    byte_size=lambda op: op.byte_count,
    build_unwritten=_build_unwritten,
    stored_type=lambda op: None,
    build_slot=lambda op, type: Slot(PointerType(type)).result,
    build_load=lambda op, slot, type: Load(slot).result,
    build_store=lambda op, slot, value: Store(slot, value),
)
