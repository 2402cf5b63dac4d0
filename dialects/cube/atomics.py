"""Ordered atomics and the spin hint.

None of them lists its effects, so no pass removes, merges or hoists one, or moves memory past it.
"""

import enum
from typing import Annotated, Any

from irkit.core import POISON, Attribute, Op, Operand, Result, infer, same_as
from irkit.core.builtin import IntegralType
from irkit.core.evaluation import as_pointer, normalize, stored
from irkit.dialects.cube.dialect import FLOAT_TYPES, FP8_TYPES, cube
from irkit.dialects.cube.pointers import AnyPointer, pointee

_ATOMIC_WIDTHS = (8, 16, 32, 64)


class Ordering(enum.Enum):
    """As in C++, where `monotonic` is called relaxed."""

    monotonic = enum.auto()
    acquire = enum.auto()
    release = enum.auto()
    acq_rel = enum.auto()
    seq_cst = enum.auto()


class OrderingAttr(Attribute, dialect=cube, name="ordering"):
    """The ordering of an atomic op, as the generic form holds it."""

    ordering: Ordering


class Atomic(Op):
    """An access in one step, as seen by every thread of the system."""

    ordering: Annotated[Ordering, OrderingAttr]
    pointer: Operand[AnyPointer]

    def check(self) -> None:
        type = self.pointer.type.pointee
        is_integer = isinstance(type, IntegralType) and type.bit_width in _ATOMIC_WIDTHS
        if not is_integer and type not in FLOAT_TYPES:
            raise self.error(f"needs a float or an integer of 8, 16, 32 or 64 bits, not {type}")


class AtomicLoad(
    Atomic, dialect=cube, name="atomic_load", syntax="{ordering} {pointer} : {pointer.type}"
):
    """Reads a value atomically. It cannot release."""

    result: Result = infer("pointer", pointee)

    def check(self) -> None:
        if self.ordering in (Ordering.release, Ordering.acq_rel):
            raise self.error(f"cannot be '{self.ordering.name}': only a write can release")

    def evaluate(self, pointer: Any) -> Any:
        return stored(self.result.type).load(as_pointer(pointer))


class _Writing(Atomic, syntax="{ordering} {pointer}, {value} : {pointer.type}"):
    value: Operand = same_as("pointer", pointee)


class AtomicStore(_Writing, dialect=cube, name="atomic_store"):
    """Writes a value atomically. It cannot acquire."""

    def check(self) -> None:
        if self.ordering in (Ordering.acquire, Ordering.acq_rel):
            raise self.error(f"cannot be '{self.ordering.name}': only a read can acquire")

    def evaluate(self, pointer: Any, value: Any) -> None:
        stored(self.value.type).store(as_pointer(pointer), value)


class AtomicFetchAdd(_Writing, dialect=cube, name="atomic_fetch_add"):
    """Adds to a value in memory atomically, and gives what it was. Integers wrap."""

    result: Result = infer("pointer", pointee)

    def check(self) -> None:
        if self.result.type in FP8_TYPES:
            raise self.error(f"cannot add {self.result.type}, which is only a storage format")

    def evaluate(self, pointer: Any, value: Any) -> Any:
        type = self.result.type
        old = stored(type).load(as_pointer(pointer))
        total = POISON if POISON in (old, value) else old + value
        stored(type).store(pointer, normalize(total, type))
        return old


class SpinLoopHint(Op, dialect=cube, name="spin_loop_hint", syntax=""):
    """Tells the processor that the thread is waiting for another."""

    def evaluate(self) -> None:
        return None
