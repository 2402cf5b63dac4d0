"""Math that Python lacks. These definitions run when a kernel's function runs as plain Python."""

import math
from typing import Any

from irkit.kernel.language.types import Number, ScalarType, type_of

__all__ = [
    "clamp",
    "count_ones",
    "fma",
    "leading_zeros",
    "mul_hi",
    "reverse_bits",
    "rsqrt",
    "saturating_add",
    "saturating_sub",
    "trailing_zeros",
]


def like(model: Any, number: Any) -> Any:
    """The number in the model's type, which may be a weak Python one."""
    return type_of(model)(number) if hasattr(model, "dtype") else type(model)(number)


def promoted(*values: Any) -> Any:
    """A number of the type that the values promote to."""
    import numpy

    if any(hasattr(value, "dtype") for value in values):
        return numpy.result_type(*values).type(0)
    return sum(type(value)(0) for value in values)


def _float_model(*values: Any) -> Any:
    model = promoted(*values)
    return model if type_of(model).kind == "float" else 0.0


def _bits(value: int) -> tuple[int, ScalarType[Any]]:
    type = type_of(value)
    return int(value) % (1 << type.bits), type


def rsqrt(value: float) -> float:
    """1 / sqrt(value)."""
    if value == 0:
        number = math.copysign(math.inf, value)
    else:
        number = 1 / math.sqrt(value) if value > 0 else math.nan
    result: float = like(_float_model(value), number)
    return result


def fma(first: float, second: float, addend: float) -> float:
    """first * second + addend, rounded once."""
    from fractions import Fraction

    model = _float_model(first, second, addend)
    type = type_of(model)
    a, b, c = (float(type(value)) for value in (first, second, addend))
    if not (math.isfinite(a) and math.isfinite(b)):
        number: Any = a * b + c
    elif not math.isfinite(c):
        number = c
    else:
        # A zero has a sign, which a fraction would lose.
        number = Fraction(a) * Fraction(b) + Fraction(c) or a * b + c
    result: float = like(model, float(type(number)))
    return result


def clamp(value: Number, low: Any, high: Any) -> Number:
    """min(max(value, low), high)."""
    raised: Any = low if low > value else value
    result: Number = like(promoted(value, low, high), min(raised, high))
    return result


def count_ones(value: int) -> int:
    """How many bits of the value's type are set."""
    return _bits(value)[0].bit_count()


def leading_zeros(value: int) -> int:
    """How many bits of the value's type lie above the highest that is set."""
    bits, type = _bits(value)
    return type.bits - bits.bit_length()


def trailing_zeros(value: int) -> int:
    """How many bits of the value's type lie below the lowest that is set."""
    bits, type = _bits(value)
    return (bits & -bits).bit_length() - 1 if bits else type.bits


def reverse_bits(value: int) -> int:
    """The bits of the value's type in the opposite order."""
    bits, type = _bits(value)
    result: int = like(value, type.wrapped(int(f"{bits:0{type.bits}b}"[::-1], 2)))
    return result


def mul_hi(first: int, second: int) -> int:
    """The upper half of the whole product."""
    model = promoted(first, second)
    result: int = like(model, int(first) * int(second) >> type_of(model).bits)
    return result


def _saturated(model: Any, number: int) -> int:
    type = type_of(model)
    result: int = like(model, min(max(number, type.minimum), type.maximum))
    return result


def saturating_add(first: int, second: int) -> int:
    """The sum, or the nearest number that the type holds."""
    return _saturated(promoted(first, second), int(first) + int(second))


def saturating_sub(first: int, second: int) -> int:
    """The difference, or the nearest number that the type holds."""
    return _saturated(promoted(first, second), int(first) - int(second))
