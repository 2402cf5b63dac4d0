"""Comparisons of integers, and of floats."""

import math

from irkit.core import POISON, Op, Replacement, Value, canonical
from irkit.core.builtin import i1, scalar_type
from irkit.core.interfaces.mirroring import Mirrored
from irkit.dialects.meaning.casts import IntegerToFloat, SignedToFloat, SignExtend, ZeroExtend
from irkit.dialects.meaning.flags import FloatPredicate, IntPredicate
from irkit.dialects.meaning.floats import CompareFloats, compare_floats
from irkit.dialects.meaning.integers import CompareIntegers, Subtract, compare_integers
from irkit.dialects.meaning.patterns.casts import unextended
from irkit.dialects.meaning.patterns.matching import (
    build_like,
    extremes,
    has_constant,
    is_constant,
    number_like,
    splat,
)

EQUALITIES = (IntPredicate.eq, IntPredicate.ne)

_WHOLE_BOUNDS = {"lt": math.ceil, "le": math.floor, "gt": math.floor, "ge": math.ceil}


def _move_constant_right(op: CompareIntegers | CompareFloats) -> Op:
    mirrored = Mirrored.of(op)
    assert mirrored is not None
    for field, value in mirrored.mirrored_properties().items():
        setattr(op, field, value)
    op.operands = op.operands[::-1]
    return op


def _test_equality(op: CompareIntegers, value: Value, number: int) -> Replacement:
    definition = value.op
    is_truth_test = op.predicate is (IntPredicate.eq if number else IntPredicate.ne)
    if is_truth_test and scalar_type(value.type) is i1:
        return value
    if number != 0:
        return None
    if isinstance(definition, SignExtend | ZeroExtend):
        return definition.operand if is_truth_test and definition.source is i1 else None
    if isinstance(definition, Subtract):
        op.operands = definition.operands
        return op
    return None


def _compare_with_constant(op: CompareIntegers) -> Replacement:
    if not is_constant(op.rhs):
        return _move_constant_right(op)
    number, predicate = splat(op.rhs), op.predicate
    if not isinstance(number, int):
        return number_like(POISON, op.result, op) if number is POISON else None
    if predicate in EQUALITIES:
        return _test_equality(op, op.lhs, number)
    lowest, highest = extremes(scalar_type(op.lhs.type), signed=predicate < IntPredicate.ult)
    if lowest is None or highest is None or number not in (lowest, highest):
        return None
    outcomes = {compare_integers(predicate, end, number) for end in (lowest, highest)}
    return number_like(outcomes.pop(), op.result, op) if len(outcomes) == 1 else None


@canonical
def simplify_integer_comparison(op: CompareIntegers) -> Replacement:
    lhs, rhs = op.operands
    left, right = lhs.op, rhs.op
    if lhs is rhs:
        return number_like(compare_integers(op.predicate, 0, 0), op.result, op)
    if has_constant(left, right):
        return _compare_with_constant(op)
    if (narrow := unextended(left, right)) is None:
        return None
    # A zero extension makes negative values the highest, so it keeps only the unsigned order.
    if isinstance(left, ZeroExtend) and IntPredicate.slt <= op.predicate <= IntPredicate.sge:
        return None
    op.operands = narrow
    return op


def _compare_converted(op: CompareFloats, cast: IntegerToFloat, number: float) -> Replacement:
    """Near a small constant whole numbers convert exactly, so the integer decides alone."""
    format, scalar, relation = cast.target.format, cast.source, op.predicate.name[1:]
    if format.width < 16 or abs(number) >= 2**format.mantissa_bits:
        return None
    signed = isinstance(cast, SignedToFloat)
    lowest = scalar.minimum if signed else 0
    highest = lowest + scalar.mask
    if relation in _WHOLE_BOUNDS:
        bound, name = _WHOLE_BOUNDS[relation](number), ("s" if signed else "u") + relation
        varies = lowest <= bound <= highest
    else:
        bound, name = int(number), relation
        varies = relation in ("eq", "ne") and bound == number and lowest <= bound <= highest
    if not varies:
        return number_like(compare_floats(op.predicate, lowest, number), op.result, op)
    limit = number_like(bound, cast.operand, op)
    return build_like(op, CompareIntegers, IntPredicate[name], cast.operand, limit)


@canonical
def simplify_float_comparison(op: CompareFloats) -> Replacement:
    lhs, rhs = op.operands
    if op.predicate in (FloatPredicate.false, FloatPredicate.true):
        return number_like(op.predicate is FloatPredicate.true, op.result, op)
    if not has_constant(lhs.op, rhs.op):
        return None
    if not is_constant(rhs):
        return _move_constant_right(op)
    number = splat(rhs)
    if not isinstance(number, float):
        return number_like(POISON, op.result, op) if number is POISON else None
    if math.isnan(number):
        return number_like(compare_floats(op.predicate, number, number), op.result, op)
    return _compare_converted(op, lhs.op, number) if isinstance(lhs.op, IntegerToFloat) else None
