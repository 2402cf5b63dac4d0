"""How the memory optimizations see the ops of this dialect."""

from collections.abc import Sequence

from irkit.core import Op, Type, Value, attach
from irkit.core.builtin import MemRefType
from irkit.core.evaluation import StoredType
from irkit.core.interfaces.memory import (
    BorrowsPointers,
    DerivedPointer,
    GlobalAddress,
    Place,
    PlainLoad,
    PlainStore,
    SplittableAllocation,
)
from irkit.dialects import ub
from irkit.dialects.memref.access import Copy, Load, Store
from irkit.dialects.memref.allocation import Alloca, Dealloc
from irkit.dialects.memref.globals import GetGlobal
from irkit.dialects.memref.metadata import AssumeAlignment, Dim, ExtractStridedMetadata, Rank
from irkit.dialects.memref.places import element_place, is_strided, view_offset
from irkit.dialects.memref.subview import SubView
from irkit.dialects.memref.views import View


def _byte_size(op: Alloca) -> int | None:
    type = op.result.type
    element = StoredType.of(type.element_type)
    return type.element_count * element.byte_size() if element and type.is_static else None


def _build_slot(op: Alloca, type: Type) -> Value:
    return Alloca(MemRefType((), type, None, op.result.type.memory_space)).result


def _place(op: Load | Store) -> Place:
    return element_place(op.memref, op.indices)


def _element_view(memref: Value, indices: Sequence[Value]) -> Value:
    ones = [1] * len(indices)
    return SubView.build(memref, indices, ones, ones, axes=()).result if indices else memref


def _build_copy(op: Store, load: Op, *, may_overlap: bool) -> Op | None:
    """Two elements are the same or disjoint, and a copy allows both."""
    if not isinstance(load, Load) or not (is_strided(load.memref) and is_strided(op.memref)):
        return None
    return Copy(_element_view(load.memref, load.indices), _element_view(op.memref, op.indices))


def _source(op: View | AssumeAlignment | ExtractStridedMetadata) -> Value:
    return op.source


attach(
    SplittableAllocation,
    Alloca,
    byte_size=_byte_size,
    build_unwritten=lambda op, type: ub.Poison(type).result,
    stored_type=lambda op: None if op.result.type.rank else op.result.type.element_type,
    build_slot=_build_slot,
    build_load=lambda op, slot, type: Load(slot).result,
    build_store=lambda op, slot, value: Store(value, slot),
)
attach(PlainLoad, Load, place=_place)
attach(PlainStore, Store, place=_place, stored_value=lambda op: op.value, build_copy=_build_copy)
attach(DerivedPointer, View, base_pointer=_source, constant_offset=view_offset)
attach(DerivedPointer, AssumeAlignment, base_pointer=_source, constant_offset=lambda op: 0)
attach(DerivedPointer, ExtractStridedMetadata, base_pointer=_source)
attach(GlobalAddress, GetGlobal, global_identity=lambda op: op.symbol)
for _borrower in (Copy, Dealloc, Dim, Rank):
    attach(BorrowsPointers, _borrower)
