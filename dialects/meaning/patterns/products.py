"""Products, quotients, remainders and shifts."""

from irkit.core import Replacement, Rewriter, Value, canonical
from irkit.core.builtin import scalar_type
from irkit.dialects.meaning.extended import MultiplyExtended
from irkit.dialects.meaning.flags import Overflow, overflow_flags
from irkit.dialects.meaning.integers import (
    Division,
    Multiply,
    RemainderSigned,
    RemainderUnsigned,
    Shift,
)
from irkit.dialects.meaning.patterns.matching import (
    beside,
    build_like,
    constant_operand,
    has_constant,
    is_one,
    least_width,
    number_like,
    other_operand,
    splat,
    with_constant,
)


def _multiply_by_constant(op: Multiply, value: Value, number: int) -> Replacement:
    if number == 0:
        return beside(op, value)
    if is_one(number, op.scalar):
        return value
    if inner := constant_operand(value.op, Multiply):
        base, factor = inner
        return build_like(op, Multiply, base, number_like(factor * number, base, op))
    return None


@canonical
def simplify_product(op: Multiply) -> Replacement:
    lhs, rhs = op.operands
    return with_constant(op, _multiply_by_constant) if has_constant(lhs.op, rhs.op) else None


@canonical
def simplify_extended_product(op: MultiplyExtended, rewriter: Rewriter) -> Replacement:
    for value, other in (op.operands, reversed(op.operands)):
        number = splat(other)
        if number == 0:
            return other, other
        by_one = isinstance(number, int) and is_one(number, scalar_type(value.type))
        if by_one and not op.is_signed:
            zero = number_like(0, value, op)
            return zero and (value, zero)
    if not op.high.use_count and (plain := build_like(op, Multiply, *op.operands)):
        rewriter.replace_uses(op.low, plain)
        rewriter.erase(op)
    return None


def _is_remainder(op: Division) -> bool:
    return RemainderSigned in op.interfaces or RemainderUnsigned in op.interfaces


def _divide_by_constant(op: Division, value: Value, number: int) -> Replacement:
    if not is_one(number, op.scalar):
        return None
    return number_like(0, value, op) if _is_remainder(op) else value


@canonical
def simplify_division(op: Division) -> Replacement:
    lhs, rhs = op.operands
    left = lhs.op
    if has_constant(left, rhs.op) and (found := with_constant(op, _divide_by_constant)):
        return found
    factor = other_operand(left, Multiply, rhs)
    if left is None or factor is None:
        return None
    if (Overflow.nsw if op.is_signed else Overflow.nuw) not in overflow_flags(left):
        return None
    return number_like(0, lhs, op) if _is_remainder(op) else factor


def _shift_by_constant(op: Shift, value: Value, amount: int) -> Replacement:
    if amount == 0:
        return value
    inner = constant_operand(value.op, type(op)) if value.use_count == 1 else None
    if inner is None:
        return None
    base, first = inner
    total = first + amount
    if min(first, amount) < 0 or total >= least_width(op.scalar):
        return None
    return build_like(op, type(op), base, number_like(total, base, op))


@canonical
def simplify_shift(op: Shift) -> Replacement:
    lhs, rhs = op.operands
    if not has_constant(lhs.op, rhs.op):
        return None
    return lhs if splat(lhs) == 0 else with_constant(op, _shift_by_constant)
