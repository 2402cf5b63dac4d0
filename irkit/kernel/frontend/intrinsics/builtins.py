"""Python's built-in functions of numbers, and the `operator` module."""

import functools
import math
import operator
from typing import Any

from irkit.core import IRError
from irkit.kernel import language
from irkit.kernel.frontend import operators, prelude
from irkit.kernel.frontend.intrinsics.registry import compiles
from irkit.kernel.frontend.kinds import FLOAT, INT
from irkit.kernel.frontend.numbers.arithmetic import SYMBOLS, Operator
from irkit.kernel.frontend.numbers.comparisons import Relation, extremum
from irkit.kernel.frontend.numbers.conversions import cast
from irkit.kernel.frontend.numbers.logic import both, check, either, truth
from irkit.kernel.frontend.sequences import items_of
from irkit.kernel.frontend.values import Numeric, is_number, kind_of, known

_UNARY = (operator.neg, operator.pos, operator.invert, operator.abs)


def _register_operator(function: Operator) -> None:
    if function in _UNARY:
        compiles(function)(lambda operand, /: operators.unary(function, operand))
    elif function in SYMBOLS:
        compiles(function)(lambda lhs, rhs, /: operators.binary(function, lhs, rhs))
    else:
        compiles(function)(lambda lhs, rhs, /: operators.relate(function, lhs, rhs))


for _function in (*SYMBOLS, *operators.RELATIONS.values()):
    _register_operator(_function)

compiles(abs)(lambda value, /: operators.unary(operator.abs, value))
compiles(pow)(lambda base, exp: operators.binary(operator.pow, base, exp))
compiles(bool)(lambda value=False, /: truth(value))
compiles(prelude.require)(check)
compiles(prelude.like)(lambda model, value: cast(value, kind_of(model)))


@compiles(int)
def to_int(value: Any = 0, /) -> Numeric:
    exact = known(value) if is_number(value) else None
    if isinstance(exact, int) or (exact is not None and math.isfinite(exact)):
        return int(exact)
    return cast(value, INT)


@compiles(float)
def _to_float(value: Any = 0.0, /) -> Numeric:
    if not isinstance(value, str):
        return cast(value, FLOAT)
    try:
        return float(value)
    except ValueError as error:
        raise IRError(str(error)) from None


@compiles(divmod)
def _divmod(lhs: Any, rhs: Any, /) -> tuple[Any, Any]:
    return operators.binary(operator.floordiv, lhs, rhs), operators.binary(operator.mod, lhs, rhs)


def _extreme(relation: Relation, first: Any, /, *others: Any) -> Numeric:
    values = (first, *others) if others else items_of(first)
    if not values:
        raise IRError("an empty sequence has no least or greatest item")
    return extremum(relation, *values)


compiles(min)(functools.partial(_extreme, operator.lt))
compiles(max)(functools.partial(_extreme, operator.gt))


@compiles(language.clamp)
def _clamp(value: Any, low: Any, high: Any) -> Any:
    def clamped(value: Numeric, low: Numeric, high: Numeric) -> Numeric:
        return extremum(operator.lt, extremum(operator.gt, value, low), high)

    return operators.elementwise(clamped, value, low, high)


@compiles(sum)
def _sum(items: Any, /, start: Any = 0) -> Any:
    return functools.reduce(
        functools.partial(operators.binary, operator.add), items_of(items), start
    )


@compiles(math.prod)
def _prod(items: Any, /, *, start: Any = 1) -> Any:
    return functools.reduce(
        functools.partial(operators.binary, operator.mul), items_of(items), start
    )


@compiles(all)
def _all(items: Any, /) -> Numeric:
    return functools.reduce(both, map(truth, items_of(items)), truth(True))


@compiles(any)
def _any(items: Any, /) -> Numeric:
    return functools.reduce(either, map(truth, items_of(items)), truth(False))
