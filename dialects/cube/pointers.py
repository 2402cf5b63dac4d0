"""Typed pointers, and plain accesses through them."""

from typing import Annotated, Any

from irkit.core import (
    Effect,
    EffectKind,
    IRError,
    MemoryEffects,
    Operand,
    Pure,
    Result,
    Type,
    TypeConstraint,
    given,
    infer,
    same_as,
)
from irkit.core.builtin import Index, i1, i8
from irkit.core.evaluation import (
    POINTER_SIZE,
    POISON,
    Pointer,
    StoredType,
    as_pointer,
    machine,
    stored,
)
from irkit.dialects.cube.dialect import cube


class PointerType(StoredType, dialect=cube, name="ptr"):
    """The address of a value of the type `pointee`, aligned as that type's scalar is."""

    pointee: Type

    def check(self) -> None:
        if StoredType.of(self.pointee) is None:
            raise IRError(f"a pointer cannot point to {self.pointee}, which has no memory layout")

    def byte_size(self) -> int:
        return POINTER_SIZE

    def byte_alignment(self) -> int:
        return POINTER_SIZE

    def load(self, pointer: Pointer) -> Any:
        return pointer.read_pointer()

    def store(self, pointer: Pointer, value: Any) -> None:
        pointer.write_pointer(value)


AnyPointer = Annotated[
    PointerType, TypeConstraint("a !cube.ptr", lambda type: isinstance(type, PointerType))
]


def pointee(type: PointerType) -> Type:
    return type.pointee


class Offset(Pure, dialect=cube, name="offset", syntax="{pointer}, {count} : {pointer.type}"):
    """The pointer `count` values further on. It may be out of bounds until it is followed."""

    pointer: Operand[AnyPointer]
    count: Operand[Index]
    result: Result[AnyPointer] = infer("pointer")

    def evaluate(self, pointer: Pointer, count: int) -> Pointer:
        return pointer.advanced(count * stored(self.pointer.type.pointee).byte_size())


class Load(MemoryEffects, dialect=cube, name="load", syntax="{pointer} : {pointer.type}"):
    """The value that a pointer points to. A bool is true if its byte is not 0, as in NumPy."""

    pointer: Operand[AnyPointer]
    result: Result = infer("pointer", pointee)

    def effects(self) -> list[Effect]:
        return [Effect(EffectKind.READ, self.pointer)]

    def evaluate(self, pointer: Any) -> Any:
        if self.result.type is i1:
            byte = stored(i8).load(as_pointer(pointer))
            return byte if byte is POISON else i1.normalize(int(byte != 0))
        return stored(self.result.type).load(as_pointer(pointer))


class Store(
    MemoryEffects, dialect=cube, name="store", syntax="{pointer}, {value} : {pointer.type}"
):
    """Writes a value where a pointer points."""

    pointer: Operand[AnyPointer]
    value: Operand = same_as("pointer", pointee)

    def effects(self) -> list[Effect]:
        return [Effect(EffectKind.WRITE, self.pointer)]

    def evaluate(self, pointer: Any, value: Any) -> None:
        stored(self.value.type).store(as_pointer(pointer), value)


class Slot(MemoryEffects, dialect=cube, name="slot", syntax=": {result.type}"):
    """Room for one value of the unit's own. `sroa` makes these, and `mem2reg` removes them."""

    result: Result[AnyPointer] = given(alias="type")

    def effects(self) -> list[Effect]:
        return [Effect(EffectKind.ALLOCATE, self.result)]

    def evaluate(self) -> Pointer:
        size = stored(self.result.type.pointee).byte_size()
        return machine().allocate(size, self, on_stack=True)
