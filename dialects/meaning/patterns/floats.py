"""Float arithmetic. Without flags, few identities survive NaNs, infinities and signed zeros."""

import math

from irkit.core import Op, Replacement, Value, canonical
from irkit.core.builtin import scalar_type
from irkit.dialects.meaning.flags import FastMath, fastmath_flags
from irkit.dialects.meaning.floats import (
    AddFloats,
    DivideFloats,
    Maximum,
    MaximumNumber,
    Minimum,
    MinimumNumber,
    MultiplyFloats,
    Negate,
    SubtractFloats,
)
from irkit.dialects.meaning.patterns.matching import beside, has_constant, with_constant

Extremum = Minimum | Maximum | MinimumNumber | MaximumNumber


def _negated(op: Op | None) -> Value | None:
    if op is None or Negate not in op.interfaces:
        return None
    (operand,) = op.operands
    has_sign = not scalar_type(operand.type).format.exponent_only
    return operand if has_sign else None


@canonical
def cancel_negations(op: Negate) -> Replacement:
    return _negated(op.operands[0].op)


def _add_constant(op: AddFloats | SubtractFloats, value: Value, number: float) -> Replacement:
    if number != 0:
        return None
    # Adding 0.0 turns -0.0 into 0.0.
    adds_negative_zero = (math.copysign(1, number) < 0) == isinstance(op, AddFloats)
    return value if adds_negative_zero or FastMath.nsz in fastmath_flags(op) else None


@canonical
def simplify_float_sum(op: AddFloats | SubtractFloats) -> Replacement:
    lhs, rhs = op.operands
    return with_constant(op, _add_constant) if has_constant(lhs.op, rhs.op) else None


def _scale_by_constant(
    op: MultiplyFloats | DivideFloats, value: Value, number: float
) -> Replacement:
    if number == 1:
        return value
    if number != 0 or not isinstance(op, MultiplyFloats):
        return None
    may_vanish = (FastMath.nnan | FastMath.nsz) in fastmath_flags(op)
    return beside(op, value) if may_vanish else None


@canonical
def simplify_float_product(op: MultiplyFloats | DivideFloats) -> Replacement:
    lhs, rhs = op.operands
    left, right = lhs.op, rhs.op
    if has_constant(left, right):
        return with_constant(op, _scale_by_constant)
    if (first := _negated(left)) and (second := _negated(right)):
        op.operands = (first, second)
        return op
    return None


def _bound_by_constant(op: Extremum, value: Value, number: float) -> Replacement:
    if isinstance(op, MinimumNumber | MaximumNumber):
        if math.isnan(number):
            return value
        winner = -math.inf if isinstance(op, MinimumNumber) else math.inf
        return beside(op, value) if number == winner else None
    loser = math.inf if isinstance(op, Minimum) else -math.inf
    return value if number == loser else None


@canonical
def simplify_float_extremum(op: Extremum) -> Replacement:
    lhs, rhs = op.operands
    if lhs is rhs:
        return lhs
    return with_constant(op, _bound_by_constant) if has_constant(lhs.op, rhs.op) else None
