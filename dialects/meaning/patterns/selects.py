"""The choice between two values."""

from irkit.core import POISON, Replacement, Value, canonical
from irkit.core.builtin import IntegerType, IntegralType, i1, scalar_type
from irkit.dialects.meaning.casts import ZeroExtend
from irkit.dialects.meaning.constraints import bool_like
from irkit.dialects.meaning.flags import IntPredicate
from irkit.dialects.meaning.integers import CompareIntegers, Xor
from irkit.dialects.meaning.patterns.bitwise import complemented
from irkit.dialects.meaning.patterns.comparisons import EQUALITIES
from irkit.dialects.meaning.patterns.matching import build_like, has_constant, number_like, splat
from irkit.dialects.meaning.select import Select


def _choose_constant(op: Select) -> Replacement:
    condition, true_value, false_value = op.operands
    numbers = splat(true_value), splat(false_value)
    if POISON in numbers:
        return false_value if numbers[0] is POISON else true_value
    type = op.result.type
    scalar = scalar_type(type)
    if not isinstance(scalar, IntegerType) or not scalar.is_signless:
        return None
    if condition.type is not bool_like(type):
        return None
    if scalar is not i1:
        return build_like(op, ZeroExtend, condition, type) if numbers == (1, 0) else None
    if numbers == (0, -1):
        return build_like(op, Xor, condition, number_like(-1, condition, op))
    return condition if numbers == (-1, 0) else None


def _choose_among_compared(op: Select, comparison: CompareIntegers) -> Value | None:
    if comparison.predicate not in EQUALITIES or {*comparison.operands} != {*op.operands[1:]}:
        return None
    # Pointers that are equal may still belong to different allocations.
    if not isinstance(scalar_type(op.result.type), IntegralType):
        return None
    return op.false_value if comparison.predicate is IntPredicate.eq else op.true_value


@canonical
def simplify_select(op: Select) -> Replacement:
    condition, true_value, false_value = op.operands
    test, left, right = condition.op, true_value.op, false_value.op
    if true_value is false_value:
        return true_value
    if isinstance(test, CompareIntegers):
        if chosen := _choose_among_compared(op, test):
            return chosen
    elif (known := splat(condition)) is not None:
        return false_value if known == 0 else true_value
    elif opposite := complemented(test):
        op.operands = (opposite, false_value, true_value)
        return op
    if left is not None and Select in left.interfaces and left.operands[0] is condition:
        op.true_value = left.operands[1]
        return op
    if right is not None and Select in right.interfaces and right.operands[0] is condition:
        op.false_value = right.operands[2]
        return op
    return _choose_constant(op) if has_constant(left, right) else None
