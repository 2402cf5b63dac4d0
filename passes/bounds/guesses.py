"""Guesses which conditions come out one way in nearly all cubes.

A wrong guess costs speed alone: the guard tests it, and would seldom pass. The guess is that a
condition which keeps an index inside its array fails only at the edges.
"""

import functools
from collections.abc import Iterator

from irkit.core import Op, Value
from irkit.dialects import arith, cube
from irkit.passes.bounds.comparisons import outcomes_of
from irkit.passes.bounds.facts import Outcome
from irkit.passes.bounds.numbers import is_number
from irkit.passes.bounds.polynomial import Atom, Polynomial, Varies
from irkit.passes.bounds.site import Site
from irkit.passes.bounds.survey import Survey

# The side of `i >= 1` that reads `x[i - 1]` counts for more than the side that reads `x[i]`.
_KEEPS_BELOW_SIZE, _KEEPS_ABOVE_ZERO, _AVOIDS_FAULT = 1, 2, 3
_DEEPEST_CLAMP = 4


class Guesses:
    def __init__(self, site: Site, survey: Survey) -> None:
        self._site = site
        self._survey = survey
        self._atoms = survey.numbers.atoms
        self._ops = [op for op in site.inside if op in survey.contexts]

    @functools.cached_property
    def outcomes(self) -> list[Outcome]:
        weights: dict[Outcome, int] = {}
        for op in self._ops:
            for outcome, weight in self._evidence(op):
                if outcome.comparison in self._site.inside:
                    weights[outcome] = max(weight, weights.get(outcome, 0))
        return [
            outcome
            for outcome, weight in weights.items()
            if weight > weights.get(Outcome(outcome.comparison, not outcome.truth), 0)
            and outcome.comparison.is_used
        ]

    def idle_clamps(self) -> dict[arith.MinSI | arith.MaxSI, int]:
        """Those that limit an index, each with the position of the operand that it mostly gives."""
        clamps = {}
        for op in self._ops:
            for index in _indices(op):
                for clamp in self._clamps_in(self._survey.numbers[index]):
                    moving = list(map(self._follows_units, clamp.operands))
                    if moving.count(True) == 1 and self._changes(
                        self._survey.numbers[clamp.result]
                    ):
                        clamps[clamp] = moving.index(True)
        return clamps

    def _follows_units(self, value: Value) -> bool:
        return Varies.unit in self._survey.numbers[value].varies

    def _clamps_in(self, index: Polynomial) -> Iterator[arith.MinSI | arith.MaxSI]:
        level = [index]
        for _ in range(_DEEPEST_CLAMP):
            atoms = {atom: None for each in level for atom in self._atoms.unwrapped(each).atoms}
            level = []
            for atom in atoms:
                source = self._atoms[atom].source
                op = source.op if isinstance(source, Value) else None
                if isinstance(op, arith.MinSI | arith.MaxSI) and op in self._site.inside:
                    yield op
                    level += (case.value for case in self._atoms[atom].cases)

    def _changes(self, slack: Polynomial) -> bool:
        """Whether a test of `slack` could pass for some runs of the guard and fail for others."""
        unknown = [atom for atom in slack.atoms if not self._site.can_compute(atom)]
        needs_data = any(Varies.data in atom.varies for atom in unknown)
        return bool(self._site.frequency & slack.varies) and not needs_data

    def _evidence(self, op: Op) -> Iterator[tuple[Outcome, int]]:
        if isinstance(op, cube.Check):
            yield from ((outcome, _AVOIDS_FAULT) for outcome in outcomes_of(op.condition, True))
        for value in _indices(op):
            index = self._atoms.unwrapped(self._survey.numbers[value])
            for fact in self._survey.contexts[op].conditions:
                slack = self._atoms.unwrapped(fact.slack)
                if fact.origin and self._changes(slack) and (weight := _protection(slack, index)):
                    yield fact.origin, weight


def _indices(op: Op) -> list[Value]:
    is_access = isinstance(op, cube.Address | cube.Row)
    return [value for value in op.operands if is_number(value)] if is_access else []


def _protection(slack: Polynomial, index: Polynomial) -> int:
    """How much it suggests that a condition, which says `slack` >= 0, is there for `index`."""
    slopes: dict[Atom, int] = {
        atom: factor
        for monomial, factor in slack.terms.items()
        for atom in monomial
        if Varies.unit in atom.varies
    }
    if slopes.keys().isdisjoint(index.atoms):
        return 0
    if all(factor < 0 for factor in slopes.values()):
        return _KEEPS_BELOW_SIZE
    may_be_negative = any(factor < 0 for factor in index.terms.values())
    return _KEEPS_ABOVE_ZERO if may_be_negative and min(slopes.values()) > 0 else 0
