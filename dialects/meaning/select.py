"""Choosing one of two values."""

from typing import Any

from irkit.core import POISON, HandlesPoison, Operand, Pure, Result, infer, same_as
from irkit.core.builtin import i1
from irkit.dialects.meaning.constraints import BoolLike, bool_like


class Select(Pure, HandlesPoison):
    """The value that is not chosen may be poison. A vector of conditions chooses by lane."""

    condition: Operand[BoolLike]
    true_value: Operand
    false_value: Operand = same_as("true_value")
    result: Result = infer("true_value")

    def check(self) -> None:
        if self.condition.type not in (i1, bool_like(self.result.type)):
            raise self.error(f"cannot choose a {self.result.type} by a {self.condition.type}")

    def evaluate(self, condition: Any, true_value: Any, false_value: Any) -> Any:
        if isinstance(condition, tuple):
            return tuple(map(self.evaluate, condition, true_value, false_value))
        if condition is POISON:
            return POISON
        return true_value if condition else false_value
