"""C's math functions on doubles. Each gives a NaN or an infinity where Python's would raise."""

import math
from collections.abc import Callable
from fractions import Fraction

Function = Callable[[float], float]


def _total(function: Function, poles: dict[float, float] | None = None) -> Function:
    """`function` for every argument. An overflow has the sign that the function has at 1 or -1."""

    def compute(value: float) -> float:
        try:
            return function(value)
        except OverflowError:
            return math.copysign(math.inf, function(math.copysign(1, value)))
        except ValueError:
            return (poles or {}).get(value, math.nan)

    return compute


def _whole(choose: Callable[[float], int]) -> Function:
    """Rounding by `choose` that keeps the sign of a zero result."""
    return lambda value: math.copysign(choose(value), value) if math.isfinite(value) else value


def _half_away(value: float) -> int:
    fraction, whole = math.modf(value)
    return int(whole) + int(2 * fraction)


asinh = math.asinh
atan = math.atan
atan2 = math.atan2
cbrt = math.cbrt
copysign = math.copysign
erf = math.erf
erfc = math.erfc
fabs = math.fabs
tanh = math.tanh

acos = _total(math.acos)
acosh = _total(math.acosh)
asin = _total(math.asin)
atanh = _total(math.atanh, {1: math.inf, -1: -math.inf})
cos = _total(math.cos)
cosh = _total(math.cosh)
exp = _total(math.exp)
exp2 = _total(math.exp2)
exp10 = _total(lambda value: math.pow(10, value))
log = _total(math.log, {0: -math.inf})
log2 = _total(math.log2, {0: -math.inf})
log10 = _total(math.log10, {0: -math.inf})
log1p = _total(math.log1p, {-1: -math.inf})
expm1 = _total(math.expm1)
sin = _total(math.sin)
sinh = _total(math.sinh)
sqrt = _total(math.sqrt)
tan = _total(math.tan)

ceil = _whole(math.ceil)
floor = _whole(math.floor)
trunc = _whole(math.trunc)
round_away = _whole(_half_away)
round_even = _whole(round)


def power(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except ValueError:
        if base != 0:
            return math.nan
    except OverflowError:
        pass
    is_odd = exponent % 2 == 1
    return math.copysign(math.inf, base) if is_odd else math.inf


def integer_power(base: float, exponent: int) -> float:
    """The sign comes from the integer, whose last bit a float may not hold."""
    magnitude = power(abs(base), float(max(-(2**64), min(exponent, 2**64))))
    return math.copysign(magnitude, base) if exponent & 1 else magnitude


def fma(lhs: float, rhs: float, addend: float) -> float | Fraction:
    """The exact value, for the caller to round once."""
    if not (math.isfinite(lhs) and math.isfinite(rhs)) or lhs == 0 or rhs == 0:
        return lhs * rhs + addend
    if not math.isfinite(addend):
        return addend
    return Fraction(lhs) * Fraction(rhs) + Fraction(addend)
