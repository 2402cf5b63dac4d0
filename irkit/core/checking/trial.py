"""Running one function on sampled inputs, as it is now or as a pass has left it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import attrs

from irkit.core.builtin import FloatType, FunctionType, scalar_type
from irkit.core.checking.outcome import Outcome, loosen, observe, observe_global, shown
from irkit.core.checking.sampling import SampledType, Sampler
from irkit.core.interfaces.calls import FunctionLike
from irkit.core.interpret.evaluate import evaluator, normalize
from irkit.core.interpret.interpreter import Interpreter
from irkit.core.interpret.parts import SplitType, convert_values
from irkit.core.interpret.state import Machine
from irkit.core.interpret.values import POISON, CannotEvaluate, UndefinedBehavior
from irkit.core.ir.attribute import Type
from irkit.core.ir.operation import Op
from irkit.core.ir.symbol_index import symbol_name

_NOISY_RUNS = 6
_NOISE_IN_ULPS = 8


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
        return self._run(function, seed, _Watching(max_steps))

    def baseline(self, function: Op, seed: int, max_steps: int) -> Outcome:
        """As `run`, but it allows for whatever the fast-math flags of the ops that ran allow."""
        interpreter = _Watching(max_steps)
        exact = self._run(function, seed, interpreter)
        if not interpreter.ran_approximate_op:
            return exact
        runs = [exact.seen]
        for number in range(_NOISY_RUNS):
            runs.append(self._run(function, seed, _Watching(max_steps, Random(number))).seen)
        loose = {name: loosen([run.get(name, POISON) for run in runs]) for name in exact.seen}
        return Outcome(loose, exact.steps)

    def _run(self, function: Op, seed: int, interpreter: _Watching) -> Outcome:
        now = call_type(function)
        arguments = self.sampler.arguments(self.type.inputs, seed)
        results = interpreter.call(
            function, convert_values(arguments, self.type.inputs, now.inputs)
        )
        originals = self._as_original(results, now.outputs)
        observed = tuple(map(observe, originals, self.type.outputs))
        seen = {"the result": observed[0] if len(observed) == 1 else observed}
        for number, type in enumerate(self.type.inputs):
            if SampledType in type.interfaces:
                seen[f"argument {number + 1} afterwards"] = observe(arguments[number], type)
        seen["the output"] = "".join(interpreter.output)
        for definition, pointer in interpreter.machine.globals().items():
            seen[f"the global @{symbol_name(definition)}"] = observe_global(pointer)
        return Outcome(seen, interpreter.steps)

    def _as_original(self, results: Sequence[Any], types: Sequence[Type]) -> Sequence[Any]:
        wanted = self.type.outputs
        if len(types) == 1 and (members := getattr(types[0], "members", None)) and wanted != types:
            # Several results have been packed into one.
            types = members
            results = [POISON] * len(members) if results[0] is POISON else results[0]
        if len(wanted) > 1 and tuple(types) != wanted and any(map(SplitType.of, wanted)):
            raise CannotEvaluate("its results have been split, and cannot be told apart")
        return convert_values(results, types, wanted)


class _Watching(Interpreter):
    """Notes ops that may be computed inexactly. With `noise`, it does compute them so."""

    def __init__(self, max_steps: int, noise: Random | None = None) -> None:
        self.output: list[str] = []
        super().__init__(Machine(write=self.output.append), max_steps)
        self.ran_approximate_op = False
        self._noise = noise

    def evaluator(self, op: Op) -> Callable[[Sequence[Any]], tuple[Any, ...]]:
        exact = evaluator(op)
        if not any(getattr(flags, "is_approximate", False) for flags in op._properties):
            return exact

        def approximate(operands: Sequence[Any]) -> tuple[Any, ...]:
            self.ran_approximate_op = True
            if self._noise is None:
                return exact(operands)
            types = [result._type for result in op._results]
            return tuple(map(normalize, map(self._disturb, exact(operands), types), types))

        return approximate

    def _disturb(self, value: Any, type: Type) -> Any:
        scalar = scalar_type(type)
        if isinstance(value, tuple):
            return tuple([self._disturb(lane, scalar) for lane in value])
        if self._noise is None or not isinstance(value, float) or not isinstance(scalar, FloatType):
            return value
        if value == 0:
            return self._noise.choice((0.0, -0.0))
        # Another order of operations may overflow or underflow where this one does not.
        if not math.isfinite(value) or abs(math.frexp(value)[1]) > scalar.format.bias // 2 + 2:
            raise UndefinedBehavior("an inexact result is too extreme to bound")
        ulps = self._noise.choice((-1, 1)) * self._noise.uniform(1, _NOISE_IN_ULPS)
        return value * (1 + math.ldexp(ulps, -scalar.format.mantissa_bits))
