"""The range of each integer op's result, from those of its operands.

A rule bounds the exact result for the signed and for the unsigned reading of the operands.
`IntegerRange.between` wraps each, and what both allow is the answer.
"""

import operator
from collections.abc import Callable, Iterable

from irkit.core import implements
from irkit.core.analysis.integer_range import IntegerRange
from irkit.core.interfaces.ranges import BoundedResults
from irkit.dialects.meaning import casts, integers
from irkit.dialects.meaning.flags import IntPredicate, Overflow, overflow_flags
from irkit.dialects.meaning.select import Select

Bounds = tuple[int, int]


def _hull(values: Iterable[int], width: int) -> IntegerRange | None:
    """None if there are no values, as when the op is poison or undefined for all operands."""
    listed = list(values)
    return IntegerRange.between(min(listed), max(listed), width) if listed else None


def _at_corners(
    op: integers.IntegerBinary, compute: Callable[[int, int], int], *readings: Iterable[Bounds]
) -> IntegerRange:
    """For a function that is monotonic in each operand. The signed reading comes first."""
    width, flags = op.scalar.bit_width, overflow_flags(op)
    full = result = IntegerRange.full(width)
    for signed, (lhs, rhs) in zip((True, False), readings, strict=True):
        corners = [compute(left, right) for left in lhs for right in rhs]
        low, high = min(corners), max(corners)
        if (Overflow.nsw if signed else Overflow.nuw) in flags:
            lowest, highest = full.bounds(signed=signed)
            low, high = (max(lowest, min(bound, highest)) for bound in (low, high))
        result = result.intersection(IntegerRange.between(low, high, width))
    return result


@implements(BoundedResults)
def arithmetic_range(
    op: integers.Add | integers.Subtract | integers.Multiply, lhs: IntegerRange, rhs: IntegerRange
) -> IntegerRange:
    if isinstance(op, integers.Multiply):
        compute = operator.mul
    else:
        compute = operator.add if isinstance(op, integers.Add) else operator.sub
    signed = lhs.bounds(signed=True), rhs.bounds(signed=True)
    return _at_corners(op, compute, signed, (lhs.bounds(signed=False), rhs.bounds(signed=False)))


@implements(BoundedResults)
def quotient_range(
    op: integers.Division, lhs: IntegerRange, rhs: IntegerRange
) -> IntegerRange | None:
    low, high = rhs.bounds(signed=op.is_signed)
    divisors = [each for each in (low, -1, 1, high) if each and low <= each <= high]
    dividends = lhs.bounds(signed=op.is_signed)
    return _hull((op.divide(left, right) for left in dividends for right in divisors), lhs.width)


@implements(BoundedResults)
def remainder_range(
    op: integers.RemainderSigned | integers.RemainderUnsigned, lhs: IntegerRange, rhs: IntegerRange
) -> IntegerRange | None:
    low, high = lhs.bounds(signed=op.is_signed)
    divisors = rhs.bounds(signed=op.is_signed)
    largest = max(map(abs, divisors)) - 1
    if largest < 0:
        return None
    if low >= 0 and divisors[0] == divisors[1] and low // (largest + 1) == high // (largest + 1):
        return IntegerRange.between(low % (largest + 1), high % (largest + 1), lhs.width)
    return IntegerRange.between(max(min(low, 0), -largest), min(max(high, 0), largest), lhs.width)


def _known_bits(value: IntegerRange) -> Bounds:
    """The bits that must be set, and those that may be: the bounds share their leading bits."""
    low, high = value.bounds(signed=False)
    varying = (1 << (low ^ high).bit_length()) - 1
    return low & ~varying, low | varying


@implements(BoundedResults)
def and_range(op: integers.And, lhs: IntegerRange, rhs: IntegerRange) -> IntegerRange:
    must, may = map(operator.and_, _known_bits(lhs), _known_bits(rhs))
    return IntegerRange.between(must, min(may, lhs.unsigned_max, rhs.unsigned_max), lhs.width)


