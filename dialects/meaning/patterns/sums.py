"""Sums and differences."""

from typing import NamedTuple

from irkit.core import Op, Replacement, Rewriter, Value, canonical
from irkit.dialects.meaning.extended import AddWithCarry
from irkit.dialects.meaning.flags import Overflow, overflow_flags
from irkit.dialects.meaning.integers import Add, IntegerBinary, Multiply, Subtract
from irkit.dialects.meaning.patterns.matching import (
    build_like,
    constant_operand,
    has_constant,
    least_width,
    number_like,
    other_operand,
    splat,
    with_constant,
)


class _Offset(NamedTuple):
    """`sign * base + amount`."""

    sign: int
    base: Value
    amount: int


def _as_offset(op: Op | None) -> _Offset | None:
    if added := constant_operand(op, Add):
        return _Offset(1, *added)
    if not isinstance(op, Subtract):
        return None
    if isinstance(subtracted := splat(op.rhs), int):
        return _Offset(1, op.lhs, -subtracted)
    minuend = splat(op.lhs)
    return _Offset(-1, op.rhs, minuend) if isinstance(minuend, int) else None


def _build_offset(op: IntegerBinary, sign: int, base: Value, amount: int) -> Op | None:
    constant = number_like(amount, base, op)
    if sign > 0:
        return build_like(op, Add, base, constant)
    return build_like(op, Subtract, constant, base)


def _add_constant(op: Add, value: Value, number: int) -> Replacement:
    if number == 0:
        return value
    inner = _as_offset(value.op)
    if inner is None:
        return None
    amount = inner.amount + number
    built = _build_offset(op, inner.sign, inner.base, amount)
    if isinstance(built, Add) and isinstance(value.op, Add) and overflow_flags(op):
        flags = overflow_flags(op) & overflow_flags(value.op)
        fits = max(amount, ~amount).bit_length() < least_width(op.scalar)
        built.overflow = flags if fits else flags & Overflow.nuw  # type: ignore[attr-defined]
    return built


def _negated(op: Op | None) -> Value | None:
    product = constant_operand(op, Multiply)
    return product[0] if product and product[1] == -1 else None


@canonical
def simplify_sum(op: Add) -> Replacement:
    lhs, rhs = op.operands
    left, right = lhs.op, rhs.op
    if has_constant(left, right) and (found := with_constant(op, _add_constant)):
        return found
    for definition, other in ((left, rhs), (right, lhs)):
        if definition is None:
            continue
        if Subtract in definition.interfaces and definition.operands[1] is other:
            return definition.operands[0]
        if Multiply in definition.interfaces and (negated := _negated(definition)):
            return build_like(op, Subtract, other, negated)
    return None


def _subtract_constant(op: Subtract, value: Value, number: int) -> Replacement:
    if number == 0:
        return value
    inner = _as_offset(value.op)
    return inner and _build_offset(op, inner.sign, inner.base, inner.amount - number)


def _subtract_from_constant(op: Subtract) -> Replacement:
    number = splat(op.lhs)
    inner = _as_offset(op.rhs.op) if isinstance(number, int) else None
    return inner and _build_offset(op, -inner.sign, inner.base, number - inner.amount)


@canonical
def simplify_difference(op: Subtract) -> Replacement:
    lhs, rhs = op.operands
    left, right = lhs.op, rhs.op
    if lhs is rhs:
        return number_like(0, lhs, op)
    if has_constant(left, right):
        found = with_constant(op, _subtract_constant) or _subtract_from_constant(op)
        if found:
            return found
    if left is not None:
        if remaining := other_operand(left, Add, rhs):
            return remaining
        if Subtract in left.interfaces and left.operands[0] is rhs:
            return build_like(op, Subtract, number_like(0, lhs, op), left.operands[1])
    if right is not None and Subtract in right.interfaces and right.operands[0] is lhs:
        return right.operands[1]
    return None


@canonical
def simplify_sum_with_carry(op: AddWithCarry, rewriter: Rewriter) -> Replacement:
    for value, other in (op.operands, reversed(op.operands)):
        if splat(other) == 0 and (no_carry := number_like(0, op.carry, op)):
            return value, no_carry
    if not op.carry.use_count and (plain := build_like(op, Add, *op.operands)):
        rewriter.replace_uses(op.sum, plain)
        rewriter.erase(op)
    return None
