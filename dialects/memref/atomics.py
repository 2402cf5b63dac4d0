"""Atomic updates of an element."""

import enum
import operator
from collections.abc import Callable
from typing import Any

from irkit.core import POISON, Op, Operand, Operands, Result, given, infer, same_as
from irkit.core.builtin import FloatType, Index, IntegerType
from irkit.core.evaluation import normalize, stored
from irkit.dialects import meaning
from irkit.dialects.memref.access import require_indices
from irkit.dialects.memref.dialect import RankedMemRef, element_type, memref
from irkit.dialects.memref.value import as_memref


class AtomicKind(enum.IntEnum):
    addf = 0
    addi = 1
    andi = 2
    assign = 3
    maximumf = 4
    maxnumf = 5
    maxs = 6
    maxu = 7
    minimumf = 8
    minnumf = 9
    mins = 10
    minu = 11
    mulf = 12
    muli = 13
    ori = 14
    xori = 15

    @property
    def is_for_floats(self) -> bool:
        return self.name.endswith("f")


_UPDATES: dict[AtomicKind, Callable[[Any, Any], Any]] = {
    AtomicKind.addf: operator.add,
    AtomicKind.addi: operator.add,
    AtomicKind.andi: operator.and_,
    AtomicKind.maximumf: meaning.Maximum.compute,
    AtomicKind.maxnumf: meaning.MaximumNumber.compute,
    AtomicKind.maxs: max,
    AtomicKind.maxu: max,
    AtomicKind.minimumf: meaning.Minimum.compute,
    AtomicKind.minnumf: meaning.MinimumNumber.compute,
    AtomicKind.mins: min,
    AtomicKind.minu: min,
    AtomicKind.mulf: operator.mul,
    AtomicKind.muli: operator.mul,
    AtomicKind.ori: operator.or_,
    AtomicKind.xori: operator.xor,
}


# It acquires and releases, which orders other memory too, so it lists no effects.
class AtomicRMW(
    Op,
    dialect=memref,
    name="atomic_rmw",
    syntax="{kind} {value}, {memref}[{indices}] : ({value.type}, {memref.type}) -> {result.type}",
):
    """Combines an element with a value in one step, and gives what the element was."""

    kind: AtomicKind
    value: Operand = same_as("memref", element_type)
    memref: Operand[RankedMemRef] = given()
    indices: Operands[Index] = given(default=())
    result: Result = infer("value")

    def check(self) -> None:
        require_indices(self, self.memref.type, self.indices)
        type = self.value.type
        is_float = isinstance(type, FloatType)
        if not is_float and not (isinstance(type, IntegerType) and type.is_signless):
            raise self.error(f"updates a signless integer or a float, not {type}")
        if self.kind is not AtomicKind.assign and self.kind.is_for_floats != is_float:
            raise self.error(f"cannot apply '{self.kind.name}' to {type}")

    def evaluate(self, value: Any, memref: Any, *indices: int) -> Any:
        type = self.value.type
        pointer = as_memref(memref).element(indices)
        old = stored(type).load(pointer)
        stored(type).store(pointer, normalize(self._updated(old, value), type))
        return old

    def _updated(self, old: Any, value: Any) -> Any:
        if self.kind is AtomicKind.assign:
            return value
        if old is POISON or value is POISON:
            return POISON
        if self.kind in (AtomicKind.maxu, AtomicKind.minu):
            old, value = map(self.value.type.unsigned, (old, value))
        return _UPDATES[self.kind](old, value)
