"""Constant folding, from each op's own `evaluate`."""

from collections.abc import Iterator, Sequence
from typing import Any

from irkit.core.builtin import IndexType, VectorType, scalar_type
from irkit.core.define.dialect import dialects
from irkit.core.interfaces.effects import Convergent, NoEffects
from irkit.core.interfaces.evaluation import ConstantLike
from irkit.core.interfaces.structure import Terminator
from irkit.core.interpret.evaluate import constant_value, evaluate_op, has_meaning, normalize
from irkit.core.interpret.values import CannotEvaluate, UndefinedBehavior
from irkit.core.ir.attribute import Type
from irkit.core.ir.changes import THREAD
from irkit.core.ir.operation import Op
from irkit.core.ir.value import Value
from irkit.core.target import index_width_of


def is_foldable(cls: type[Op]) -> bool:
    """Whether ops of `cls` compute their results from their operands alone."""
    interfaces = cls.interfaces
    if ConstantLike in interfaces or Convergent in interfaces or Terminator in interfaces:
        return False
    return NoEffects in interfaces and has_meaning(cls) and not cls.declaration.regions.fields


class Folder:
    """Evaluates ops inside `root` at compile time."""

    def __init__(self, root: Op) -> None:
        self._has_narrow_index = index_width_of(root) < 64

    def evaluate(self, op: Op, operands: Sequence[Any]) -> tuple[Any, ...] | None:
        """The results of a foldable op, unless they are undefined or cannot be known here."""
        try:
            results = evaluate_op(op, operands)
        except (UndefinedBehavior, CannotEvaluate):
            return None
        if self._has_narrow_index:
            for value, computed in zip(
                op._operands + op._results, (*operands, *results), strict=True
            ):
                if isinstance(scalar_type(value._type), IndexType) and not _is_small(computed):
                    return None
        return results

    def fold(self, op: Op) -> list[Op] | None:
        """Constants, in no block, for the results of a foldable op whose operands are constant."""
        operands = []
        for operand in op._operands:
            value = constant_value(operand)
            if value is None:
                return None
            operands.append(value)
        results = self.evaluate(op, operands)
        if not results:
            return None
        constants = []
        for result, value in zip(op._results, results, strict=True):
            constant = materialize(value, result._type, op)
            if constant is None:
                return None
            constants.append(constant)
        return constants


def materialize(value: Any, type: Type, near: Op) -> Op | None:
    """A constant in no block, with the location of `near` and of a dialect that suits it."""
    state = THREAD.state
    builder, state.builder = state.builder, None
    try:
        for cls in _constant_classes(near):
            constant = cls.materialize(value, type)
            if constant is not None:
                constant._origin, constant._offset = near._origin, near._offset
                return constant
    finally:
        state.builder = builder
    return None


def build_constant(value: Any, type: Type, near: Op) -> Value:
    """Build a constant in the dialect that `near` folds to. A number fills a vector."""
    if isinstance(type, VectorType) and not isinstance(value, tuple):
        value = (value,) * type.element_count
    constant = materialize(normalize(value, type), type, near)
    builder = THREAD.state.builder
    if constant is None:
        raise near.error(f"has no dialect that can make a constant of type {type}")
    return (builder.insert(constant) if builder else constant)._results[0]


def _constant_classes(near: Op) -> Iterator[type[ConstantLike]]:
    yield from near.dialect.constant_ops.values()
    for name in near.dialect.constants:
        if dialect := dialects.get(name):
            yield from dialect.constant_ops.values()
    for operand in near._operands:
        if isinstance(operand._op, ConstantLike):
            yield type(operand._op)


def _is_small(value: Any) -> bool:
    """Whether an index means the same in 32 bits as in the 64 that `evaluate` uses."""
    lanes = value if isinstance(value, tuple) else (value,)
    return all(isinstance(lane, int) and 0 <= lane < 1 << 31 for lane in lanes)
