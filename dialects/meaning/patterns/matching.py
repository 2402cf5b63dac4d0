"""Recognizing constants, and building ops in the dialect of the op at hand."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

from irkit.core import (
    POISON,
    Commutative,
    ConstantLike,
    IRError,
    Op,
    Replacement,
    Value,
    build_constant,
    constant_value,
)
from irkit.core.builtin import IndexType, IntegralType

OpT = TypeVar("OpT", bound=Op)

NARROWEST_INDEX = 32


def _are_all_equal(lanes: tuple[Any, ...]) -> bool:
    if lanes.count(lanes[0]) != len(lanes):
        return False
    # Only as text does 0.0 differ from -0.0.
    return lanes[0] != 0 or len(set(map(str, lanes))) == 1


def splat(value: Value) -> Any:
    """The number, or `POISON`, in every lane of a constant; else None."""
    definition = value.op
    if definition is None or ConstantLike not in definition.interfaces:
        return None
    number = constant_value(value)
    if type(number) is tuple and number:
        number = number[0] if _are_all_equal(number) else None
    return number if number is POISON or isinstance(number, int | float) else None


def has_constant(left: Op | None, right: Op | None) -> bool:
    """Whether either of two definitions is a constant."""
    if right is not None and ConstantLike in right.interfaces:
        return True
    return left is not None and ConstantLike in left.interfaces


def is_constant(value: Value) -> bool:
    return has_constant(None, value.op)


def with_constant(op: OpT, rule: Callable[[OpT, Value, Any], Replacement]) -> Replacement:
    """`rule(op, other, number)` for a constant on the right, where a commutative op puts it."""
    lhs, rhs = op.operands
    is_reversed = rhs.op is None or ConstantLike not in rhs.op.interfaces
    if is_reversed:
        lhs, rhs = rhs, lhs
    number = splat(rhs)
    if number is POISON:
        return rhs
    if is_reversed and Commutative not in op.interfaces:
        return None
    replacement = None if number is None else rule(op, lhs, number)
    if replacement is None and is_reversed:
        op.operands = (lhs, rhs)
        return op
    return replacement


def beside(op: Op, value: Value) -> Value:
    """The other operand of a binary op."""
    lhs, rhs = op.operands
    return rhs if lhs is value else lhs


def constant_operand(op: Op | None, kind: type[Op]) -> tuple[Value, int] | None:
    """`(x, number)` if `op` is a `kind` of x and an integer constant."""
    if op is None or kind not in op.interfaces:
        return None
    lhs, rhs = op.operands
    number = splat(rhs)
    return (lhs, number) if isinstance(number, int) else None


def other_operand(op: Op | None, kind: type[Op], known: Value) -> Value | None:
    """If `op` is a binary `kind` with the operand `known`, its other operand."""
    if op is None or kind not in op.interfaces:
        return None
    lhs, rhs = op.operands
    if lhs is known:
        return rhs
    return lhs if rhs is known else None


def number_like(number: Any, value: Value, near: Op) -> Value | None:
    """A constant of the type of `value`; None if there can be none, as for a dynamic tensor."""
    try:
        return build_constant(number, value.type, near)
    except IRError:
        return None


def is_one(number: int, scalar: IntegralType) -> bool:
    """The one of i1 reads as -1."""
    return scalar.unsigned(number) == 1


def least_width(scalar: IntegralType) -> int:
    return NARROWEST_INDEX if isinstance(scalar, IndexType) else scalar.bit_width


def extremes(scalar: IntegralType, *, signed: bool) -> tuple[int | None, int | None]:
    """The lowest and the highest value, as `evaluate` gets them; None if the target decides."""
    if not signed:
        return 0, -1
    return (None, None) if isinstance(scalar, IndexType) else (scalar.minimum, scalar.maximum)


def sibling(op: Op, kind: type[Op]) -> Any:
    """The class with the meaning `kind` in the dialect of `op`; None if it has none."""
    return _sibling_class(type(op), kind)


@functools.lru_cache(maxsize=1024)
def _sibling_class(cls: type[Op], kind: type[Op]) -> type[Op] | None:
    if issubclass(cls, kind):
        return cls
    return next((each for each in cls.dialect.ops.values() if issubclass(each, kind)), None)


def build_like(op: Op, kind: type[Op], *arguments: Any) -> Op | None:
    """Build the op with the meaning `kind` in the dialect of `op`.

    None if there is no such op or if an argument is None, so that calls can be nested.
    """
    cls = sibling(op, kind)
    if cls is None or None in arguments:
        return None
    built: Op = cls(*arguments)
    return built
