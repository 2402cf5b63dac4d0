"""Following integer constants through blocks, to learn where control goes."""

from collections.abc import Sequence

from irkit.core import (
    Block,
    Branch,
    Folder,
    Op,
    Value,
    constant_value,
    is_foldable,
    own_effects,
    taken_successor,
)
from irkit.core.builtin import IntegralType, i1


def constant_integer(value: Value) -> int | None:
    constant = constant_value(value)
    return int(constant) if _is_integer(constant, value) else None


def _is_integer(constant: object, value: Value) -> bool:
    return isinstance(constant, int) and isinstance(value.type, IntegralType)


class KnownIntegers:
    """What is known in one trip of a loop."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._values: dict[Value, int | None] = {}

    def get(self, value: Value) -> int | None:
        return self._values[value] if value in self._values else constant_integer(value)

    def run(self, block: Block, arguments: Sequence[int | None]) -> None:
        """Compute what can be, of the ops directly in `block`."""
        self._values.update(zip(block.arguments, arguments, strict=True))
        for op in block.ops:
            if op.results and is_foldable(type(op)):
                operands = list(map(self.get, op.operands))
                computed = None if None in operands else self._folder.evaluate(op, operands)
                for result, constant in zip(op.results, computed or (), strict=False):
                    self._values[result] = constant if _is_integer(constant, result) else None

    def taken_successor(self, op: Op) -> int | None:
        if len(op.successors) == 1:
            return 0
        return taken_successor(op, list(map(self.get, op.operands))) if op.successors else None


def plain_branch(op: Op | None) -> Branch | None:
    """`op` as a branch, if all that it does is to go to one of its successors."""
    if op is None or op.results or op.regions:
        return None
    effects = own_effects(op)
    return None if effects is None or effects else Branch.of(op)


def branch_condition(op: Op) -> Value | None:
    """The `i1` by which a branch takes its first successor, and else its second."""
    if len(op.successors) != 2 or not op.operands or op.operands[0].type is not i1:
        return None
    unknown = [None] * (len(op.operands) - 1)
    taken = [taken_successor(op, [condition, *unknown]) for condition in (i1.normalize(1), 0)]
    return op.operands[0] if taken == [0, 1] else None
