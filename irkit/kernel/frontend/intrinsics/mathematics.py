"""The `math` module, `round`, `ik.rsqrt` and `ik.fma`, which keep a float's type."""

import functools
import math
import operator
from collections.abc import Callable
from typing import Any

from irkit.core import IRError, Op
from irkit.dialects import arith
from irkit.dialects import math as ops
from irkit.kernel import language
from irkit.kernel.frontend import prelude
from irkit.kernel.frontend.emission import call_prelude, folded
from irkit.kernel.frontend.intrinsics.builtins import to_int
from irkit.kernel.frontend.intrinsics.registry import compiles
from irkit.kernel.frontend.kinds import BOOL, FLOAT, INT, promote
from irkit.kernel.frontend.numbers import floats
from irkit.kernel.frontend.numbers.arithmetic import binary
from irkit.kernel.frontend.numbers.conversions import as_index, as_kind
from irkit.kernel.frontend.operators import elementwise
from irkit.kernel.frontend.sequences import items_of, unpack
from irkit.kernel.frontend.values import Number, Numeric, kind_of, known, number

_OpClass = Callable[..., Op]

_UNARY: dict[Any, _OpClass] = {
    math.fabs: ops.AbsF,
    math.sqrt: ops.Sqrt,
    math.cbrt: ops.Cbrt,
    math.exp: ops.Exp,
    math.exp2: ops.Exp2,
    math.expm1: ops.ExpM1,
    math.log2: ops.Log2,
    math.log10: ops.Log10,
    math.log1p: ops.Log1p,
    math.sin: ops.Sin,
    math.cos: ops.Cos,
    math.tan: ops.Tan,
    math.asin: ops.Asin,
    math.acos: ops.Acos,
    math.atan: ops.Atan,
    math.sinh: ops.Sinh,
    math.cosh: ops.Cosh,
    math.tanh: ops.Tanh,
    math.asinh: ops.Asinh,
    math.acosh: ops.Acosh,
    math.atanh: ops.Atanh,
    math.erf: ops.Erf,
    math.erfc: ops.Erfc,
}
_BINARY: dict[Any, Callable[..., Any]] = {
    math.atan2: functools.partial(floats.apply, ops.Atan2),
    math.copysign: functools.partial(floats.apply, ops.CopySign),
    math.fmod: functools.partial(floats.apply, arith.RemF),
    math.pow: floats.power,
    math.remainder: functools.partial(call_prelude, prelude.remainder),
}
_TO_INTEGER: dict[Any, _OpClass] = {
    math.floor: ops.Floor,
    math.ceil: ops.Ceil,
    math.trunc: ops.Trunc,
    round: ops.RoundEven,
}
_TESTS: dict[Any, _OpClass] = {
    math.isnan: ops.IsNaN,
    math.isinf: ops.IsInf,
    math.isfinite: ops.IsFinite,
}
_OF_CONSTANTS = (math.gamma, math.lgamma, math.factorial, math.comb, math.perm, math.ulp)


def _as_floats(*values: Any) -> list[Number]:
    """In the float kind that they promote to. Integers alone give a weak float, as in Python."""
    kind = functools.reduce(promote, map(kind_of, values))
    return [as_kind(value, kind if kind.is_float else FLOAT) for value in values]


def _compute(rule: Callable[..., Any], *arguments: Any) -> Any:
    def of_numbers(*values: Any) -> Numeric:
        result = floats.widely(rule, *_as_floats(*values))
        return number(result.kind, result.value)

    return elementwise(of_numbers, *arguments)


def _by_op(op: _OpClass, value: Any, /) -> Any:
    return _compute(functools.partial(floats.apply, op), value)


def _of_two(rule: Callable[..., Any], x: Any, y: Any, /) -> Any:
    return _compute(rule, x, y)


def _to_integer(op: _OpClass, value: Any, /) -> Numeric:
    if not kind_of(value).is_float:
        return to_int(value)
    # An integer has no negative zero.
    whole = binary(operator.add, _by_op(op, value), 0.0)
    if not isinstance(whole, Number) or known(whole) is not None:
        return to_int(whole) if math.isfinite(known(whole)) else whole
    return Number(INT, as_kind(whole, INT).value, whole)


