"""`check_each`: every pass must refine what each function does on a set of inputs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import attrs

from irkit.core.checking.culprit import find_culprit
from irkit.core.checking.outcome import Outcome, difference, shown
from irkit.core.checking.sampling import Sampler
from irkit.core.checking.trial import Trial, call_type
from irkit.core.errors import IRError
from irkit.core.interfaces.calls import FunctionLike
from irkit.core.interfaces.symbols import Symbol, symbol_references
from irkit.core.interpret.interpreter import OutOfSteps
from irkit.core.interpret.values import CannotEvaluate, UndefinedBehavior
from irkit.core.ir.changes import THREAD
from irkit.core.ir.operation import Op
from irkit.core.ir.symbol_index import symbol_name
from irkit.core.pipeline.instrumentation import Instrumentation
from irkit.core.pipeline.passes import Pass, outermost
from irkit.core.pipeline.pipeline import Pipeline

# A pass may lengthen a run, as a lowering does, but not by more than this.
_STEP_GROWTH = 200


class RefinementError(IRError):
    """A pass changed what a function does."""


@attrs.define
class _Baseline:
    trial: Trial
    # By seed: only inputs for which the function is defined, and ends.
    outcomes: dict[int, Outcome]


class RefinementChecker(Instrumentation):
    """Runs each function on `inputs` inputs, for at most `max_steps` ops each.

    After a run, `skipped` has the reason for each function that some pass was not checked on.
    """

    def __init__(self, inputs: int = 64, max_steps: int = 5_000, seed: int = 0) -> None:
        self.skipped: dict[str, str] = {}
        self._seeds = range(seed * inputs, (seed + 1) * inputs)
        self._max_steps = max_steps
        self._baselines: dict[str, _Baseline] = {}
        self._snapshots: list[Op] = []
        self._checked_revision = -1
        self._is_replaying = False

    def before_run(self, pipeline: Pipeline, root: Op) -> None:
        self.skipped.clear()
        self._baselines.clear()
        self._snapshots.clear()

    def before_pass(self, running: Pass, op: Op) -> None:
        if self._is_replaying:
            return
        self._snapshots.append(op.clone())
        for name, function in _checkable_functions(op):
            if name not in self._baselines:
                trial = Trial(Sampler(function.clone()), call_type(function))
                self._record(name, function, trial, list(self._seeds))

    def _record(self, name: str, function: Op, trial: Trial, seeds: list[int]) -> None:
        outcomes = {}
        reason = ""
        for seed in seeds if trial.type.inputs else seeds[:1]:
            try:
                outcomes[seed] = trial.baseline(function, seed, self._max_steps)
            except (UndefinedBehavior, OutOfSteps) as error:
                reason = reason or f"no input was defined and ended: {error.diagnostics[0].message}"
            except CannotEvaluate as error:
                reason = error.diagnostics[0].message
        if reason and not outcomes:
            self.skipped.setdefault(name, reason)
        self._baselines[name] = _Baseline(trial, outcomes)

    def after_pass(self, running: Pass, op: Op, changed: bool) -> None:
        if self._is_replaying:
            return
        snapshot = self._snapshots.pop()
        state = THREAD.state
        if not changed or state.revision == self._checked_revision:
            return
        functions = dict(_checkable_functions(op))
        for name, _ in _functions(op):
            if name not in functions:
                self._baselines.pop(name, None)
        for name, function in functions.items():
            self._check(name, function, running, op, snapshot)
        self._checked_revision = state.revision

    def _check(self, name: str, function: Op, running: Pass, op: Op, snapshot: Op) -> None:
        baseline = self._baselines.get(name)
        if baseline is None:
            return
        if _is_private(function) and call_type(function) is not baseline.trial.type:
            del self._baselines[name]
            return
        for seed in list(baseline.outcomes):
            try:
                problem = _problem(function, baseline, seed)
            except CannotEvaluate as error:
                reason = f"after '{running.name}', {error.diagnostics[0].message}"
                self.skipped.setdefault(name, reason)
                del self._baselines[name]
                return
            if problem:
                call = f"@{name}({baseline.trial.describe_input(seed)})"
                message = f"the pass '{running.name}' changed what {call} does: {problem}"
                violation = RefinementError(message, function.location)
                self._name_pattern(violation, running, op, snapshot, name, seed)
                raise violation

    def _name_pattern(
        self, error: IRError, running: Pass, op: Op, snapshot: Op, name: str, seed: int
    ) -> None:
        root = [op, *op.ancestors()][-1]

        def restore() -> Op:
            restored = snapshot.clone()
            if op is not root:
                mapping: dict[Any, Any] = {}
                root.clone(mapping)
                assert op.parent is not None
                stale = mapping[op.parent].ops[op.parent.ops.index(op)]
                restored.move_before(stale)
                stale.detach()
            return restored

        def is_broken(candidate: Op) -> bool:
            function = dict(_functions(candidate)).get(name)
            try:
                return bool(function and _problem(function, self._baselines[name], seed))
            except CannotEvaluate:
                return False

        self._is_replaying = True
        try:
            culprit = find_culprit(running, restore, is_broken)
        finally:
            self._is_replaying = False
        if culprit:
            words = f"the pattern '{culprit.pattern}' did it, at this '{culprit.op_name}'"
            error.note(words, culprit.location)


def _problem(function: Op, baseline: _Baseline, seed: int) -> str | None:
    before = baseline.outcomes[seed]
    was = f"the result was {shown(before.seen['the result'])}"
    try:
        after = baseline.trial.run(function, seed, (before.steps + 50) * _STEP_GROWTH)
    except OutOfSteps:
        return f"{was}, and now it does not end"
    except UndefinedBehavior as error:
        return f"{was}, and is now undefined: {error.diagnostics[0].message}"
    return difference(before, after)


def _functions(op: Op) -> Iterator[tuple[str, Op]]:
    """The functions with a body in `op`, each by its name and those of any inner modules."""
    for found in outermost(op, lambda each: FunctionLike in each.interfaces):
        if not found.regions[0].is_empty:
            holders = list(found.ancestors())[-2::-1]
            yield "::".join(symbol_name(each) or "?" for each in [*holders, found]), found


def _is_private(function: Op) -> bool:
    symbol = Symbol.of(function)
    return symbol is not None and symbol.visibility() != "public"


def _checkable_functions(op: Op) -> list[tuple[str, Op]]:
    """A pass that sees all calls of a private function may fit it to them, so they stand for it."""
    functions = list(_functions(op))
    if FunctionLike in op.interfaces or not any(_is_private(each) for _, each in functions):
        return functions
    references = [reference for each in op.walk() for reference in symbol_references(each)]
    called = {(reference.root, *reference.nested)[-1] for reference in references}
    return [
        (name, function)
        for name, function in functions
        if not (_is_private(function) and symbol_name(function) in called)
    ]
