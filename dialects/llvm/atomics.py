"""Atomic updates and fences. They order memory, so they list no effects."""

import enum
import operator
from collections.abc import Callable
from typing import Annotated, Any

from irkit.core import POISON, Op, Operand, Result, Type, infer, prop, same_as
from irkit.core.builtin import FloatType, IntegerType, i1
from irkit.core.evaluation import Pointer, normalize, stored
from irkit.dialects import meaning
from irkit.dialects.llvm.dialect import KeywordCodec, llvm
from irkit.dialects.llvm.memory import Access, Ordering
from irkit.dialects.llvm.types import Compatible, PointerType, StructType

AtomicKind = enum.IntEnum(
    "AtomicKind",
    "xchg add sub and_ nand or_ xor max min umax umin fadd fsub fmax fmin uinc_wrap udec_wrap "
    "usub_cond usub_sat fmaximum fminimum",
    start=0,
)

# The new value from the old one and the operand, by the name of the kind.
_UPDATES: dict[str, Callable[[Any, Any], Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "and_": operator.and_,
    "nand": lambda old, value: ~(old & value),
    "or_": operator.or_,
    "xor": operator.xor,
    "max": max,
    "min": min,
    "umax": max,
    "umin": min,
    "uinc_wrap": lambda old, value: 0 if old >= value else old + 1,
    "udec_wrap": lambda old, value: value if old == 0 or old > value else old - 1,
    "usub_cond": lambda old, value: old - value if old >= value else old,
    "usub_sat": lambda old, value: max(old - value, 0),
    "fadd": operator.add,
    "fsub": operator.sub,
    "fmax": meaning.MaximumNumber.compute,
    "fmin": meaning.MinimumNumber.compute,
    "fmaximum": meaning.Maximum.compute,
    "fminimum": meaning.Minimum.compute,
}
_SCOPE = "{? syncscope({syncscope})}"


def _require_ordering(op: Op, ordering: Ordering, weakest: Ordering = Ordering.monotonic) -> None:
    if ordering < weakest:
        raise op.error(f"needs at least the ordering '{weakest.name}', not '{ordering.name}'")


class AtomicRMW(
    Access,
    dialect=llvm,
    name="atomicrmw",
    syntax="{? {volatile:volatile}} {kind} {address}, {value}" + _SCOPE + " {ordering} "
    ": {address.type}, {value.type}",
):
    """Combines a value with the one in memory in one step, and gives the old one."""

    kind: Annotated[AtomicKind, KeywordCodec(AtomicKind, ("and", "or", "xor"))] = prop(
        name="bin_op"
    )
    address: Operand[PointerType]
    value: Operand[Compatible]
    ordering: Ordering
    result: Result = infer("value")

    def check(self) -> None:
        type, name = self.value.type, self.kind.name
        self.require_atomic_type(type)
        _require_ordering(self, self.ordering)
        wanted = FloatType if name.startswith("f") else IntegerType
        if name != "xchg" and not isinstance(type, wanted):
            raise self.error(f"cannot apply '{name.rstrip('_')}' to {type}")

    def evaluate(self, address: Any, value: Any) -> Any:
        type = self.value.type
        pointer = self.reach(address, type)
        old = stored(type).load(pointer)
        stored(type).store(pointer, normalize(self._updated(old, value), type))
        return old

    def _updated(self, old: Any, value: Any) -> Any:
        if self.kind is AtomicKind.xchg:
            return value
        if old is POISON or value is POISON:
            return POISON
        if self.kind.name.startswith("u"):
            old, value = map(self.result.type.unsigned, (old, value))
        return _UPDATES[self.kind.name](old, value)


def _with_success(type: Type) -> StructType:
    return StructType((type, i1))


class CmpXchg(
    Access,
    dialect=llvm,
    name="cmpxchg",
    syntax="{? {weak:weak}}{? {volatile:volatile}} {address}, {expected}, {value}" + _SCOPE + " "
    "{success_ordering} {failure_ordering} : {address.type}, {value.type}",
):
    """Stores `value` if memory holds `expected`. Gives the old value, and whether it stored."""

    address: Operand[PointerType]
    expected: Operand[IntegerType | PointerType]
    value: Operand = same_as("expected")
    success_ordering: Ordering
    failure_ordering: Ordering
    result: Result[StructType] = infer("expected", _with_success)
    weak: bool = prop(default=False, kw_only=True)

    def check(self) -> None:
        self.require_atomic_type(self.value.type)
        _require_ordering(self, min(self.success_ordering, self.failure_ordering))
        if self.failure_ordering in (Ordering.release, Ordering.acq_rel):
            raise self.error(f"cannot have the ordering '{self.failure_ordering.name}' on failure")

    def evaluate(self, address: Any, expected: Any, value: Any) -> tuple[Any, int]:
        type = self.value.type
        pointer = self.reach(address, type)
        old = stored(type).load(pointer)
        found, wanted = (x.address if isinstance(x, Pointer) else int(x) for x in (old, expected))
        if found == wanted:
            stored(type).store(pointer, value)
        return old, i1.normalize(found == wanted)


class Fence(Op, dialect=llvm, name="fence", syntax=_SCOPE + " {ordering}"):
    """Orders the memory accesses before and after it."""

    ordering: Ordering
    syncscope: str | None = prop(default=None, kw_only=True)

    def check(self) -> None:
        _require_ordering(self, self.ordering, weakest=Ordering.acquire)

    def evaluate(self) -> None:
        return None
