"""Ordered atomics and the spin hint.

None of them lists its effects, so no pass removes, merges or hoists one, or moves memory past it.
"""

import enum
import operator
from collections.abc import Callable
from typing import Annotated, Any

from irkit.core import POISON, Attribute, Op, Operand, Result, Type, infer, same_as
from irkit.core.builtin import FloatType, IntegralType
from irkit.core.evaluation import as_pointer, normalize, stored, to_bits
from irkit.dialects.cube.dialect import FLOAT_TYPES, FP8_TYPES, cube, extremum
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
        return _update(Update.add, pointer, value, self.result.type)


class Update(enum.Enum):
    """`min` and `max` are unsigned on `ui` types. On floats any NaN wins, and -0 is below +0."""

    add = "add"
    sub = "sub"
    min = "min"
    max = "max"
    and_ = "and"
    or_ = "or"
    xor = "xor"
    exchange = "exchange"


_UPDATES: dict[Update, Callable[[Any, Any], Any]] = {
    Update.add: operator.add,
    Update.sub: operator.sub,
    Update.min: lambda old, value: extremum(min, old, value),
    Update.max: lambda old, value: extremum(max, old, value),
    Update.and_: operator.and_,
    Update.or_: operator.or_,
    Update.xor: operator.xor,
    Update.exchange: lambda old, value: value,
}


class AtomicRMW(
    _Writing,
    dialect=cube,
    name="atomic_rmw",
    syntax="{kind} {ordering} {pointer}, {value} : {pointer.type}",
):
    """Updates a value in memory atomically, and gives what it was. Integers wrap."""

    kind: Update
    result: Result = infer("pointer", pointee)

    def check(self) -> None:
        type = self.result.type
        is_bitwise = self.kind in (Update.and_, Update.or_, Update.xor)
        if is_bitwise and isinstance(type, FloatType):
            raise self.error(f"takes integers for '{self.kind.value}', not {type}")
        if type in FP8_TYPES and self.kind is not Update.exchange:
            raise self.error(f"can only exchange {type}, which is a storage format")

    def evaluate(self, pointer: Any, value: Any) -> Any:
        return _update(self.kind, pointer, value, self.result.type)


def _update(kind: Update, pointer: Any, value: Any, type: Type) -> Any:
    old = stored(type).load(as_pointer(pointer))
    is_poison = value is POISON or (old is POISON and kind is not Update.exchange)
    new = POISON if is_poison else _UPDATES[kind](old, value)
    stored(type).store(pointer, normalize(new, type))
    return old


class AtomicCompareExchange(
    Atomic,
    dialect=cube,
    name="atomic_compare_exchange",
    syntax="{ordering} {pointer}, {expected}, {value} : {pointer.type}",
):
    """Writes `value` if memory has the bits of `expected`, and gives what was there."""

    expected: Operand = same_as("pointer", pointee)
    value: Operand = same_as("pointer", pointee)
    result: Result = infer("pointer", pointee)

    def succeeds(self, old: Any, expected: Any) -> bool:
        return to_bits(old, self.result.type) == to_bits(expected, self.result.type)

    def evaluate(self, pointer: Any, expected: Any, value: Any) -> Any:
        layout = stored(self.result.type)
        old = layout.load(as_pointer(pointer))
        if self.succeeds(old, expected):
            layout.store(pointer, value)
        return old


class SpinLoopHint(Op, dialect=cube, name="spin_loop_hint", syntax=""):
    """Tells the processor that the thread is waiting for another."""

    def evaluate(self) -> None:
        return None
