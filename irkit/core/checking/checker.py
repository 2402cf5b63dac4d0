"""`check_each`: every pass must refine what each function does on a set of inputs."""

from __future__ import annotations

from typing import Any

import attrs

from irkit.core.checking.culprit import find_culprit
from irkit.core.checking.functions import checkable_functions, is_private, named_functions
from irkit.core.checking.outcome import END, RESULT, Outcome, difference, shown
from irkit.core.checking.sampling import Sampler
from irkit.core.checking.trial import Trial, call_type
from irkit.core.errors import IRError
from irkit.core.interfaces.symbols import lookup_symbol
from irkit.core.interpret.interpreter import OutOfSteps
from irkit.core.interpret.values import CannotEvaluate, UndefinedBehavior
from irkit.core.ir.changes import revision
from irkit.core.ir.operation import Op
from irkit.core.ir.symbol_index import symbol_name
from irkit.core.pipeline.instrumentation import Instrumentation
from irkit.core.pipeline.passes import Pass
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
    # The names of the symbols that there were before the first pass.
    symbols: set[str | None]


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
        self._symbols: set[str | None] = set()
        self._checked: tuple[Op | None, int] = (None, 0)
        self._is_replaying = False

    def before_run(self, pipeline: Pipeline, root: Op) -> None:
        self.skipped.clear()
        self._baselines.clear()
        self._snapshots.clear()
        self._symbols = set(map(symbol_name, _root(root).walk()))

    def before_pass(self, running: Pass, op: Op) -> None:
        if self._is_replaying:
            return
        self._snapshots.append(op.clone())
        for name, function in checkable_functions(op):
            if name not in self._baselines:
                trial = Trial(Sampler(function.clone()), call_type(function))
                self._record(name, function, trial, list(self._seeds))

    def _record(self, name: str, function: Op, trial: Trial, seeds: list[int]) -> None:
        outcomes = {}
        unsuitable = unknown = ""
        for seed in seeds if trial.type.inputs else seeds[:1]:
            try:
                outcomes[seed] = trial.baseline(function, seed, self._max_steps)
            except (UndefinedBehavior, OutOfSteps) as error:
                unsuitable = unsuitable or error.diagnostics[0].message
            except CannotEvaluate as error:
                unknown = error.diagnostics[0].message
        if unknown:
            self.skipped.setdefault(name, f"on some inputs, {unknown}" if outcomes else unknown)
        elif not outcomes:
            self.skipped.setdefault(name, f"no input was defined and ended: {unsuitable}")
        self._baselines[name] = _Baseline(trial, outcomes, self._symbols)

    def after_pass(self, running: Pass, op: Op, changed: bool) -> None:
        if self._is_replaying:
            return
        snapshot = self._snapshots.pop()
        if not changed or self._checked == (op, revision()):
            return
        functions = dict(checkable_functions(op))
        for name, _ in named_functions(op):
            if name not in functions:
                self._baselines.pop(name, None)
        self._note_lost_functions(running, op, snapshot)
        settled = [self._check(*each, running, op, snapshot) for each in functions.items()]
        if all(settled):
            self._checked = (op, revision())

    def _note_lost_functions(self, running: Pass, op: Op, snapshot: Op) -> None:
        if op.parent is not None:
            return
        remaining = dict(named_functions(op))
        for name, function in named_functions(snapshot):
            if name not in remaining and not is_private(function):
                self.skipped.setdefault(name, f"after '{running.name}', it is no longer defined")

    def _check(self, name: str, function: Op, running: Pass, op: Op, snapshot: Op) -> bool:
        """Raises if `running` broke the function. False if the pass around it did."""
        baseline = self._baselines.get(name)
        if baseline is None:
            return True
        if is_private(function) and call_type(function) is not baseline.trial.type:
            del self._baselines[name]
            return True
        for seed in list(baseline.outcomes):
            try:
                problem = _problem(function, baseline, seed)
            except CannotEvaluate as error:
                reason = f"after '{running.name}', {error.diagnostics[0].message}"
                self.skipped.setdefault(name, reason)
                del self._baselines[name]
                return True
            if problem:
                if self._snapshots and self._is_broken(_restored(op, snapshot), name, seed):
                    return False
                call = f"@{name}({baseline.trial.describe_input(seed)})"
                message = f"the pass '{running.name}' changed what {call} does: {problem}"
                violation = RefinementError(message, function.location)
                self._name_pattern(violation, running, op, snapshot, name, seed)
                raise violation
        return True

    def _is_broken(self, candidate: Op, name: str, seed: int) -> bool:
        function = dict(named_functions(candidate)).get(name)
        try:
            return bool(function and _problem(function, self._baselines[name], seed))
        except CannotEvaluate:
            return False

    def _name_pattern(
        self, error: IRError, running: Pass, op: Op, snapshot: Op, name: str, seed: int
    ) -> None:
        self._is_replaying = True
        try:
            culprit = find_culprit(
                running,
                restore=lambda: _restored(op, snapshot),
                is_broken=lambda candidate: self._is_broken(candidate, name, seed),
            )
        finally:
            self._is_replaying = False
        if culprit:
            words = f"the pattern '{culprit.pattern}' did it, at this '{culprit.op_name}'"
            error.note(words, culprit.location)


def _root(op: Op) -> Op:
    return [op, *op.ancestors()][-1]


def _restored(op: Op, snapshot: Op) -> Op:
    """A copy of `snapshot`, in the place of `op` in a copy of all that is around it."""
    restored = snapshot.clone()
    if op.parent is not None:
        mapping: dict[Any, Any] = {}
        _root(op).clone(mapping)
        stale = mapping[op.parent].ops[op.parent.ops.index(op)]
        restored.move_before(stale)
        stale.detach()
    return restored


def _problem(function: Op, baseline: _Baseline, seed: int) -> str | None:
    def is_lasting(symbol: str) -> bool:
        is_defined = lookup_symbol(function, symbol) is not None
        return is_defined and symbol in baseline.symbols

    before = baseline.outcomes[seed]
    subject = RESULT if RESULT in before.seen else END
    was = f"{subject} was {shown(before.seen[subject])}"
    try:
        after = baseline.trial.run(function, seed, (before.steps + 50) * _STEP_GROWTH)
    except OutOfSteps:
        return f"{was}, and now it does not end"
    except UndefinedBehavior as error:
        return f"{was}, and is now undefined: {error.diagnostics[0].message}"
    return difference(before, after, is_lasting)
