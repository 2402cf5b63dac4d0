"""Division, shifts and powers of integers that have one kind. Everything wraps."""

import operator
from collections.abc import Callable
from typing import Any

from irkit.core import Op
from irkit.dialects import arith, cube
from irkit.kernel.frontend import prelude
from irkit.kernel.frontend.emission import call_prelude, folded
from irkit.kernel.frontend.numbers.comparisons import holds
from irkit.kernel.frontend.numbers.conversions import as_kind, converted, select
from irkit.kernel.frontend.numbers.intervals import interval, lies_within, may_equal
from irkit.kernel.frontend.numbers.logic import both, check
from irkit.kernel.frontend.values import Number, Numeric, known


def apply(op: Callable[..., Op], lhs: Number, rhs: Numeric) -> Number:
    return Number(lhs.kind, folded(op(lhs.value, converted(rhs, lhs.kind))))


def floor_divide(lhs: Number, rhs: Number) -> Numeric:
    if not _check_divisor(rhs):
        return lhs
    if _is_power_of_two(rhs):
        return shift_right(lhs, as_kind(known(rhs).bit_length() - 1, lhs.kind))
    if _are_natural(lhs, rhs):
        return apply(arith.DivUI, lhs, rhs)
    if not _may_overflow(lhs, rhs):
        return apply(arith.FloorDivSI, lhs, rhs)
    negates = holds(operator.eq, rhs, -1)
    quotient = apply(arith.FloorDivSI, lhs, select(negates, 1, rhs))
    return select(negates, apply(arith.SubI, as_kind(0, lhs.kind), lhs), quotient)


def modulo(lhs: Number, rhs: Number) -> Numeric:
    if not _check_divisor(rhs):
        return lhs
    if _is_power_of_two(rhs):
        return apply(arith.AndI, lhs, known(rhs) - 1)
    if _are_natural(lhs, rhs):
        return apply(arith.RemUI, lhs, rhs)
    divisor = select(holds(operator.eq, rhs, -1), 1, rhs) if _may_overflow(lhs, rhs) else rhs
    rest = apply(arith.RemSI, lhs, divisor)
    if interval(rhs)[0] >= 0:
        is_off = holds(operator.lt, rest, 0)
    else:
        signs_differ = holds(operator.lt, apply(arith.XOrI, rest, rhs), 0)
        is_off = both(holds(operator.ne, rest, 0), signs_differ)
    return select(is_off, apply(arith.AddI, rest, rhs), rest)


def shift_left(lhs: Number, rhs: Number) -> Numeric:
    return _shift_to_zero(arith.ShLI, lhs, rhs)


def shift_right(lhs: Number, rhs: Number) -> Numeric:
    if not lhs.kind.is_signed:
        return _shift_to_zero(arith.ShRUI, lhs, rhs)
    most = lhs.kind.type.bits - 1
    amount = rhs if lies_within(rhs, 0, most) else apply(arith.MinUI, rhs, most)
    return apply(arith.ShRSI, lhs, amount)


def power(lhs: Number, rhs: Number) -> Numeric:
    if interval(rhs)[0] < 0:
        check(holds(operator.ge, rhs, 0), "integers cannot be raised to negative integer powers")
    if (exponent := known(rhs)) is None:
        result: Numeric = call_prelude(prelude.integer_power, lhs, rhs)
        return result
    return repeated_product(lhs, max(exponent, 0), arith.MulI)


def repeated_product(base: Number, count: int, multiply: Callable[..., Any]) -> Number:
    """By squaring."""
    result = base if count else as_kind(1, base.kind)
    for digit in f"{count:b}"[1:]:
        result = apply(multiply, result, result)
        if digit == "1":
            result = apply(multiply, result, base)
    return result


def _shift_to_zero(op: Callable[..., Op], lhs: Number, rhs: Number) -> Numeric:
    """An amount that is negative, or is the width or more, shifts every bit out."""
    most = lhs.kind.type.bits - 1
    if lies_within(rhs, 0, most):
        return apply(op, lhs, rhs)
    amount = apply(arith.AndI, rhs, most)
    return select(holds(operator.eq, amount, rhs), apply(op, lhs, amount), 0)


def _check_divisor(divisor: Number) -> bool:
    """Fault if it is zero. False if it always is."""
    if may_equal(divisor, 0):
        check(divisor, "", cube.FaultKind.zero_division)
    return bool(known(divisor) != 0)


def _is_power_of_two(value: Number) -> bool:
    found = known(value)
    return found is not None and found > 0 and found.bit_count() == 1


def _are_natural(*values: Number) -> bool:
    return all(interval(value)[0] >= 0 for value in values)


def _may_overflow(lhs: Number, rhs: Number) -> bool:
    return may_equal(lhs, lhs.kind.type.minimum) and may_equal(rhs, -1)
