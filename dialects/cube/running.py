"""What the ops of a kernel need from whoever runs its units."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from irkit.core import Op
from irkit.core.evaluation import CannotEvaluate, Machine, Pointer, machine


class UnitMachine(Machine, ABC):
    """A machine that runs one unit of a launch at a time. `builtins` are that unit's."""

    builtins: Mapping[str, int]

    @abstractmethod
    def declared_array(self, declaration: Op) -> Pointer:
        """The memory of a `cube.shared` or `cube.local`."""


class Meeting(NamedTuple):
    """The request of a barrier or a plane op. The answer is the unit's results, once all came."""

    op: Op
    operands: Sequence[Any] = ()


class UnitStopped(CannotEvaluate):
    """The unit took a `cube.exit`, or failed a check. `details` are an index and its size."""

    def __init__(self, op: Op, details: Sequence[int] = ()) -> None:
        super().__init__(f"'{op.name}' stopped the unit")
        self.op = op
        self.details = details


def running_unit() -> UnitMachine:
    running = machine()
    if not isinstance(running, UnitMachine):
        raise CannotEvaluate("this op has a meaning only in a launch of a kernel")
    return running
