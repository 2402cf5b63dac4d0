"""What lets the memory passes work on LLVM ops. Offsets and sizes count bytes."""

from irkit.core import Op, Type, Value, attach, constant_value
from irkit.core.builtin import FloatType, IntegerType, VectorType, i32, i64
from irkit.core.evaluation import NULL, Pointer, stored
from irkit.core.interfaces.memory import (
    BorrowsPointers,
    DerivedPointer,
    GlobalAddress,
    Place,
    PlainLoad,
    PlainStore,
    SlotMarker,
    SplittableAllocation,
)
from irkit.dialects.llvm.addresses import GetElementPtr
from irkit.dialects.llvm.constants import Constant, Undef
from irkit.dialects.llvm.globals import AddressOf
from irkit.dialects.llvm.memory import Alloca, Load, Ordering, Store
from irkit.dialects.llvm.memory_intrinsics import (
    LifetimeEnd,
    LifetimeStart,
    Memcpy,
    Memmove,
    Memset,
)
from irkit.dialects.llvm.types import ArrayType, PointerType, StructType


def _constant_count(op: Alloca) -> int | None:
    count = constant_value(op.count)
    return op.count.type.unsigned(count) if isinstance(count, int) else None


def _byte_size(op: Alloca) -> int | None:
    count = _constant_count(op)
    return None if count is None else count * stored(op.element_type).byte_size()


def _integer(value: int, type: IntegerType) -> Value:
    return Constant.build(value, type).result


def _build_slot(op: Alloca, type: Type) -> Value:
    count = op.count if _constant_count(op) == 1 else _integer(1, i32)
    return Alloca(count, type, op.result.type).result


def _nested_types(type: Type) -> list[Type]:
    """`type` and the types of all members inside it."""
    found = [type]
    for each in found:
        if isinstance(each, StructType):
            found += dict.fromkeys(each.members)
        elif isinstance(each, ArrayType):
            found.append(each.element_type)
    return found


def _is_scalable(type: Type) -> bool:
    return any(isinstance(each, VectorType) and each.scalable for each in _nested_types(type))


def _place(op: Load | Store) -> Place | None:
    if op.volatile or op.ordering is not Ordering.not_atomic:
        return None
    type = op.result.type if isinstance(op, Load) else op.value.type
    return Place(op.address, 0, None if _is_scalable(type) else stored(type).byte_size())


def _constant_offset(op: GetElementPtr) -> int | None:
    indices = [constant_value(index) for index in op.dynamic_indices]
    if not all(isinstance(index, int) for index in indices):
        return None
    if not isinstance(op.result.type, PointerType) or _is_scalable(op.element_type):
        return None
    moved = op.evaluate(NULL, *indices)
    return moved.offset if isinstance(moved, Pointer) else None


def _has_padding(type: Type) -> bool:
    """Whether a value of `type` leaves bits of its own size unused, whatever its members do."""
    size = stored(type).byte_size()
    if isinstance(type, StructType):
        return size != sum(stored(member).byte_size() for member in type.members)
    if isinstance(type, IntegerType | FloatType):
        return 8 * size != type.bit_width
    if isinstance(type, VectorType):
        lane = type.element_type
        return _has_padding(lane) or size != type.element_count * stored(lane).byte_size()
    return False


def _build_copy(op: Store, load: Op, *, may_overlap: bool) -> Op | None:
    """A copy would move padding too, which the store leaves alone."""
    type = op.value.type
    if (
        not isinstance(load, Load)
        or _is_scalable(type)
        or any(map(_has_padding, _nested_types(type)))
    ):
        return None
    copy = Memmove if may_overlap else Memcpy
    return copy(op.address, load.address, _integer(stored(type).byte_size(), i64))


attach(
    SplittableAllocation,
    Alloca,
    has_static_size=lambda op: _constant_count(op) is not None,
    byte_size=_byte_size,
    build_unwritten=lambda op, type: Undef(type).result,
    stored_type=lambda op: op.element_type if _constant_count(op) == 1 else None,
    build_slot=_build_slot,
    build_load=lambda op, slot, type: Load(slot, type).result,
    build_store=lambda op, slot, value: Store(value, slot),
)
attach(PlainLoad, Load, place=_place)
attach(PlainStore, Store, place=_place, stored_value=lambda op: op.value, build_copy=_build_copy)
attach(
    DerivedPointer, GetElementPtr, base_pointer=lambda op: op.base, constant_offset=_constant_offset
)
attach(GlobalAddress, AddressOf, global_identity=lambda op: op.symbol)
for _marker in (LifetimeStart, LifetimeEnd):
    attach(SlotMarker, _marker)
for _borrower in (Memcpy, Memmove, Memset):
    attach(BorrowsPointers, _borrower)
