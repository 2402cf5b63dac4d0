"""Operations on floats that have one kind."""

import functools
from collections.abc import Callable
from typing import Any

from irkit.core import Op
from irkit.dialects import arith, math
from irkit.kernel.frontend import prelude
from irkit.kernel.frontend.emission import call_prelude, emission, folded
from irkit.kernel.frontend.kinds import Kind
from irkit.kernel.frontend.numbers.conversions import as_kind
from irkit.kernel.frontend.numbers.integers import repeated_product
from irkit.kernel.frontend.values import Number, known
from irkit.kernel.language import f32

# Under fastmath, this many products in a row keep the error well within what is allowed.
_MOST_FACTORS = 32


def apply(op: Callable[..., Op], *operands: Number) -> Number:
    values = [operand.value for operand in operands]
    return Number(operands[0].kind, folded(op(*values, fastmath=emission().fastmath)))


def widely(compute: Callable[..., Any], *operands: Number) -> Number:
    """As NumPy does for a narrow float: compute in f32, and round once at the end."""
    kind = operands[0].kind
    if kind.type.bits >= 32:
        return as_kind(compute(*operands), kind)
    result = as_kind(compute(*(as_kind(operand, Kind(f32)) for operand in operands)), Kind(f32))
    return Number(kind, folded(arith.TruncF(result.value, kind.ir)))


def by_prelude(function: Callable[..., Any], *operands: Number) -> Number:
    return widely(functools.partial(call_prelude, function), *operands)


def floor_divide(lhs: Number, rhs: Number) -> Number:
    return by_prelude(prelude.float_floor_divide, lhs, rhs)


def modulo(lhs: Number, rhs: Number) -> Number:
    return by_prelude(prelude.float_modulo, lhs, rhs)


def power(lhs: Number, rhs: Number) -> Number:
    return widely(_power, lhs, rhs)


def _power(base: Number, exponent: Number) -> Number:
    """Products, a quotient and a root stand in where they round once, or fastmath allows more."""
    count = known(exponent)
    if count is None:
        return apply(math.PowF, base, exponent)
    is_short = abs(count) <= _MOST_FACTORS / 2 and (2 * count).is_integer()
    if count not in (-1, 0, 0.5, 1, 2) and not (emission().fastmath and is_short):
        return apply(math.PowF, base, exponent)
    if not count.is_integer():
        base, count = as_kind(call_prelude(prelude.half_power, base), base.kind), 2 * count
    if count < 0:
        base = apply(arith.DivF, as_kind(1, base.kind), base)
    multiply = functools.partial(arith.MulF, fastmath=emission().fastmath)
    return repeated_product(base, int(abs(count)), multiply)
