"""Copying and filling memory."""

from collections.abc import Sequence
from typing import Annotated, Any

from irkit.core import POISON, Effect, EffectKind, MemoryEffects, Operand, UndefinedBehavior, prop
from irkit.core.builtin import IntegerType, bool_attribute, i1, i8
from irkit.core.evaluation import Pointer, as_pointer
from irkit.dialects.llvm.dialect import llvm
from irkit.dialects.llvm.intrinsics import Intrinsic, IntrinsicArgument
from irkit.dialects.llvm.types import Integer, PointerType


class _Filling(Intrinsic, MemoryEffects):
    destination: Operand[PointerType]
    volatile: Annotated[bool, i1] = prop(name="isVolatile", default=False, kw_only=True)

    def intrinsic_arguments(self) -> Sequence[IntrinsicArgument]:
        return [*self.operands, bool_attribute(self.volatile)]


class _Copying(_Filling):
    source: Operand[PointerType]
    size: Operand[Integer]

    def effects(self) -> Sequence[Effect] | None:
        listed = [Effect(EffectKind.READ, self.source), Effect(EffectKind.WRITE, self.destination)]
        return None if self.volatile else listed


class Memcpy(_Copying, dialect=llvm, name="intr.memcpy"):
    """Copies bytes between ranges that are the same or do not overlap."""

    def evaluate(self, destination: Any, source: Any, size: int) -> None:
        copy_bytes(destination, source, self.size.type.unsigned(size), may_overlap=False)


class Memmove(_Copying, dialect=llvm, name="intr.memmove"):
    """Copies bytes between ranges that may overlap."""

    def evaluate(self, destination: Any, source: Any, size: int) -> None:
        copy_bytes(destination, source, self.size.type.unsigned(size), may_overlap=True)


class Memset(_Filling, dialect=llvm, name="intr.memset"):
    """Fills memory with one byte."""

    byte: Operand[Annotated[IntegerType, i8]]
    size: Operand[Integer]

    def effects(self) -> Sequence[Effect] | None:
        return None if self.volatile else [Effect(EffectKind.WRITE, self.destination)]

    def evaluate(self, destination: Any, byte: Any, size: int) -> None:
        fill_bytes(destination, byte, self.size.type.unsigned(size))


def copy_bytes(destination: Any, source: Any, size: int, may_overlap: bool) -> None:
    if not size:
        return
    destination, source = as_pointer(destination), as_pointer(source)
    if not may_overlap and 0 < abs(destination.address - source.address) < size:
        raise UndefinedBehavior("memcpy between ranges that overlap")
    destination.copy_from(source, size)


def fill_bytes(destination: Any, byte: Any, size: int) -> None:
    if not size:
        return
    # Writing poison checks the bounds before that many bytes are made.
    as_pointer(destination).write(POISON, size)
    if byte is not POISON:
        destination.write(bytes([byte & 0xFF]) * size, size)


class _Lifetime(Intrinsic, MemoryEffects, syntax="{address} : {address.type}"):
    address: Operand[PointerType]

    def effects(self) -> Sequence[Effect]:
        return [Effect(EffectKind.WRITE, self.address)]

    def evaluate(self, address: Any) -> None:
        if address is not POISON and address.allocation is not None:
            fill_bytes(Pointer(address.allocation), POISON, len(address.allocation.data))


class LifetimeStart(_Lifetime, dialect=llvm, name="intr.lifetime.start"):
    """The memory of an alloca comes into use, with no contents."""


class LifetimeEnd(_Lifetime, dialect=llvm, name="intr.lifetime.end"):
    """The contents of an alloca are no longer needed."""
