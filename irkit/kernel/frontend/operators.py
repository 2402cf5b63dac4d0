"""Python's operators on any values: numbers, vectors, tuples and other constants."""

import ast
import enum
import functools
import operator
from collections.abc import Callable
from typing import Any

from irkit.core import IRError
from irkit.kernel.frontend.constants import as_type
from irkit.kernel.frontend.numbers import arithmetic, comparisons
from irkit.kernel.frontend.numbers.arithmetic import SYMBOLS, Operator
from irkit.kernel.frontend.numbers.comparisons import Relation
from irkit.kernel.frontend.numbers.logic import both, either, negation, truth
from irkit.kernel.frontend.sequences import items_of
from irkit.kernel.frontend.values import (
    Array,
    Number,
    Numeric,
    Range,
    describe,
    is_number,
    kind_of,
    known,
)
from irkit.kernel.language import Vector
from irkit.kernel.language.types import ScalarType

OPERATORS: dict[type[ast.AST], Operator] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.MatMult: operator.matmul,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}
RELATIONS: dict[type[ast.AST], Relation] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def elementwise(function: Callable[..., Any], *operands: Any) -> Any:
    """`function` of numbers, or of each component where some operands are vectors."""
    vectors = [operand for operand in operands if isinstance(operand, Vector)]
    if not vectors:
        return function(*operands)
    try:
        columns = [vectors[0].matched(operand) for operand in operands]
    except ValueError as error:
        raise IRError(str(error)) from None
    return Vector(*map(function, *columns))


def binary(function: Operator, lhs: Any, rhs: Any) -> Any:
    if all(is_number(each) or isinstance(each, Vector) for each in (lhs, rhs)):
        return elementwise(functools.partial(arithmetic.binary, function), lhs, rhs)
    for sequence in (tuple, str):
        if function is operator.add and isinstance(lhs, sequence) and isinstance(rhs, sequence):
            return function(lhs, rhs)
    if function is operator.mul and {type(lhs), type(rhs)} == {tuple, int}:
        return lhs * rhs
    raise _undefined(SYMBOLS[function], lhs, rhs)


def unary(function: Operator, operand: Any) -> Any:
    if not is_number(operand) and not isinstance(operand, Vector):
        raise _undefined(SYMBOLS[function], operand)
    return elementwise(functools.partial(arithmetic.unary, function), operand)


def comparison(op: ast.cmpop, lhs: Any, rhs: Any) -> Numeric:
    if isinstance(op, ast.Is | ast.IsNot):
        return _is(lhs, rhs) == isinstance(op, ast.Is)
    if isinstance(op, ast.In | ast.NotIn):
        found = _contains(rhs, lhs)
        return found if isinstance(op, ast.In) else negation(found)
    return relate(RELATIONS[type(op)], lhs, rhs)


def relate(relation: Relation, lhs: Any, rhs: Any) -> Numeric:
    if is_number(lhs) and is_number(rhs):
        return comparisons.compare(relation, lhs, rhs)
    if relation not in (operator.eq, operator.ne):
        raise IRError(f"cannot order {describe(lhs)} and {describe(rhs)}")
    same = equal(lhs, rhs)
    return same if relation is operator.eq else negation(same)


def equal(lhs: Any, rhs: Any) -> Numeric:
    """A weak bool."""
    if is_number(lhs) and is_number(rhs):
        return comparisons.holds(operator.eq, lhs, rhs)
    if isinstance(lhs, tuple) and isinstance(rhs, tuple):
        return len(lhs) == len(rhs) and functools.reduce(both, map(equal, lhs, rhs), truth(True))
    if lhs is None or rhs is None:
        return lhs is rhs
    if isinstance(lhs, ScalarType) or isinstance(rhs, ScalarType):
        return as_type(lhs) == as_type(rhs)
    if all(_is_symbol(each) or isinstance(each, str) or is_number(each) for each in (lhs, rhs)):
        return bool(lhs == rhs)
    raise _undefined("==", lhs, rhs)


def _is_symbol(value: Any) -> bool:
    """Whether it is a constant whose identity is what matters."""
    return value is None or isinstance(value, enum.Enum) or callable(value)


def _is(lhs: Any, rhs: Any) -> bool:
    are_bools = isinstance(lhs, bool) and isinstance(rhs, bool)
    is_run_time = any(isinstance(each, Number) and known(each) is None for each in (lhs, rhs))
    is_plain = (_is_symbol(lhs) or _is_symbol(rhs)) and not is_run_time
    if not (lhs is None or rhs is None or are_bools or is_plain):
        raise IRError("'is' can only test for None, a function or an enum's member; use '=='")
    return lhs is rhs


def _contains(container: Any, item: Any) -> Numeric:
    if isinstance(container, Range) and container.step == 1 and not kind_of(item).is_float:
        from_start = comparisons.holds(operator.le, container.start, item)
        return both(from_start, comparisons.holds(operator.lt, item, container.stop))
    if isinstance(container, Array):
        raise _undefined("in", item, container)
    matches = [equal(item, each) for each in items_of(container)]
    return functools.reduce(either, matches, truth(False))


def _undefined(symbol: str, *operands: Any) -> IRError:
    error = f"'{symbol}' is not defined for {' and '.join(map(describe, operands))}"
    if any(isinstance(operand, Array) for operand in operands):
        error += "; a unit works on one element at a time"
    return IRError(error)
