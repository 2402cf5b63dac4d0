"""Interfaces about an op's place in the IR and the flow of control between blocks."""

from collections.abc import Sequence

from irkit.core.errors import plural
from irkit.core.ir.attribute import Type
from irkit.core.ir.block import Block
from irkit.core.ir.operation import Op, OpInterface
from irkit.core.ir.value import Value, types_of


class Terminator(OpInterface):
    """Ends a block."""


class ReturnLike(Terminator):
    """Leaves its region, and hands all of its operands to the op around it."""


class IsolatedFromAbove(OpInterface):
    """Its regions use no value that is defined outside them."""


class DefaultDialect(OpInterface):
    """In its regions, ops of its own dialect are written without the dialect's prefix."""


class Commutative(OpInterface):
    """The order of its operands does not matter."""


class Branch(Terminator):
    """Passes values to the arguments of its successors.

    Fields declared with `successor(operands=...)` need neither method. Its `evaluate` returns
    the number of the successor that is taken.
    """

    def successor_operands(self) -> list[tuple[Value, ...]]:
        """The values passed to each successor."""
        fields = self.declaration.successors.fields
        passed = [getattr(self, f.specifier.source) if f.specifier.source else () for f in fields]
        return passed + [()] * (len(self._successors) - len(passed))

    def set_successor_operands(self, operands: Sequence[Sequence[Value]]) -> None:
        for field, values in zip(self.declaration.successors.fields, operands, strict=False):
            if field.specifier.source:
                setattr(getattr(self, "subject", self), field.specifier.source, values)
            elif values:
                raise self.error(f"cannot pass values to its successor '{field.name}'")

    def build_jump(self, target: Block, values: Sequence[Value]) -> Op | None:
        """Build this dialect's unconditional branch, if it has one."""
        return None

    def check(self) -> None:
        for number, values in enumerate(self.successor_operands()):
            arguments = self._successors[number]._arguments
            if types_of(values) != types_of(arguments):
                expected = [argument._type for argument in arguments]
                require_types(self, values, expected, f"successor #{number}")


def require_types(op: Op, values: Sequence[Value], expected: Sequence[Type], receiver: str) -> None:
    """Raise unless `values`, which `op` hands to `receiver`, have the `expected` types."""
    if len(values) != len(expected):
        raise op.error(
            f"passes {plural(len(values), 'value')} to {receiver}, which takes {len(expected)}"
        )
    for number, value in enumerate(values):
        if value._type is not expected[number]:
            raise op.error(
                f"passes {value._type} as value #{number} to {receiver}, "
                f"which takes {expected[number]}"
            )
