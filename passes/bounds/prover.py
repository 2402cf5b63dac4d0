"""Proves that polynomials are not negative.

The atom of highest rank is eliminated by one of its bounds, until the ranges of the rest decide
(Blume and Eigenmann, "Symbolic range propagation", 1995). Atoms that a guard can compute are not
eliminated: what remains is required of the guard. A search is cut off at a fixed depth and length.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import Protocol, TypeAlias

from irkit.core import Op
from irkit.passes.bounds.atoms import Atoms
from irkit.passes.bounds.facts import Case, Context, Fact
from irkit.passes.bounds.polynomial import Atom, Polynomial

# What must not be negative for a proof to hold. It is empty if the proof needs no guard.
Requirements: TypeAlias = tuple[Polynomial, ...]

_MOST_STEPS = 300
_DEEPEST = 24


class Guard(Protocol):
    """What a proof may leave to be tested at run time."""

    def can_compute(self, atom: Atom) -> bool: ...

    def encloses(self, loop: Op) -> bool: ...


def all_of(proofs: Iterable[Requirements | None]) -> Requirements | None:
    together: Requirements = ()
    for proof in proofs:
        if proof is None:
            return None
        together += proof
    return together


def first_of(proofs: Iterable[Requirements | None]) -> Requirements | None:
    return next((proof for proof in proofs if proof is not None), None)


class Prover:
    """Proves with no help from a guard."""

    def __init__(self, atoms: Atoms) -> None:
        self.atoms = atoms
        self._results: dict[tuple[Polynomial, Context], Requirements | None] = {}
        self._steps = self._depth = 0

    def holds(self, goal: Polynomial, context: Context) -> bool:
        return self.prove(goal, context) == ()

    def prove(self, goal: Polynomial, context: Context) -> Requirements | None:
        if goal.low >= 0:
            return ()
        if self._depth == 0:
            self._steps = 0
        goal = _reduced(goal)
        key = goal, context
        if key in self._results or self._steps >= _MOST_STEPS or self._depth >= _DEEPEST:
            return self._results.get(key)
        self._steps += 1
        self._depth += 1
        # A proof that comes back to its own goal fails there.
        self._results[key] = None
        proof = self._results[key] = self._search(goal, context) if goal.high >= 0 else None
        self._depth -= 1
        if proof is None and self._steps >= _MOST_STEPS:
            del self._results[key]
        return proof

    def _search(self, goal: Polynomial, context: Context) -> Requirements | None:
        if self._is_stated(goal, context):
            return ()
        return first_of(self._eliminations(goal, goal.atoms[-1], context))

    def _is_stated(self, goal: Polynomial, context: Context) -> bool:
        monomial = max(goal.terms, key=lambda term: [atom.rank for atom in reversed(term)])
        for fact in (*context.conditions, *context.remarks):
            leans_alike = fact.slack.terms.get(monomial, 0) * goal.terms[monomial] > 0
            if leans_alike and (goal - fact.slack).low >= 0 and self._admit(fact, context) == ():
                return True
        return False

    def _leads(self, atom: Atom, fact: Fact) -> bool:
        """Whether eliminating `atom` by `fact` brings in only atoms that rank lower."""
        return fact.slack.atoms[-1:] == [atom]

    def _may_use_limits(self, atom: Atom) -> bool:
        return True

    def _may_be_positive(self, factor: Polynomial, context: Context) -> bool:
        return True

    def _admit(self, fact: Fact, context: Context) -> Requirements | None:
        where = fact.induction.context if fact.induction else context
        return all_of(self.prove(proviso, where) for proviso in fact.provisos)

    def _eliminations(
        self, goal: Polynomial, atom: Atom, context: Context
    ) -> Iterator[Requirements | None]:
        definition = self.atoms[atom]
        facts = [fact for fact in context.conditions if self._leads(atom, fact)]
        for fact in (*facts, *definition.bounds):
            yield self._by_fact(goal, atom, fact, context)
        if definition.cases:
            yield all_of(self._in_case(goal, atom, case, context) for case in definition.cases)
        itself = Polynomial.of(atom)
        if atom.low == 0 or self._may_use_limits(atom):
            yield self._by_fact(goal, atom, Fact(itself - atom.low), context)
        if self._may_use_limits(atom):
            yield self._by_fact(goal, atom, Fact(atom.high - itself), context)
        # Under `u < step`, the sum `u + step` is bounded best by eliminating `u` first.
        for fact in facts:
            if fact.origin is not None:
                for other in fact.slack.atoms[:-1]:
                    yield self._by_fact(goal, other, fact, context)

    def _by_fact(
        self, goal: Polynomial, atom: Atom, fact: Fact, context: Context
    ) -> Requirements | None:
        """Subtracts the multiple of `fact` that cancels `atom`."""
        slope, fact_slope = goal.slope(atom), fact.slack.slope(atom)
        if slope is None or fact_slope is None or not fact_slope.terms:
            return None
        sign = 1 if next(iter(fact_slope.terms.values())) > 0 else -1
        scale, multiple = fact_slope * sign, slope * sign
        if multiple.high <= 0 or not self._may_be_positive(multiple, context):
            return None

        def steps() -> Iterator[Requirements | None]:
            yield self.prove(scale - 1, context)
            yield self.prove(multiple, context)
            # A whole number is not negative if `scale` times it is above -`scale`.
            yield self.prove((goal + 1) * scale - 1 - fact.slack * multiple, context)
            yield self._admit(fact, context)

        return all_of(steps())

    def _in_case(
        self, goal: Polynomial, atom: Atom, case: Case, context: Context
    ) -> Requirements | None:
        if any(not fact.provisos and self._refutes(fact.slack, context) for fact in case.facts):
            return ()
        return self.prove(goal.substitute(atom, case.value), context.assuming(case.facts))

    def _refutes(self, slack: Polynomial, context: Context) -> bool:
        return self.holds(-1 - slack, context)


class GuardedProver(Prover):
    """Proves what it can with no guard, and else finds what `guard` should test."""

    def __init__(self, unguarded: Prover, guard: Guard, ignored: Collection[Op] = ()) -> None:
        """Facts from the comparisons in `ignored` are used only where they need no guard."""
        super().__init__(unguarded.atoms)
        self._unguarded = unguarded
        self._guard = guard
        self._ignored = ignored

    def _search(self, goal: Polynomial, context: Context) -> Requirements | None:
        if self._unguarded.holds(goal, context):
            return ()
        if atoms := self._unknown_atoms(goal):
            return first_of(self._eliminations(goal, atoms[-1], context))
        return None if self._refutes(goal, context) else (goal,)

    def _unknown_atoms(self, polynomial: Polynomial) -> list[Atom]:
        return [atom for atom in polynomial.atoms if not self._guard.can_compute(atom)]

    def _leads(self, atom: Atom, fact: Fact) -> bool:
        is_ignored = fact.origin is not None and fact.origin.comparison in self._ignored
        return not is_ignored and self._unknown_atoms(fact.slack)[-1:] == [atom]

    def _may_use_limits(self, atom: Atom) -> bool:
        return not self.atoms[atom].is_loose

    def _may_be_positive(self, factor: Polynomial, context: Context) -> bool:
        """A guard may ask that a number be positive, but never the opposite as well."""
        return max(factor.terms.values()) > 0 or self._unguarded.holds(factor, context)

    def _admit(self, fact: Fact, context: Context) -> Requirements | None:
        # A guard inside a loop says nothing of the trips before.
        if fact.induction and not self._guard.encloses(fact.induction.loop):
            is_proved = all(self._unguarded.holds(p, fact.induction.context) for p in fact.provisos)
            return () if is_proved else None
        return super()._admit(fact, context)

    def _refutes(self, slack: Polynomial, context: Context) -> bool:
        return self._unguarded.holds(-1 - slack, context)


def _reduced(goal: Polynomial) -> Polynomial:
    factor = goal.common_factor
    return goal.floor_divided(factor) if factor > 1 else goal
