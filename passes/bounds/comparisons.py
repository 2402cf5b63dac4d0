"""Comparisons of polynomials: what follows from one, and what would prove it."""

from collections.abc import Iterator
from typing import NamedTuple, Self

from irkit.core import Op, Value, constant_value
from irkit.dialects import arith, scf
from irkit.dialects.arith import IntPredicate
from irkit.passes.bounds.facts import Fact, Outcome
from irkit.passes.bounds.polynomial import Polynomial, Varies

_OPPOSITES = {"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}
_MOST_CLAUSES = 32


class Comparison(NamedTuple):
    """`lhs` against `rhs`, both read as signed. `relation` is "eq", "ne", "lt" or "le"."""

    lhs: Polynomial
    relation: str
    rhs: Polynomial
    is_unsigned: bool

    @classmethod
    def of(cls, predicate: IntPredicate, lhs: Polynomial, rhs: Polynomial, truth: bool) -> Self:
        relation = predicate.name[-2:] if truth else _OPPOSITES[predicate.name[-2:]]
        is_unsigned = predicate >= IntPredicate.ult
        if relation in ("gt", "ge"):
            return cls(rhs, relation.replace("g", "l"), lhs, is_unsigned)
        return cls(lhs, relation, rhs, is_unsigned)

    @property
    def _slack(self) -> Polynomial:
        return self.rhs - self.lhs - (self.relation == "lt")

    def consequences(self, origin: Outcome | None) -> list[Fact]:
        slack = self._slack
        if self.relation == "eq":
            return [Fact(side, (), origin) for side in (slack, -slack)]
        if self.relation == "ne":
            return [Fact(side - 1, (side,), origin) for side in (slack, -slack)]
        if self.is_unsigned:
            return [Fact(side, (self.rhs,), origin) for side in (slack, self.lhs)]
        return [Fact(slack, (), origin)]

    def proofs(self) -> list[list[Polynomial]]:
        """It holds if no member of one of these lists is negative. The likelier comes first."""
        slack = self._slack
        if self.relation == "eq":
            return [[slack, -slack]]
        if self.relation == "ne":
            return [[side - 1] for side in sorted((slack, -slack), key=_unlikeliness)]
        return [[self.lhs, slack] if self.is_unsigned else [slack]]


def _unlikeliness(slack: Polynomial) -> bool:
    """Positions are mostly below what they are compared with, and other numbers above it."""
    atoms = slack.atoms
    if not atoms:
        return False
    grows = slack.terms.get((atoms[-1],), 1) > 0
    return grows == (Varies.unit in atoms[-1].varies and Varies.data not in atoms[-1].varies)


def choice_of(value: Value) -> tuple[Value, Value, Value] | None:
    """The condition and the two candidates, if `value` is one of them."""
    op = value.op
    if isinstance(op, arith.Select):
        return op.condition, op.true_value, op.false_value
    if isinstance(op, scf.If):
        first, second = (held.entry.terminator.operands[value.index] for held in op.regions)
        return op.condition, first, second
    return None


def outcomes_of(condition: Value, truth: bool) -> Iterator[Outcome]:
    """The comparisons whose results follow from that of `condition`."""
    pending = [(condition, truth)]
    for _ in range(_MOST_CLAUSES):
        if not pending:
            return
        condition, truth = pending.pop()
        if isinstance(condition.op, arith.CmpI):
            yield Outcome(condition.op, truth)
        else:
            pending += _clauses(condition, truth)


def _clauses(condition: Value, truth: bool) -> list[tuple[Value, bool]]:
    op: Op | None = condition.op
    if op and isinstance(op, arith.AndI if truth else arith.OrI):
        return [(operand, truth) for operand in op.operands]
    if isinstance(op, arith.XOrI) and _is_always(op.rhs, True):
        return [(op.lhs, not truth)]
    if choice := choice_of(condition):
        chooser, if_true, if_false = choice
        if _is_always(if_false, not truth):
            return [(chooser, True), (if_true, truth)]
        if _is_always(if_true, not truth):
            return [(chooser, False), (if_false, truth)]
    return []


def _is_always(condition: Value, truth: bool) -> bool:
    number = constant_value(condition)
    return isinstance(number, int) and bool(number) == truth
