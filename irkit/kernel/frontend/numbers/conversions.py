"""A number as another type."""

from typing import Any

from irkit.core import IRError, Op, Value
from irkit.dialects import arith, cube
from irkit.dialects.meaning.flags import FloatPredicate, IntPredicate
from irkit.kernel.frontend.emission import constant, folded
from irkit.kernel.frontend.kinds import FLOAT, INT, Kind, promote
from irkit.kernel.frontend.values import Number, Numeric, describe, kind_of, known, number, refuse


def converted(source: Any, kind: Kind) -> Value:
    """The conversion that happens unasked, which a weak constant must fit."""
    if isinstance(source, int) and kind.type.is_integer and kind.type.wrapped(source) != source:
        name = "the 64 bits of a run-time int" if kind.weak else kind
        raise IRError(f"{describe(source)} does not fit in {name}")
    return _cast(source, kind)


def cast(source: Any, kind: Kind) -> Numeric:
    return number(kind, _cast(source, kind))


def as_kind(source: Any, kind: Kind) -> Number:
    return Number(kind, converted(source, kind))


def as_operand(source: Any, kind: Kind) -> Number:
    """For an operator. Unlike a cast or a store, that does not saturate an 8-bit float."""
    if kind.is_float and kind.type.bits == 8 and kind_of(source).weak:
        return Number(kind, folded(arith.TruncF(converted(source, FLOAT), kind.ir)))
    return as_kind(source, kind)


def as_index(source: Any, what: str) -> Numeric:
    """A weak integer, as Python's `operator.index` gives."""
    if not isinstance(source, Number | int) or kind_of(source).is_float:
        refuse(f"{what} must be an integer", source)
    return cast(source, INT) if known(source) is None else int(known(source))


def select(condition: Numeric, chosen: Numeric, other: Numeric) -> Numeric:
    """One of two numbers, in the kind that they promote to. `condition` is a bool."""
    kind = promote(kind_of(chosen), kind_of(other))
    if (is_chosen := known(condition)) is not None:
        return number(kind, converted(chosen if is_chosen else other, kind))
    assert isinstance(condition, Number)
    choice = arith.Select(condition.value, converted(chosen, kind), converted(other, kind))
    return Number(kind, choice.result)


def to_stored(source: Any, kind: Kind) -> Value:
    value = converted(source, kind)
    return value if kind.stored is kind.ir else cube.Cast(value, kind.stored).result


def from_stored(value: Value, kind: Kind) -> Number:
    return Number(kind, value if kind.stored is kind.ir else cube.Cast(value, kind.ir).result)


def _cast(source: Any, target: Kind) -> Value:
    kind = kind_of(source)
    if isinstance(source, Number) and kind.ir is target.ir:
        return source.value
    if target.is_float and isinstance(source, Number) and source.whole:
        return _cast(source.whole, target)
    if (found := known(source)) is not None:
        return constant(target.type.nearest(found), target.ir)
    return folded(_conversion(source.value, kind, target))


def _conversion(value: Value, source: Kind, target: Kind) -> Op:
    if target.is_bool:
        zero = constant(0, source.ir)
        if source.is_float:
            return arith.CmpF(FloatPredicate.une, value, zero)
        return arith.CmpI(IntPredicate.ne, value, zero)
    if source.is_float and not target.is_float:
        saturated = cube.Cast(value, target.stored)
        return saturated if target.stored is target.ir else cube.Cast(saturated, target.ir)
    if target.is_float and target.type.bits == 8:
        return cube.Cast(to_stored(Number(source, value), source), target.ir)
    if target.is_float and not source.is_float:
        return (arith.SIToFP if source.is_signed else arith.UIToFP)(value, target.ir)
    if source.type.bits == target.type.bits:
        return cube.Cast(value, target.ir)
    if source.type.bits > target.type.bits:
        return (arith.TruncF if source.is_float else arith.TruncI)(value, target.ir)
    if source.is_float:
        return arith.ExtF(value, target.ir)
    return (arith.ExtSI if source.is_signed else arith.ExtUI)(value, target.ir)