@implements(BoundedResults)
def or_range(op: integers.Or, lhs: IntegerRange, rhs: IntegerRange) -> IntegerRange:
    must, may = map(operator.or_, _known_bits(lhs), _known_bits(rhs))
    return IntegerRange.between(max(must, lhs.unsigned_min, rhs.unsigned_min), may, lhs.width)


@implements(BoundedResults)
def xor_range(op: integers.Xor, lhs: IntegerRange, rhs: IntegerRange) -> IntegerRange:
    (left_must, left_may), (right_must, right_may) = _known_bits(lhs), _known_bits(rhs)
    varying = (left_must ^ left_may) | (right_must ^ right_may)
    fixed = left_must ^ right_must
    return IntegerRange.between(fixed & ~varying, fixed | varying, lhs.width)


@implements(BoundedResults)
def shift_range(
    op: integers.ShiftLeft | integers.ShiftRightSigned | integers.ShiftRightUnsigned,
    lhs: IntegerRange,
    rhs: IntegerRange,
) -> IntegerRange | None:
    if rhs.unsigned_min >= lhs.width:
        return None
    amounts = rhs.unsigned_min, min(rhs.unsigned_max, lhs.width - 1)
    if isinstance(op, integers.ShiftLeft):
        readings = [(lhs.bounds(signed=signed), amounts) for signed in (True, False)]
        return _at_corners(op, operator.lshift, *readings)
    values = lhs.bounds(signed=isinstance(op, integers.ShiftRightSigned))
    return _hull((value >> amount for value in values for amount in amounts), lhs.width)


@implements(BoundedResults)
def extremum_range(
    op: integers.MinSigned | integers.MaxSigned | integers.MinUnsigned | integers.MaxUnsigned,
    lhs: IntegerRange,
    rhs: IntegerRange,
) -> IntegerRange:
    signed = isinstance(op, integers.MinSigned | integers.MaxSigned)
    choose = min if isinstance(op, integers.MinSigned | integers.MinUnsigned) else max
    low, high = map(choose, lhs.bounds(signed=signed), rhs.bounds(signed=signed))
    return IntegerRange.between(low, high, lhs.width).intersection(lhs.union(rhs))


@implements(BoundedResults)
def comparison_range(
    op: integers.CompareIntegers, lhs: IntegerRange | None, rhs: IntegerRange | None
) -> IntegerRange | None:
    if lhs is None or rhs is None:
        return None
    if op.predicate in (IntPredicate.eq, IntPredicate.ne):
        is_same = lhs.constant is not None and lhs.constant == rhs.constant
        if not (is_same or _are_apart(lhs, rhs) or _are_apart(rhs, lhs)):
            return None
        return _hull([is_same == (op.predicate is IntPredicate.eq)], 1)
    signed = op.predicate < IntPredicate.ult
    # Bounds in either reading compare as plain numbers, which is what the signed predicates do.
    ordering = op.predicate if signed else IntPredicate[f"s{op.predicate.name[1:]}"]
    extremes = zip(lhs.bounds(signed=signed), reversed(rhs.bounds(signed=signed)), strict=True)
    return _hull((integers.compare_integers(ordering, left, right) for left, right in extremes), 1)


def _are_apart(lower: IntegerRange, higher: IntegerRange) -> bool:
    return lower.signed_max < higher.signed_min or lower.unsigned_max < higher.unsigned_min


@implements(BoundedResults)
def select_range(
    op: Select, condition: IntegerRange, true_value: IntegerRange, false_value: IntegerRange
) -> IntegerRange:
    if condition.constant is None:
        return true_value.union(false_value)
    return true_value if condition.constant else false_value


@implements(BoundedResults)
def cast_range(
    op: casts.FromSigned | casts.FromUnsigned | casts.Truncate, operand: IntegerRange
) -> IntegerRange:
    width = op.target.bit_width
    signed = IntegerRange.between(*operand.bounds(signed=True), width)
    unsigned = IntegerRange.between(*operand.bounds(signed=False), width)
    if width <= operand.width:
        return signed.intersection(unsigned)
    return signed if isinstance(op, casts.FromSigned) else unsigned
