"""And, or and exclusive or."""

from irkit.core import Op, Replacement, Value, canonical
from irkit.dialects.meaning.flags import IntPredicate
from irkit.dialects.meaning.integers import And, CompareIntegers, Or, Xor
from irkit.dialects.meaning.patterns.casts import unextended
from irkit.dialects.meaning.patterns.matching import (
    beside,
    build_like,
    constant_operand,
    has_constant,
    number_like,
    other_operand,
    with_constant,
)

_OPPOSITES = [("eq", "ne"), ("slt", "sge"), ("sgt", "sle"), ("ult", "uge"), ("ugt", "ule")]
_NEGATION = {
    IntPredicate[first]: IntPredicate[second]
    for pair in _OPPOSITES
    for first, second in (pair, reversed(pair))
}


def complemented(op: Op | None) -> Value | None:
    """x, if `op` is `not x`."""
    flipped = constant_operand(op, Xor)
    return flipped[0] if flipped and flipped[1] == -1 else None


def _before_extension(op: And | Or | Xor, left: Op, right: Op) -> Replacement:
    """The op on the narrow operands of two like extensions, if one of those then goes away."""
    narrow = unextended(left, right)
    if narrow is None or min(op.lhs.use_count, op.rhs.use_count) > 1:
        return None
    return build_like(left, type(left), build_like(op, type(op), *narrow), op.result.type)


def _mask_by_constant(op: And | Or, value: Value, number: int) -> Replacement:
    is_and = And in op.interfaces
    if number == (-1 if is_and else 0):
        return value
    if number == (0 if is_and else -1):
        return beside(op, value)
    inner = constant_operand(value.op, type(op))
    if inner is None:
        return None
    base, first = inner
    mask = first & number if is_and else first | number
    if mask == first:
        return value
    if value.use_count > 1:
        return None
    return build_like(op, type(op), base, number_like(mask, base, op))


@canonical
def simplify_and_or(op: And | Or) -> Replacement:
    lhs, rhs = op.operands
    left, right = lhs.op, rhs.op
    if lhs is rhs:
        return lhs
    if has_constant(left, right) and (found := with_constant(op, _mask_by_constant)):
        return found
    if left is not None and rhs in left.operands and (found := _combine_with_part(op, lhs, rhs)):
        return found
    if right is not None and lhs in right.operands:
        return _combine_with_part(op, rhs, lhs)
    return _before_extension(op, left, right) if left and type(left) is type(right) else None


def _combine_with_part(op: And | Or, whole: Value, part: Value) -> Value | None:
    """For an operand `whole` that is computed from the other, `part`."""
    same, dual = (And, Or) if And in op.interfaces else (Or, And)
    if isinstance(whole.op, same):
        return whole
    if isinstance(whole.op, dual):
        return part
    if complemented(whole.op) is part:
        return number_like(0 if same is And else -1, part, op)
    return None


def _flip_by_constant(op: Xor, value: Value, number: int) -> Replacement:
    if number == 0:
        return value
    definition = value.op
    if isinstance(definition, CompareIntegers):
        negation = _NEGATION[definition.predicate]
        return build_like(definition, CompareIntegers, negation, *definition.operands)
    inner = constant_operand(definition, Xor)
    if inner is None:
        return None
    base, first = inner
    if first == number:
        return base
    if value.use_count > 1:
        return None
    return build_like(op, Xor, base, number_like(first ^ number, base, op))


@canonical
def simplify_xor(op: Xor) -> Replacement:
    lhs, rhs = op.operands
    left, right = lhs.op, rhs.op
    if lhs is rhs:
        return number_like(0, lhs, op)
    if has_constant(left, right) and (found := with_constant(op, _flip_by_constant)):
        return found
    if remaining := other_operand(left, Xor, rhs) or other_operand(right, Xor, lhs):
        return remaining
    return _before_extension(op, left, right) if left and type(left) is type(right) else None
