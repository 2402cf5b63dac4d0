"""Structured conditionals. Branches between blocks need no more than `Branch` and `evaluate`."""

from abc import abstractmethod

from irkit.core.ir.operation import OpInterface
from irkit.core.ir.value import Value


class Conditional(OpInterface):
    """Runs at most one of its regions, once, and does nothing else.

    Ops may move into it and out of it. Passes learn which region runs from the op's `evaluate`.
    """


class IfLike(Conditional):
    """Runs its first region if an `i1` holds, and else its second, which may be empty or absent.

    Each region is one block with no arguments, whose terminator's operands are the op's results.
    """

    @abstractmethod
    def tested_value(self) -> Value:
        """The `i1`."""


class Costly(OpInterface):
    """Takes longer than a mispredicted branch, so it is not worth running to save one."""
