"""Guesses what comes out one way in nearly all cubes.

A wrong guess costs speed alone: the guard tests it, and would seldom pass. The guess is that
whatever keeps an index inside its array (a condition, a clamp, a wrap) acts only at the edges.
"""

import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from irkit.core import Op, Value, constant_value
from irkit.dialects import arith, cube
from irkit.passes.bounds.comparisons import choice_of, outcomes_of
from irkit.passes.bounds.facts import Fact, Outcome
from irkit.passes.bounds.polynomial import Atom, Polynomial, Varies
from irkit.passes.bounds.prover import Prover
from irkit.passes.bounds.site import Site
from irkit.passes.bounds.survey import Survey
from irkit.passes.bounds.unguarded import clamp_slacks

# The side of `i >= 1` that reads `x[i - 1]` counts for more than the side that reads `x[i]`.
_KEEPS_BELOW_SIZE, _KEEPS_ABOVE_ZERO, _NEARLY_SURE = 1, 2, 3
_DEEPEST_SOURCE = 4
# A remainder wraps only at the edges if its dividend is never further than this past its divisor.
_WIDEST_HALO = 1024


class Idle(NamedTuple):
    """An op that gives its operand at `position`, if none of `slacks` is negative."""

    op: Op
    position: int
    slacks: tuple[Polynomial, ...]


class Guesses:
    def __init__(self, site: Site, survey: Survey, prover: Prover) -> None:
        self._site = site
        self._survey = survey
        self._prover = prover
        self._numbers = survey.numbers
        self._atoms = survey.numbers.atoms
        self._ops = [op for op in site.inside if op in survey.contexts]
        self._indices = [(op, self._numbers[each]) for op in self._ops for each in _indices(op)]
        sources = (atom for _, index in self._indices for atom in self._sources(index))
        self._index_sources = list(dict.fromkeys(sources))

    @functools.cached_property
    def outcomes(self) -> list[Outcome]:
        weights: dict[Outcome, int] = {}
        for outcome, weight in self._evidence():
            if outcome.comparison in self._site.inside and outcome.comparison.is_used:
                weights[outcome] = max(weight, weights.get(outcome, 0))
        return [
            outcome
            for outcome, weight in weights.items()
            if weight > weights.get(Outcome(outcome.comparison, not outcome.truth), 0)
        ]

    @functools.cached_property
    def idle_ops(self) -> list[Idle]:
        guesses = (self._as_idle(atom) for atom in self._index_sources if self._changes([atom]))
        return [guess for guess in guesses if guess and guess.op in self._site.inside]

    def _as_idle(self, atom: Atom) -> Idle | None:
        value = self._atoms[atom].source
        op = value.op if isinstance(value, Value) else None
        if not isinstance(op, arith.MinSI | arith.MaxSI | arith.RemSI | arith.RemUI):
            return None
        lhs, rhs = map(self._numbers.__getitem__, op.operands)
        if isinstance(op, arith.MinSI | arith.MaxSI):
            position = int(Varies.unit in rhs.varies)
            is_clamp = (Varies.unit in lhs.varies) != (Varies.unit in rhs.varies)
            slack = clamp_slacks(op, self._survey)[position]
            return Idle(op, position, (slack,)) if is_clamp else None
        is_wrap = self._prover.holds(rhs + _WIDEST_HALO - lhs, self._survey.contexts[op])
        return Idle(op, 0, (lhs, rhs - 1 - lhs)) if is_wrap else None

    def _sources(self, index: Polynomial) -> list[Atom]:
        """The atoms of `index` that differ between units, and those that they come from."""
        found: dict[Atom, None] = {}
        level = [index]
        for _ in range(_DEEPEST_SOURCE):
            new = [a for each in level for a in each.atoms if Varies.unit in a.varies]
            new = [atom for atom in new if atom not in found]
            found.update(dict.fromkeys(new))
            level = [fact.slack for atom in new for fact in self._atoms[atom].bounds]
            level += [case.value for atom in new for case in self._atoms[atom].cases]
        return list(found)

    def _changes(self, atoms: list[Atom]) -> bool:
        """Whether a test of `atoms` could pass for some runs of the guard and fail for others."""
        if any(Varies.data in a.varies and not self._site.can_compute(a) for a in atoms):
            return False
        return any(self._site.frequency & atom.varies for atom in atoms)

    def _evidence(self) -> Iterator[tuple[Outcome, int]]:
        for op in self._ops:
            if isinstance(op, cube.Check):
                yield from ((outcome, _NEARLY_SURE) for outcome in outcomes_of(op.condition, True))
        for op, index in self._indices:
            conditions = self._survey.contexts[op].conditions
            yield from self._protections(conditions, index)
            for outcome in (fact.origin for fact in conditions if fact.origin):
                test = self._numbers.comparison(outcome)
                # This is a bounds check, written as a condition.
                if test and test.is_unsigned and (test.lhs, test.relation) == (index, "lt"):
                    yield outcome, _NEARLY_SURE
        wraps = [idle.op for idle in self.idle_ops]
        for atom in self._index_sources:
            value = self._atoms[atom].source
            choice = choice_of(value) if isinstance(value, Value) else None
            if choice and isinstance(choice[2].op, arith.RemSI):
                # A remainder that rounds down adds the divisor when a sign is negative.
                if choice[2].op in wraps:
                    yield from ((Outcome(op, False), _NEARLY_SURE) for op in _sign_tests(choice[0]))
            elif choice:
                for case in self._atoms[atom].cases:
                    yield from self._protections(case.facts, case.value)

    def _protections(
        self, facts: Iterable[Fact], index: Polynomial
    ) -> Iterator[tuple[Outcome, int]]:
        """The conditions that seem to be there for `index`."""
        sources = self._sources(index)
        may_be_negative = any(f < 0 for f in self._atoms.unwrapped(index).terms.values())
        for fact in facts:
            slack = self._atoms.unwrapped(fact.slack)
            slopes = {
                atom: factor
                for monomial, factor in slack.terms.items()
                for atom in monomial
                if Varies.unit in atom.varies
            }
            if not fact.origin or slopes.keys().isdisjoint(sources):
                continue
            if not self._changes(slack.atoms):
                continue
            if max(slopes.values()) < 0:
                yield fact.origin, _KEEPS_BELOW_SIZE
            elif min(slopes.values()) > 0 and may_be_negative:
                yield fact.origin, _KEEPS_ABOVE_ZERO


def _indices(access: Op) -> Iterator[Value]:
    """Those of the addresses and rows that `access` uses, which may be computed well before it."""
    for operand in access.operands:
        if isinstance(operand.op, cube.Address | cube.Row):
            yield from operand.op.operands[1:]


def _sign_tests(condition: Value) -> Iterator[Op]:
    for op, _ in outcomes_of(condition, True):
        assert isinstance(op, arith.CmpI)
        if op.predicate is arith.IntPredicate.slt and constant_value(op.rhs) == 0:
            yield op
