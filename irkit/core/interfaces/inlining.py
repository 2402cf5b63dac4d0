"""What the inliner asks beyond `FunctionLike`, `CallLike` and `ReturnLike`."""

from abc import abstractmethod

from irkit.core.ir.operation import Op, OpInterface


class InliningRule(OpInterface):
    """Lets a function, a call, or an op in a function's body have a say in inlining.

    A terminator that leaves a function without being `ReturnLike`, as one that marks unreachable
    code does, forbids it unless it has this interface.
    """

    def allows_inlining(self) -> bool:
        """Asked of a function and of a call: whether the one may take the place of the other."""
        return True

    def can_leave_function(self) -> bool:
        """Asked of each op in a function: whether it means the same in the function's caller."""
        return True

    def suits_caller(self, caller: Op) -> bool:
        """Asked of a function: whether its body means the same inside the function `caller`."""
        return True

    def insists_on_inlining(self) -> bool:
        """Asked of a function: whether it should be inlined whatever its size."""
        return False

    def adapt_to_caller(self) -> None:
        """Called on the inlined copy of an op, to drop what only held in its own function."""


class Encloser(OpInterface):
    """Its regions have one block each, but it can make room in them for a graph of blocks."""

    @abstractmethod
    def enclose(self, op: Op) -> None:
        """Move `op` into a new op in its place, whose region runs once and may get more blocks."""
