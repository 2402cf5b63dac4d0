"""An interpreter that notes where a program could have done otherwise, and can make it do so."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from irkit.core.builtin import FloatType, scalar_type
from irkit.core.checking.outcome import Bytes, observe_bytes
from irkit.core.interpret.evaluate import evaluator, normalize
from irkit.core.interpret.interpreter import Interpreter, OutOfSteps
from irkit.core.interpret.memory import Pointer
from irkit.core.interpret.state import Machine
from irkit.core.interpret.values import POISON, UndefinedBehavior
from irkit.core.ir.attribute import Type
from irkit.core.ir.operation import Op

_NOISE_IN_ULPS = 8
# A sampled integer is often huge, and may be the size of an allocation.
_LARGEST_BASELINE_ALLOCATION = 1 << 20


class WatchedMachine(Machine):
    """A baseline stands for all that the program may do, so there a free choice is poison."""

    def __init__(self, is_baseline: bool) -> None:
        self.output: list[str] = []
        super().__init__(write=self.output.append)
        self.initial: dict[Op, Bytes] = {}
        # Whether the run depended on an address, or on rounding that fast-math flags leave open.
        self.may_vary = False
        self._is_baseline = is_baseline

    def arbitrary(self, choice: Any) -> Any:
        return POISON if self._is_baseline else choice

    def expose(self, pointer: Pointer) -> int:
        self.may_vary = True
        return super().expose(pointer)

    def allocate(self, size: int, origin: Op | None = None, *, on_stack: bool = False) -> Pointer:
        if self._is_baseline and size > _LARGEST_BASELINE_ALLOCATION:
            raise OutOfSteps(f"the program allocates {size} bytes at once")
        return super().allocate(size, origin, on_stack=on_stack)

    def global_memory(
        self,
        definition: Op,
        size: int,
        initialize: Callable[[Pointer], None],
        *,
        constant: bool = False,
    ) -> Pointer:
        def initialize_and_note(pointer: Pointer) -> None:
            initialize(pointer)
            self.initial[definition] = observe_bytes(pointer)

        return super().global_memory(definition, size, initialize_and_note, constant=constant)


class Watching(Interpreter):
    """Notes ops that may be computed inexactly. With `noise`, it does compute them so."""

    machine: WatchedMachine

    def __init__(self, max_steps: int, is_baseline: bool, noise: Random | None = None) -> None:
        super().__init__(WatchedMachine(is_baseline), max_steps)
        self._noise = noise

    def evaluator(self, op: Op) -> Callable[[Sequence[Any]], tuple[Any, ...]]:
        exact = evaluator(op)
        if not any(getattr(flags, "is_approximate", False) for flags in op._properties):
            return exact

        def approximate(operands: Sequence[Any]) -> tuple[Any, ...]:
            self.machine.may_vary = True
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
