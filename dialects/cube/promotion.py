"""How the memory optimizations see the ops of this dialect. Offsets count pointees."""

from irkit.core import attach, constant_value
from irkit.core.interfaces.memory import DerivedPointer, Place, PlainLoad, PlainStore
from irkit.dialects.cube.pointers import Load, Offset, Store


def _constant_count(op: Offset) -> int | None:
    count = constant_value(op.count)
    return count if isinstance(count, int) else None


def _place(op: Load | Store) -> Place:
    return Place(op.pointer)


attach(DerivedPointer, Offset, base_pointer=lambda op: op.pointer, constant_offset=_constant_count)
attach(PlainLoad, Load, place=_place)
attach(PlainStore, Store, place=_place, stored_value=lambda op: op.value)
