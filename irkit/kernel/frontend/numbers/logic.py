"""Truth, and checks that fault."""

import enum
from typing import Any

from irkit.dialects import arith, cube
from irkit.kernel.frontend.kinds import BOOL
from irkit.kernel.frontend.numbers.conversions import cast, converted
from irkit.kernel.frontend.values import Number, Numeric, refuse
from irkit.kernel.language.markers import Named


def truth(value: Any) -> Numeric:
    """A weak bool."""
    if isinstance(value, Number):
        return cast(value, BOOL)
    is_plain = isinstance(value, int | float | str | tuple | enum.Enum | Named | None)
    if not is_plain and not callable(value):
        refuse("a condition must be a number", value)
    return bool(value)


def negation(condition: Numeric) -> Numeric:
    if not isinstance(condition, Number):
        return not condition
    return Number(BOOL, arith.XOrI(condition.value, converted(True, BOOL)).result)


def both(first: Numeric, second: Numeric) -> Numeric:
    """Of two weak bools."""
    if isinstance(first, Number) and isinstance(second, Number):
        return Number(BOOL, arith.AndI(first.value, second.value).result)
    return (second and first) if isinstance(first, Number) else (first and second)


def either(first: Numeric, second: Numeric) -> Numeric:
    """Of two weak bools."""
    if isinstance(first, Number) and isinstance(second, Number):
        return Number(BOOL, arith.OrI(first.value, second.value).result)
    return (second or first) if isinstance(first, Number) else (first or second)


def check(condition: Any, message: str, kind: cube.FaultKind = cube.FaultKind.value) -> None:
    if (holds := truth(condition)) is not True:
        cube.Check(converted(holds, BOOL), kind, message)
