"""Python's arithmetic operators on numbers: the kind that each computes in, and its op."""

import contextlib
import functools
import operator
from collections.abc import Callable
from typing import Any

from irkit.core import IRError
from irkit.dialects import arith, math
from irkit.kernel.frontend.emission import folded
from irkit.kernel.frontend.kinds import FLOAT, INT, Kind, promote
from irkit.kernel.frontend.numbers import floats, integers
from irkit.kernel.frontend.numbers.conversions import as_kind, as_operand, cast
from irkit.kernel.frontend.values import Number, Numeric, kind_of, known, number
from irkit.kernel.language import i8

Operator = Callable[..., Any]
_Rule = Callable[[Number, Number], Numeric]

SYMBOLS: dict[Operator, str] = {
    operator.add: "+",
    operator.sub: "-",
    operator.mul: "*",
    operator.truediv: "/",
    operator.floordiv: "//",
    operator.mod: "%",
    operator.pow: "**",
    operator.lshift: "<<",
    operator.rshift: ">>",
    operator.and_: "&",
    operator.or_: "|",
    operator.xor: "^",
    operator.matmul: "@",
    operator.neg: "-",
    operator.pos: "+",
    operator.invert: "~",
    operator.abs: "abs",
}

_BITWISE: dict[Operator, _Rule] = {
    operator.and_: functools.partial(integers.apply, arith.AndI),
    operator.or_: functools.partial(integers.apply, arith.OrI),
    operator.xor: functools.partial(integers.apply, arith.XOrI),
}
_ON_BOOLS: dict[Operator, _Rule] = {
    **_BITWISE,
    operator.add: _BITWISE[operator.or_],
    operator.mul: _BITWISE[operator.and_],
}
_ON_INTEGERS: dict[Operator, _Rule] = {
    **_BITWISE,
    operator.add: functools.partial(integers.apply, arith.AddI),
    operator.sub: functools.partial(integers.apply, arith.SubI),
    operator.mul: functools.partial(integers.apply, arith.MulI),
    operator.floordiv: integers.floor_divide,
    operator.mod: integers.modulo,
    operator.pow: integers.power,
    operator.lshift: integers.shift_left,
    operator.rshift: integers.shift_right,
}
_ON_FLOATS: dict[Operator, _Rule] = {
    operator.add: functools.partial(floats.apply, arith.AddF),
    operator.sub: functools.partial(floats.apply, arith.SubF),
    operator.mul: functools.partial(floats.apply, arith.MulF),
    operator.truediv: functools.partial(floats.apply, arith.DivF),
    operator.floordiv: floats.floor_divide,
    operator.mod: floats.modulo,
    operator.pow: floats.power,
}

# Literals are exact up to this size. A shift or power beyond it is left to run time.
_MOST_EXACT_BITS = 1 << 16


def binary(function: Operator, lhs: Numeric, rhs: Numeric) -> Numeric:
    if (exact := _of_literals(function, lhs, rhs)) is not None:
        return exact
    kind = _working_kind(function, lhs, rhs)
    rules = _ON_FLOATS if kind.is_float else _ON_BOOLS if kind.is_bool else _ON_INTEGERS
    if function not in rules:
        operands = f"{kind_of(lhs)} and {kind_of(rhs)}"
        reason = f", which promote to {kind}" if kind not in (kind_of(lhs), kind_of(rhs)) else ""
        raise IRError(f"'{SYMBOLS[function]}' is not defined for {operands}{reason}")
    return cast(rules[function](as_operand(lhs, kind), as_operand(rhs, kind)), kind)


def unary(function: Operator, operand: Numeric) -> Numeric:
    kind = kind_of(operand)
    kind = INT if kind.is_bool and kind.weak else kind
    is_sign = function in (operator.neg, operator.pos)
    if (kind.is_bool and is_sign) or (kind.is_float and function is operator.invert):
        raise IRError(f"'{SYMBOLS[function]}' is not defined for {kind}")
    if not isinstance(operand, Number):
        exact: float = function(+operand)
        return exact
    operand = as_kind(operand, kind)
    if function is operator.invert:
        return binary(operator.xor, operand, cast(-1, kind))
    if function is operator.neg:
        return floats.apply(arith.NegF, operand) if kind.is_float else subtract(0, operand)
    if function is operator.abs and kind.is_float:
        return floats.apply(math.AbsF, operand)
    if function is operator.abs and kind.is_signed:
        return number(kind, folded(math.AbsI(operand.value)))
    return operand


def add(lhs: Numeric, rhs: Numeric) -> Numeric:
    """Of two weak integers."""
    return rhs if known(lhs) == 0 else lhs if known(rhs) == 0 else binary(operator.add, lhs, rhs)


def subtract(lhs: Numeric, rhs: Numeric) -> Numeric:
    return binary(operator.sub, lhs, rhs)


def multiply(lhs: Numeric, rhs: Numeric) -> Numeric:
    """Of two weak integers."""
    return rhs if known(lhs) == 1 else lhs if known(rhs) == 1 else binary(operator.mul, lhs, rhs)


def _of_literals(function: Operator, lhs: Numeric, rhs: Numeric) -> float | None:
    """Python's own result. Where Python has none, the rules of run time apply."""
    if isinstance(lhs, Number) or isinstance(rhs, Number):
        return None
    if isinstance(lhs, int) and isinstance(rhs, int):
        growth = {operator.lshift: rhs, operator.pow: rhs * (abs(lhs).bit_length() - 1)}
        if growth.get(function, 0) > _MOST_EXACT_BITS:
            return None
    with contextlib.suppress(ArithmeticError, TypeError, ValueError):
        result = function(lhs, rhs)
        return None if isinstance(result, complex) else result
    return None


def _working_kind(function: Operator, lhs: Numeric, rhs: Numeric) -> Kind:
    kind = promote(kind_of(lhs), kind_of(rhs))
    is_reciprocal = function is operator.pow and kind.weak and (known(rhs) or 0) < 0
    if not kind.is_float and (function is operator.truediv or is_reciprocal):
        return Kind(FLOAT.type, kind.weak)
    if not kind.is_bool or function in _BITWISE:
        return kind
    if kind.weak:
        return INT
    return kind if function in (operator.add, operator.sub, operator.mul) else Kind(i8)
