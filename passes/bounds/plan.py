"""What the unchecked copy of a site can do without, and what its guard must test for that."""

from collections.abc import Iterable

from irkit.core import Op
from irkit.dialects import cube
from irkit.passes.bounds.facts import Context, Fact, Outcome
from irkit.passes.bounds.guesses import Guesses, Idle
from irkit.passes.bounds.polynomial import Polynomial
from irkit.passes.bounds.prover import GuardedProver, Prover, Requirements, all_of, first_of
from irkit.passes.bounds.site import Site
from irkit.passes.bounds.survey import Survey
from irkit.passes.bounds.unguarded import settle

# A guard longer than this would cost more than it saves.
_MOST_REQUIREMENTS = 64


class Plan:
    def __init__(self, site: Site, survey: Survey, prover: Prover) -> None:
        self.requirements: list[Polynomial] = []
        self._outcomes: list[Outcome] = []
        self._idle_ops: list[Idle] = []
        self._checks: list[Op] = []
        self._survey = survey
        guesses = Guesses(site, survey, prover)
        # What is tested for the whole cube bounds an index less tightly than the cube itself.
        guessed = {outcome.comparison for outcome in guesses.outcomes}
        self._guess(guesses, GuardedProver(prover, site, guessed))
        settled = {outcome.comparison for outcome in self._outcomes}
        self._cover_checks(site, GuardedProver(prover, site, settled))
        self._drop_implied_requirements(prover)

    def apply(self) -> None:
        for check in self._checks:
            check.erase()
        for outcome in self._outcomes:
            settle(outcome)
        for op, position, _ in self._idle_ops:
            op.results[0].replace_uses(op.operands[position])

    def _require(self, proof: Requirements | None) -> bool:
        if proof is None or len(self.requirements) + len(proof) > _MOST_REQUIREMENTS:
            return False
        self.requirements += [new for new in dict.fromkeys(proof) if new not in self.requirements]
        return True

    def _drop_implied_requirements(self, prover: Prover) -> None:
        # The costliest to test go first.
        for tested in sorted(self.requirements, key=lambda each: each.low):
            others = [other for other in self.requirements if other is not tested]
            if prover.holds(tested, Context(tuple(map(Fact, others)))):
                self.requirements = others

    def _guess(self, guesses: Guesses, prover: Prover) -> None:
        for outcome in guesses.outcomes:
            comparison = self._survey.numbers.comparison(outcome)
            context = self._survey.contexts[outcome.comparison]
            proofs = comparison.proofs() if comparison else []
            if self._require(first_of(_prove_all(each, context, prover) for each in proofs)):
                self._outcomes.append(outcome)
        for idle in guesses.idle_ops:
            if self._require(_prove_all(idle.slacks, self._survey.contexts[idle.op], prover)):
                self._idle_ops.append(idle)

    def _cover_checks(self, site: Site, prover: Prover) -> None:
        excluded = {Outcome(comparison, not truth) for comparison, truth in self._outcomes}
        for op in site.inside:
            context = self._survey.contexts.get(op)
            if not isinstance(op, cube.CheckIndex) or context is None:
                continue
            # A check in a branch that the copy never takes must not burden the guard.
            if any(fact.origin in excluded for fact in context.conditions):
                continue
            if self._require(_prove_all(self._survey.index_slacks(op), context, prover)):
                self._checks.append(op)


def _prove_all(
    slacks: Iterable[Polynomial], context: Context, prover: Prover
) -> Requirements | None:
    return all_of(prover.prove(slack, context) for slack in slacks)
