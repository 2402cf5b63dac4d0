"""What an op does besides computing its results. An op that says nothing may do anything."""

import enum
from abc import abstractmethod
from collections.abc import Sequence

import attrs

from irkit.core.interfaces.structure import Terminator
from irkit.core.ir.operation import Op, OpInterface
from irkit.core.ir.region import Region
from irkit.core.ir.value import Value
from irkit.core.ir.walk import ops_in


class EffectKind(enum.Enum):
    READ = enum.auto()
    WRITE = enum.auto()
    ALLOCATE = enum.auto()
    FREE = enum.auto()


@attrs.frozen
class Effect:
    """An effect on the memory that `value` points into, or on any memory if it is None."""

    kind: EffectKind
    value: Value | None = None


class NoEffects(OpInterface):
    """Touches no memory and always returns. It can be removed if unused, and merged with its equal.

    It may still be undefined for some operands, as a division is.
    """


class Speculatable(OpInterface):
    """Running the op where the program would not have run it cannot be undefined."""

    def is_speculatable(self) -> bool:
        return True


class Pure(NoEffects, Speculatable):
    """Has no effects, and may be speculated."""


class Convergent(OpInterface):
    """Acts together with other threads, so the conditions under which it runs must not change."""


class MemoryEffects(OpInterface):
    """Has the listed effects and no others. An op that orders memory is one that says nothing."""

    @abstractmethod
    def effects(self) -> Sequence[Effect] | None:
        """The effects, or None if this op may do anything."""


class RecursiveEffects(OpInterface):
    """Has the effects of the ops in its regions, and none of its own."""

    def always_terminates(self) -> bool:
        """Whether the op ends if the ops inside it do."""
        return True


def own_effects(op: Op) -> Sequence[Effect] | None:
    """The effects of `op` apart from those of ops inside it; None if it may do anything."""
    interfaces = op.interfaces
    if Convergent in interfaces:
        return None
    if NoEffects in interfaces:
        return ()
    if MemoryEffects in interfaces and (listing := MemoryEffects.of(op)):
        return listing.effects()
    holder = RecursiveEffects.of(op) if RecursiveEffects in interfaces else None
    if holder and holder.always_terminates() and not any(map(_has_back_edge, op._regions)):
        return ()
    return None


def _has_back_edge(region: Region) -> bool:
    """Every cycle has an edge to a block that is not later in the list."""
    if region._first is region._last:
        return False
    seen = set()
    for block in region.blocks:
        seen.add(block)
        if not seen.isdisjoint(block.successors):
            return True
    return False


def is_speculatable(op: Op) -> bool:
    speculatable = Speculatable.of(op)
    return bool(speculatable and speculatable.is_speculatable() and Convergent not in op.interfaces)


class Removability:
    """Tells if an op can be erased once its results are unused.

    It remembers which inner op keeps each outer one alive, so that deep nests take linear time.
    """

    def __init__(self) -> None:
        self._kept_by: dict[Op, Op] = {}

    def __call__(self, op: Op) -> bool:
        interfaces = op.interfaces
        if Terminator in interfaces or not _is_harmless(op):
            return False
        return RecursiveEffects not in interfaces or self._is_harmless_inside(op)

    def _is_harmless_inside(self, root: Op) -> bool:
        pending = [root]
        while pending:
            op = pending.pop()
            keeper = self._kept_by.get(op)
            if keeper is None or keeper.erased:
                keeper = None if _is_harmless(op) else op
            if keeper is not None:
                while op is not root:
                    op = op.parent_op or root
                    self._kept_by[op] = keeper
                return False
            if RecursiveEffects in op.interfaces:
                pending += ops_in(op._regions)
        return True


def _is_harmless(op: Op) -> bool:
    effects = own_effects(op)
    if not effects:
        return effects is not None
    return all(
        effect.kind is EffectKind.READ
        or (effect.kind is EffectKind.ALLOCATE and effect.value in op._results)
        for effect in effects
    )