def _test(op: _OpClass, value: Any, /) -> Numeric:
    return number(BOOL, folded(op(*(each.value for each in _as_floats(value)))))


def _of_constants(function: Callable[..., Any], *arguments: Any) -> Any:
    if any(kind_of(each) and known(each) is None for each in arguments):
        raise IRError(f"math.{function.__name__} needs arguments that are known at compile time")
    try:
        return function(*map(known, arguments))
    except (ArithmeticError, TypeError, ValueError) as error:
        raise IRError(f"math.{function.__name__}: {error}") from None


def _register(rules: dict[Any, Any], handler: Callable[..., Any]) -> None:
    for function, rule in rules.items():
        compiles(function)(functools.partial(handler, rule))


_register(_UNARY, _by_op)
_register(_BINARY, _of_two)
_register(_TO_INTEGER, _to_integer)
_register(_TESTS, _test)
_register({function: function for function in _OF_CONSTANTS}, _of_constants)
compiles(language.rsqrt)(lambda value: _by_op(ops.Rsqrt, value))
compiles(math.degrees)(lambda x, /: _compute(lambda x: binary(operator.mul, x, 180 / math.pi), x))
compiles(math.radians)(lambda x, /: _compute(lambda x: binary(operator.mul, x, math.pi / 180), x))
compiles(math.modf)(lambda x, /: call_prelude(prelude.modf, *_as_floats(x)))
compiles(math.frexp)(lambda x, /: call_prelude(prelude.frexp, *_as_floats(x)))


@compiles(math.isclose)
def _isclose(a: Any, b: Any, *, rel_tol: Any = 1e-9, abs_tol: Any = 0.0) -> Any:
    return call_prelude(prelude.isclose, a, b, rel_tol, abs_tol)


@compiles(math.log)
def _log(x: Any, base: Any = None, /) -> Any:
    def quotient(x: Number, base: Number) -> Number:
        return floats.apply(arith.DivF, floats.apply(ops.Log, x), floats.apply(ops.Log, base))

    return _by_op(ops.Log, x) if base is None else _compute(quotient, x, base)


@compiles(language.fma)
def _fma(first: Any, second: Any, addend: Any) -> Any:
    def of_numbers(*values: Any) -> Numeric:
        result = floats.apply(ops.Fma, *_as_floats(*values))
        return number(result.kind, result.value)

    return elementwise(of_numbers, first, second, addend)


if hasattr(math, "fma"):
    compiles(math.fma)(_fma)


@compiles(math.hypot)
def _hypot(first: Any, /, *others: Any) -> Any:
    return _compute(functools.partial(call_prelude, prelude.hypot), first, *others)


@compiles(math.dist)
def _dist(p: Any, q: Any, /) -> Any:
    start = items_of(p)
    pairs = zip(start, unpack(q, len(start)), strict=True)
    return _hypot(0, *(binary(operator.sub, *_as_floats(*pair)) for pair in pairs))


@compiles(math.ldexp)
def _ldexp(x: Any, exponent: Any, /) -> Any:
    return call_prelude(prelude.ldexp, *_as_floats(x), as_index(exponent, "the exponent"))


def _of_integers(exact: Callable[..., int], helper: Any, *arguments: Any) -> Any:
    indices = [as_index(each, f"an argument of math.{exact.__name__}") for each in arguments]
    if any(isinstance(each, Number) for each in indices):
        return call_prelude(helper, *arguments)
    return _of_constants(exact, *indices)


@compiles(math.isqrt)
def _isqrt(n: Any, /) -> Any:
    return _of_integers(math.isqrt, prelude.isqrt, n)


@compiles(math.gcd)
def _gcd(*integers: Any) -> Any:
    step = functools.partial(_of_integers, math.gcd, prelude.gcd)
    return to_int(functools.reduce(step, integers, 0))


@compiles(math.lcm)
def _lcm(*integers: Any) -> Any:
    step = functools.partial(_of_integers, math.lcm, prelude.lcm)
    return to_int(functools.reduce(step, integers, 1))
