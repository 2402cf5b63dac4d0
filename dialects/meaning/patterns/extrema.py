"""The smaller and the larger of two integers."""

from irkit.core import Replacement, Value, canonical
from irkit.core.builtin import IntegerType
from irkit.dialects.meaning.integers import MaxSigned, MaxUnsigned, MinSigned, MinUnsigned
from irkit.dialects.meaning.patterns.matching import (
    beside,
    build_like,
    constant_operand,
    extremes,
    has_constant,
    least_width,
    other_operand,
    with_constant,
)

Extremum = MinSigned | MaxSigned | MinUnsigned | MaxUnsigned
_Signed = MinSigned | MaxSigned


def _bound_by_constant(op: Extremum, value: Value, number: int) -> Replacement:
    lowest, highest = extremes(op.scalar, signed=isinstance(op, _Signed))
    if number in (lowest, highest):
        wins = (number == lowest) == isinstance(op, MinSigned | MinUnsigned)
        return beside(op, value) if wins else value
    inner = constant_operand(value.op, type(op))
    if inner is None:
        return None
    base, first = inner
    narrowest = IntegerType(least_width(op.scalar))
    if any(narrowest.normalize(bound) != bound for bound in (first, number)):
        return None
    if op.evaluate(first, number) == first:
        return value
    return build_like(op, type(op), base, beside(op, value))


@canonical
def simplify_extremum(op: Extremum) -> Replacement:
    lhs, rhs = op.operands
    left, right = lhs.op, rhs.op
    if has_constant(left, right) and (found := with_constant(op, _bound_by_constant)):
        return found
    if lhs is rhs or other_operand(left, type(op), rhs):
        return lhs
    return rhs if other_operand(right, type(op), lhs) else None
