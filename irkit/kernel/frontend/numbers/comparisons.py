"""Comparisons of numbers. An integer is compared by its exact value, whatever it meets."""

import functools
import operator
from collections.abc import Callable
from typing import Any

from irkit.dialects import arith
from irkit.dialects.meaning.flags import FloatPredicate, IntPredicate
from irkit.kernel.frontend.emission import folded
from irkit.kernel.frontend.kinds import BOOL, FLOAT, INT, Kind, promote
from irkit.kernel.frontend.numbers.conversions import as_operand, cast, converted, select
from irkit.kernel.frontend.numbers.intervals import interval, lies_within
from irkit.kernel.frontend.values import Number, Numeric, kind_of, known, number
from irkit.kernel.language import u64

Relation = Callable[[Any, Any], Any]

_MIRRORS: dict[Relation, Relation] = {
    operator.eq: operator.eq,
    operator.ne: operator.ne,
    operator.lt: operator.gt,
    operator.le: operator.ge,
    operator.gt: operator.lt,
    operator.ge: operator.le,
}

# Each float type holds every integer up to this.
_EXACT_UP_TO = {"e5m2": 8, "e4m3": 16, "bf16": 2**8, "f16": 2**11, "f32": 2**24, "f64": 2**53}


def compare(relation: Relation, lhs: Numeric, rhs: Numeric) -> Numeric:
    """`relation` is one of the `operator` module's. The result is weak if both operands are."""
    is_weak = kind_of(lhs).weak and kind_of(rhs).weak
    return cast(holds(relation, lhs, rhs), Kind(BOOL.type, is_weak))


def holds(relation: Relation, lhs: Numeric, rhs: Numeric) -> Numeric:
    """The comparison as a weak bool."""
    left, right = kind_of(lhs), kind_of(rhs)
    if left.is_float and right.is_float:
        return _floats(relation, lhs, rhs)
    if known(lhs) is not None and known(rhs) is not None:
        return bool(relation(known(lhs), known(rhs)))
    if left.is_float:
        return _float_and_integer(relation, lhs, rhs)
    if right.is_float:
        return _float_and_integer(_MIRRORS[relation], rhs, lhs)
    return _integers(relation, lhs, rhs)


def extremum(relation: Relation, *values: Numeric) -> Numeric:
    """Python's `min` for `operator.lt`, and `max` for `operator.gt`. The first of equals wins."""
    return functools.reduce(functools.partial(_better, relation), values)


def _better(relation: Relation, best: Numeric, other: Numeric) -> Numeric:
    kind = promote(kind_of(best), kind_of(other))
    if not isinstance(best, Number) and not isinstance(other, Number):
        chosen = other if relation(other, best) else best
        return float(chosen) if kind.is_float else chosen
    if kind.type.is_integer and all(lies_within(each, *kind.limits) for each in (best, other)):
        lower, upper = (arith.MinSI, arith.MaxSI) if kind.is_signed else (arith.MinUI, arith.MaxUI)
        op = lower if relation is operator.lt else upper
        return number(kind, folded(op(converted(best, kind), converted(other, kind))))
    return select(holds(relation, other, best), other, best)


def _compare_as(kind: Kind, relation: Relation, lhs: Numeric, rhs: Numeric) -> Numeric:
    name = relation.__name__
    operands = converted(lhs, kind), converted(rhs, kind)
    if kind.is_float:
        predicate = FloatPredicate["une" if name == "ne" else f"o{name}"]
        return number(BOOL, folded(arith.CmpF(predicate, *operands)))
    sign = "" if name in ("eq", "ne") else "s" if kind.is_signed else "u"
    return number(BOOL, folded(arith.CmpI(IntPredicate[sign + name], *operands)))


def _floats(relation: Relation, lhs: Numeric, rhs: Numeric) -> Numeric:
    kind = promote(kind_of(lhs), kind_of(rhs))
    if kind.type.bits > 8 or not (kind_of(lhs).weak or kind_of(rhs).weak):
        return _compare_as(kind, relation, lhs, rhs)

    def rounded(value: Numeric) -> Numeric:
        """e4m3 has no infinity, so a weak float beyond its range is left as it is."""
        narrow = cast(as_operand(value, kind), FLOAT)
        return select(holds(operator.eq, narrow, narrow), narrow, cast(value, FLOAT))

    return _compare_as(FLOAT, relation, rounded(lhs), rounded(rhs))


def _integers(relation: Relation, lhs: Numeric, rhs: Numeric) -> Numeric:
    for kind in (promote(kind_of(lhs), kind_of(rhs)), INT, Kind(u64)):
        if not kind.is_float and all(lies_within(each, *kind.limits) for each in (lhs, rhs)):
            return _compare_as(kind, relation, lhs, rhs)
    (left_low, left_high), (right_low, right_high) = interval(lhs), interval(rhs)
    if left_high < right_low or right_high < left_low:
        return bool(relation(left_low, right_low))
    if left_low >= 0:
        relation, lhs, rhs = _MIRRORS[relation], rhs, lhs
    # Now only the left may be negative, and only the right may be beyond i64.
    as_unsigned = _compare_as(Kind(u64), relation, cast(lhs, Kind(u64)), rhs)
    return select(holds(operator.lt, lhs, 0), relation(-1, 0), as_unsigned)


def _float_and_integer(relation: Relation, real: Numeric, integer: Numeric) -> Numeric:
    kind = kind_of(real)
    if isinstance(integer, Number) and integer.whole:
        # A weak float would be rounded if it met the other's type.
        common = promote(Kind(kind.type), Kind(integer.whole.kind.type))
        return _compare_as(common, relation, real, integer.whole)
    if (exact := known(integer)) is not None:
        nearest = kind.type.nearest(exact)
        result = _compare_as(kind, relation, real, nearest)
        if nearest == exact:
            return result
        is_tie = _compare_as(kind, operator.eq, real, nearest)
        return select(is_tie, relation(nearest, exact), result)
    for common in (kind, FLOAT):
        limit = _EXACT_UP_TO[common.type.name]
        is_small = known(real) is not None and abs(known(real)) < limit and common.type.bits > 8
        if is_small or lies_within(integer, -limit, limit):
            return _compare_as(common, relation, real, integer)
    return _float_and_wide_integer(relation, cast(real, FLOAT), integer)


def _float_and_wide_integer(relation: Relation, real: Numeric, integer: Numeric) -> Numeric:
    """Rounding keeps order, so only a tie with the rounded integer needs a closer look."""
    kind = kind_of(integer)
    rounded = cast(integer, FLOAT)
    is_beyond = holds(operator.eq, real, float(kind.type.maximum + 1))
    at_tie = select(is_beyond, relation(1, 0), holds(relation, cast(real, kind), integer))
    return select(holds(operator.eq, real, rounded), at_tie, holds(relation, real, rounded))
