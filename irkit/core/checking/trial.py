"""Running one function on sampled inputs, as it is now or as a pass has left it."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import Any

import attrs

from irkit.core.builtin import FunctionType
from irkit.core.checking.outcome import (
    END,
    OUTPUT,
    RESULT,
    Ending,
    Outcome,
    global_words,
    loosen,
    observe,
    observe_bytes,
    shown,
)
from irkit.core.checking.sampling import SampledType, Sampler
from irkit.core.checking.watching import Watching
from irkit.core.interfaces.calls import FunctionLike
from irkit.core.interpret.parts import SplitType, convert_values
from irkit.core.interpret.values import POISON, Abort, CannotEvaluate
from irkit.core.ir.attribute import Type
from irkit.core.ir.operation import Op
from irkit.core.ir.symbol_index import symbol_name

_NOISY_RUNS = 6


def call_type(function: Op) -> FunctionType:
    function_like = FunctionLike.of(function)
    assert function_like is not None
    return function_like.call_type()


@attrs.frozen
class Trial:
    """Inputs are made for `type`, which the function had before any conversion of types."""

    sampler: Sampler
    type: FunctionType

    def describe_input(self, seed: int) -> str:
        arguments = self.sampler.arguments(self.type.inputs, seed)
        return ", ".join(map(shown, map(observe, arguments, self.type.inputs)))

    def run(self, function: Op, seed: int, max_steps: int) -> Outcome:
        return self._run(function, seed, Watching(max_steps, is_baseline=False))

    def baseline(self, function: Op, seed: int, max_steps: int) -> Outcome:
        """As `run`, but it allows for fast-math flags, addresses and arbitrary values."""
        interpreter = Watching(max_steps, is_baseline=True)
        exact = self._run(function, seed, interpreter)
        if not interpreter.machine.may_vary:
            return exact
        runs = [exact.seen]
        for number in range(_NOISY_RUNS):
            noisy = Watching(max_steps, is_baseline=True, noise=Random(number))
            runs.append(self._run(function, seed, noisy).seen)
        names = dict.fromkeys(name for run in runs for name in run)
        loose = {name: loosen([run.get(name, POISON) for run in runs]) for name in names}
        return attrs.evolve(exact, seen=loose)

    def _run(self, function: Op, seed: int, interpreter: Watching) -> Outcome:
        now, machine = call_type(function), interpreter.machine
        arguments = self.sampler.arguments(self.type.inputs, seed)
        converted = convert_values(arguments, self.type.inputs, now.inputs)
        try:
            results = interpreter.call(function, converted)
        except Abort as abort:
            ending = Ending(is_abort=True, why=abort.diagnostics[0].message)
            return Outcome({END: ending, OUTPUT: "".join(machine.output)}, {}, interpreter.steps)
        originals = self._as_original(results, now.outputs)
        observed = tuple(map(observe, originals, self.type.outputs))
        seen = {
            END: Ending(is_abort=False),
            RESULT: observed[0] if len(observed) == 1 else observed,
        }
        for number, type in enumerate(self.type.inputs):
            if SampledType in type.interfaces:
                seen[f"argument {number + 1} afterwards"] = observe(arguments[number], type)
        seen[OUTPUT] = "".join(machine.output)
        initial = {}
        for definition, contents in machine.initial.items():
            symbol = symbol_name(definition) or ""
            initial[symbol] = contents
            seen[global_words(symbol)] = observe_bytes(machine.globals()[definition])
        return Outcome(seen, initial, interpreter.steps)

    def _as_original(self, results: Sequence[Any], types: Sequence[Type]) -> Sequence[Any]:
        wanted = self.type.outputs
        if len(types) == 1 and (members := getattr(types[0], "members", None)) and wanted != types:
            # Several results have been packed into one.
            types = members
            results = [POISON] * len(members) if results[0] is POISON else results[0]
        if len(wanted) > 1 and tuple(types) != wanted and any(map(SplitType.of, wanted)):
            raise CannotEvaluate("its results have been split, and cannot be told apart")
        return convert_values(results, types, wanted)
