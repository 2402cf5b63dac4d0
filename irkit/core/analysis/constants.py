"""Conditional constant propagation."""

import struct
from collections.abc import Hashable, Sequence
from typing import Any

import attrs

from irkit.core.analysis.dataflow import Dataflow
from irkit.core.interfaces.evaluation import ConstantLike
from irkit.core.interfaces.memory import Choice
from irkit.core.interpret.evaluate import meaning_of, normalize
from irkit.core.interpret.values import UNKNOWN, CannotEvaluate, UndefinedBehavior
from irkit.core.ir.operation import Op
from irkit.core.ir.value import Value
from irkit.core.rewrite.folding import Folder, is_foldable


def _identity(value: Any) -> Hashable:
    """`==` takes 0.0 for -0.0, and no NaN for itself."""
    if isinstance(value, float | complex):
        return struct.pack("dd", value.real, value.imag)
    return tuple(map(_identity, value)) if isinstance(value, tuple) else value


@attrs.frozen
class KnownConstant:
    """A value as `evaluate` gives it, and an op that computes it."""

    value: Any = attrs.field(eq=_identity)
    origin: Op = attrs.field(eq=False)


class Constants(Dataflow[KnownConstant | None]):
    """The values that are the same whenever they are computed. `constant(value)` gives them."""

    def __init__(self, root: Op) -> None:
        self._folder = Folder(root)
        super().__init__(root)

    def constant(self, value: Value) -> Any:
        known = self.facts.get(value)
        return None if known is None else known.value

    def unknown(self, value: Value) -> None:
        return None

    def join(
        self, first: KnownConstant | None, second: KnownConstant | None
    ) -> KnownConstant | None:
        return first if first == second else None

    def transfer(
        self, op: Op, operands: Sequence[KnownConstant | None]
    ) -> Sequence[KnownConstant] | None:
        if None in operands:
            return self._chosen(op, operands) if Choice in op.interfaces else None
        if not (ConstantLike in op.interfaces or is_foldable(type(op))):
            return None
        results = self._folder.evaluate(op, list(map(self.constant, op.operands)))
        return results and [KnownConstant(result, op) for result in results]

    def _chosen(
        self, op: Op, operands: Sequence[KnownConstant | None]
    ) -> list[KnownConstant] | None:
        """A select does not look at the operand that it passes over."""
        try:
            value = meaning_of(op)(*[known.value if known else UNKNOWN for known in operands])
        except (CannotEvaluate, UndefinedBehavior):
            return None
        return (
            None if value is UNKNOWN else [KnownConstant(normalize(value, op.results[0].type), op)]
        )
