"""Keys that are equal for ops that compute the same."""

import enum
from collections.abc import Hashable, Sequence

from irkit.core import Commutative, ConstantLike, Convergent, NoEffects, Op, Terminator, Value
from irkit.core.interfaces.mirroring import Mirrored


class Order(enum.Enum):
    """How the operands of an op line up with those of others that have its label."""

    SAME = enum.auto()
    REVERSED = enum.auto()
    ANY = enum.auto()


def is_expression(op: Op) -> bool:
    """Whether `op` has results that depend on its operands alone."""
    interfaces = op.interfaces
    if NoEffects not in interfaces or Convergent in interfaces or Terminator in interfaces:
        return False
    return bool(op.results) and not op.regions


def is_constant(value: Value) -> bool:
    return value.op is not None and ConstantLike in value.op.interfaces


class Expressions:
    """Flags are part of a key, so ops that promise different things stay apart."""

    def __init__(self) -> None:
        self._mirror_labels: dict[Hashable, tuple[Hashable, Order]] = {}
        self._constants: dict[Hashable, Value] = {}
        self._numbers: dict[Value, Value] = {}

    def label(self, op: Op) -> tuple[Hashable, Order]:
        """All that makes up an op but its operands."""
        label = op.signature(Order)
        if len(op.operands) != 2:
            return label, Order.SAME
        if mirrored := Mirrored.of(op):
            if label not in self._mirror_labels:
                self._mirror_labels[label] = _mirror_label(op, mirrored)
            return self._mirror_labels[label]
        return label, Order.ANY if Commutative in op.interfaces else Order.SAME

    def key(self, op: Op, operands: Sequence[Value]) -> Hashable:
        """The key that `op` would have with `operands`."""
        label, order = self.label(op)
        numbers = self.numbers(operands)
        if order is Order.ANY:
            return label, frozenset(numbers)
        return label, numbers if order is Order.SAME else numbers[::-1]

    def numbers(self, values: Sequence[Value]) -> tuple[Value, ...]:
        """Equal constants get one number, even where neither dominates the other."""
        return tuple([self._numbers.get(value, value) for value in values])

    def note_constant(self, op: Op) -> None:
        result = op.results[0]
        self._numbers[result] = self._constants.setdefault(op.signature(), result)


def _mirror_label(op: Op, mirrored: Mirrored) -> tuple[Hashable, Order]:
    fields = op.declaration.fields
    names = [field.name for field in op.declaration.properties if field.name in fields]
    changed = mirrored.mirrored_properties()
    own = tuple([getattr(op, name) for name in names])
    image = tuple([changed.get(name, value) for name, value in zip(names, own, strict=True)])
    chosen = min(own, image, key=repr)
    label = type(op), chosen, tuple(op.attributes.items()), tuple([r.type for r in op.results])
    if own == image:
        return label, Order.ANY
    return label, Order.SAME if chosen is own else Order.REVERSED
