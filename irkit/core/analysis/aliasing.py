"""Alias analysis: whether two places overlap, and whether an op may read or write one.

An answer is about the two values as they are at one moment of one call. It does not compare a
pointer with the value that another had in an earlier trip of a loop that defines them.
"""

import enum
from collections.abc import Sequence

from irkit.core.analysis.escape import Escapes
from irkit.core.analysis.pointers import Derivations, Origin, OriginKind
from irkit.core.interfaces.effects import (
    Convergent,
    EffectKind,
    RecursiveEffects,
    own_effects,
)
from irkit.core.interfaces.memory import Place, PlainAccess, PlainStore
from irkit.core.ir.operation import Op
from irkit.core.ir.value import Value
from irkit.core.ir.walk import ops_in

_WRITING = (EffectKind.WRITE, EffectKind.FREE)
_FRESH = (OriginKind.STACK, OriginKind.ALLOCATED)


class Alias(enum.Enum):
    NO = enum.auto()
    MAY = enum.auto()
    MUST = enum.auto()


class Aliasing:
    """Answers on demand. A pointer in place of a `Place` stands for all that it can reach."""

    def __init__(self, root: Op | None = None) -> None:
        self.derivations = Derivations()
        self.escapes = Escapes()
        self._places: dict[Op, Place | None] = {}

    def alias(self, first: Place | Value, second: Place | Value) -> Alias:
        """`MUST` if they are the same memory, and `NO` if they share none."""
        if first == second:
            return Alias.MUST
        first, second = _as_place(first), _as_place(second)
        one, other = self.derivations[first.pointer], self.derivations[second.pointer]
        if one.base == other.base:
            return _overlap(first, second, other.offset - one.offset)
        if all(self._are_distinct(a, b) for a in one.origins for b in other.origins):
            return Alias.NO
        return Alias.MAY

    def _are_distinct(self, first: Origin, second: Origin) -> bool:
        if first == second:
            return False
        if second.kind in _FRESH:
            first, second = second, first
        if first.kind not in _FRESH:
            return first.kind is second.kind is OriginKind.GLOBAL
        return second.kind is not OriginKind.UNKNOWN or not self._may_escape(first)

    def _may_escape(self, origin: Origin) -> bool:
        return not isinstance(origin.identity, Value) or self.escapes(origin.identity)

    def is_private(self, pointer: Value) -> bool:
        """Whether it points into stack memory that no callee and no other thread can reach."""
        origins = self.derivations[pointer].origins
        return all(each.kind is OriginKind.STACK and not self._may_escape(each) for each in origins)

    def may_write(self, op: Op, place: Place | Value) -> bool:
        """Whether `place` may change or be freed while `op`, with all inside it, runs."""
        return self._may_touch(op, _as_place(place), _WRITING)

    def may_read(self, op: Op, place: Place | Value) -> bool:
        """Whether `op`, with all inside it, may observe what `place` holds."""
        return self._may_touch(op, _as_place(place), (EffectKind.READ,))

    def _may_touch(self, root: Op, place: Place, kinds: Sequence[EffectKind]) -> bool:
        pending = [root]
        while pending:
            op = pending.pop()
            if self._touches_itself(op, place, kinds):
                return True
            if RecursiveEffects in op.interfaces:
                pending += ops_in(op.regions)
        return False

    def place_of(self, op: Op) -> Place | None:
        """What `op` accesses, if it is a plain load or store."""
        if op not in self._places:
            access = PlainAccess.of(op)
            self._places[op] = access.place() if access else None
        return self._places[op]

    def _touches_itself(self, op: Op, place: Place, kinds: Sequence[EffectKind]) -> bool:
        if Convergent in op.interfaces:
            return True
        if RecursiveEffects in op.interfaces:
            return False
        if accessed := self.place_of(op):
            kind = EffectKind.WRITE if PlainStore in op.interfaces else EffectKind.READ
            return kind in kinds and self.alias(accessed, place) is not Alias.NO
        effects = own_effects(op)
        pointers: list[Value | None] = [None]
        if effects is not None:
            pointers = [effect.value for effect in effects if effect.kind in kinds]
        if None in pointers:
            if not self.is_private(place.pointer):
                return True
            pointers = list(op.operands)
        return any(self.alias(each, place) is not Alias.NO for each in pointers if each)


def may_write_itself(op: Op) -> bool:
    """Whether `op`, apart from the ops inside it, may write or free memory, or synchronize."""
    if RecursiveEffects in op.interfaces:
        return Convergent in op.interfaces
    effects = own_effects(op)
    return effects is None or any(effect.kind in _WRITING for effect in effects)


def _as_place(place: Place | Value) -> Place:
    return Place(place, None, None) if isinstance(place, Value) else place


def _overlap(first: Place, second: Place, distance: int) -> Alias:
    """For places whose pointers are `distance` apart."""
    if first.offset is None or second.offset is None or first.size is None or second.size is None:
        return Alias.MAY
    distance += second.offset - first.offset
    if distance >= first.size or -distance >= second.size:
        return Alias.NO
    return Alias.MUST if distance == 0 and first.size == second.size else Alias.MAY
