"""Interfaces about what an op computes.

An op states its meaning once, in a method `evaluate` that takes the value of each operand and
returns that of its result, or a tuple for several. Results are wrapped and rounded for it.
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

from irkit.core.builtin.shaped import TensorType, UnrankedTensorType, VectorType, with_scalar_type
from irkit.core.builtin.types import i1
from irkit.core.interfaces.effects import Pure
from irkit.core.ir.attribute import Type
from irkit.core.ir.interface import unless
from irkit.core.ir.operation import OpInterface


class Evaluable(OpInterface):
    """For `attach(Evaluable, cls, evaluate=...)`. A class of your own just defines the method."""

    if TYPE_CHECKING:
        evaluate: Callable[..., Any]
    else:

        @abstractmethod
        def evaluate(self, *operands):
            """The value of the result."""


class ConstantLike(Pure):
    """An op with no operands, whose `evaluate()` gives its one result."""

    @classmethod
    def materialize(cls, value: Any, type: Type) -> Self | None:
        """An op of this class for `value`, or None. Folding needs one from some dialect."""
        return None


class Elementwise(OpInterface):
    """On vectors, `evaluate` is applied to each lane. A scalar operand goes to every lane."""

    @unless(lambda cls: cls.declaration.has_one_type)
    def check(self) -> None:
        for value in self._operands + self._results:
            if isinstance(value._type, _SHAPED):
                break
        else:
            return
        shaped = [
            value._type
            for value in self._operands + self._results
            if isinstance(value._type, _SHAPED)
        ]
        types = shaped + [result._type for result in self._results]
        if len({with_scalar_type(each, i1) for each in types}) > 1:
            raise self.error("needs operands and results of one shape")


_SHAPED = (VectorType, TensorType, UnrankedTensorType)


class HandlesPoison(OpInterface):
    """Its `evaluate` takes `POISON`. Another op without effects gives poison for any poison."""
