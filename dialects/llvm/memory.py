"""Stack memory, loads and stores."""

import enum
from collections.abc import Sequence
from typing import Any, ClassVar

from irkit.core import (
    Effect,
    EffectKind,
    MemoryEffects,
    Op,
    Operand,
    Result,
    Type,
    UndefinedBehavior,
    given,
    prop,
)
from irkit.core.builtin import FloatType, IntegerType
from irkit.core.evaluation import Pointer, as_pointer, machine, stored
from irkit.dialects.llvm.dialect import llvm
from irkit.dialects.llvm.types import Compatible, Integer, PointerType, is_compatible, ptr

_LARGEST_ALIGNMENT = 1 << 32


class Ordering(enum.IntEnum):
    not_atomic = 0
    unordered = 1
    monotonic = 2
    acquire = 4
    release = 5
    acq_rel = 6
    seq_cst = 7


class WithAlignment(Op):
    """Without an `alignment`, the op has that of its type."""

    alignment: int | None = prop(default=None, kw_only=True)

    def check(self) -> None:
        alignment = self.alignment
        if alignment and not (alignment.bit_count() == 1 and 0 < alignment <= _LARGEST_ALIGNMENT):
            raise self.error(f"has the alignment {alignment}, which is no power of two up to 2^32")


class Access(WithAlignment):
    """Reads or writes through a pointer."""

    volatile: bool = prop(name="volatile_", default=False, kw_only=True)
    syncscope: str | None = prop(default=None, kw_only=True)

    def reach(self, address: Any, type: Type) -> Pointer:
        """The interpreter's pointer, if it is aligned as the op promises."""
        pointer = as_pointer(address)
        alignment = self.alignment or stored(type).byte_alignment()
        # The interpreter does not know where an array from Python really lies.
        is_placed = pointer.allocation is not None and pointer.allocation.kind != "argument"
        if is_placed and pointer.offset % alignment:
            raise UndefinedBehavior(f"offset {pointer.offset} is not aligned to {alignment} bytes")
        return pointer

    def require_atomic_type(self, type: Type) -> None:
        is_number = isinstance(type, IntegerType | FloatType)
        width: int = type.bit_width if is_number else 0  # type: ignore[attr-defined]
        if not isinstance(type, PointerType) and (width < 8 or width.bit_count() != 1):
            raise self.error(
                f"cannot access {type} atomically: it takes a pointer, or a number whose width is "
                "a power of two and at least 8"
            )


class _LoadOrStore(Access, MemoryEffects):
    ordering: Ordering = prop(default=Ordering.not_atomic, kw_only=True)
    nontemporal: bool = prop(default=False, kw_only=True)

    effect_kind: ClassVar[EffectKind]

    @property
    def is_plain(self) -> bool:
        """Whether the access neither is volatile nor orders others."""
        return not self.volatile and self.ordering <= Ordering.unordered

    def effects(self) -> Sequence[Effect] | None:
        return [Effect(self.effect_kind, self.operands[-1])] if self.is_plain else None

    def check_ordering(self, type: Type, refused: Ordering) -> None:
        if self.ordering is Ordering.not_atomic:
            if self.syncscope is not None:
                raise self.error("is not atomic, so it cannot have a syncscope")
            return
        self.require_atomic_type(type)
        if self.ordering in (refused, Ordering.acq_rel):
            raise self.error(f"cannot have the ordering '{self.ordering.name}'")
        if not self.alignment:
            raise self.error("is atomic, so it needs an alignment")


_ATOMIC = "{? atomic{? syncscope({syncscope})} {ordering}}"


class Load(
    _LoadOrStore,
    dialect=llvm,
    name="load",
    syntax="{? {volatile:volatile}} {address}" + _ATOMIC + "{? {invariant:invariant}} "
    ": {address.type} -> {result.type}",
):
    """Reads a value from memory."""

    address: Operand[PointerType]
    result: Result[Compatible] = given(alias="type")
    invariant: bool = prop(default=False, kw_only=True)

    effect_kind = EffectKind.READ

    def check(self) -> None:
        self.check_ordering(self.result.type, refused=Ordering.release)

    def evaluate(self, address: Any) -> Any:
        return stored(self.result.type).load(self.reach(address, self.result.type))


class Store(
    _LoadOrStore,
    dialect=llvm,
    name="store",
    syntax="{? {volatile:volatile}} {value}, {address}" + _ATOMIC + " "
    ": {value.type}, {address.type}",
):
    """Writes a value to memory."""

    value: Operand[Compatible]
    address: Operand[PointerType]

    effect_kind = EffectKind.WRITE

    def check(self) -> None:
        self.check_ordering(self.value.type, refused=Ordering.acquire)

    def evaluate(self, value: Any, address: Any) -> None:
        stored(self.value.type).store(self.reach(address, self.value.type), value)


class Alloca(
    WithAlignment,
    MemoryEffects,
    dialect=llvm,
    name="alloca",
    syntax="{count} x {element_type} : ({count.type}) -> {result.type}",
):
    """Room for `count` elements, which lasts until the function returns."""

    count: Operand[Integer]
    element_type: Type = prop(name="elem_type")
    result: Result[PointerType] = given(alias="type", default=ptr)

    def check(self) -> None:
        if not is_compatible(self.element_type):
            raise self.error(f"cannot hold {self.element_type}, which is not a type that LLVM has")

    def effects(self) -> Sequence[Effect]:
        return [Effect(EffectKind.ALLOCATE, self.result)]

    def evaluate(self, count: int) -> Pointer:
        size = self.count.type.unsigned(count) * stored(self.element_type).byte_size()
        return machine().allocate(size, self, on_stack=True)
