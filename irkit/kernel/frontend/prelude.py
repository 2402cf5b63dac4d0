"""Operations that are written in the kernel language itself, and inlined as any helper is.

Their ops get the location of the user's expression, and are never subject to fastmath.
"""

import math
from typing import Any

from irkit.kernel.language import bitcast, f64, fma, leading_zeros, u64

_LARGEST = 2**63 - 1


def require(condition: Any, message: str) -> None:
    """Faults with a ValueError."""
    if not condition:
        raise ValueError(message)


def like(model: Any, value: Any) -> Any:
    """The value in the model's kind."""
    return type(model)(value)


def float_modulo(lhs: Any, rhs: Any) -> Any:
    rest = math.fmod(lhs, rhs)
    if rest == 0:
        return math.copysign(0, rhs)
    return rest + rhs if (rest < 0) != (rhs < 0) else rest


def float_floor_divide(lhs: Any, rhs: Any) -> Any:
    """Not the floor of the rounded quotient, which can be one too high."""
    rest = math.fmod(lhs, rhs)
    quotient = (lhs - rest) / rhs
    if rest != 0 and (rest < 0) != (rhs < 0):
        quotient -= 1
    if rhs == 0:
        return lhs / rhs
    if quotient == 0:
        return math.copysign(0, lhs / rhs)
    whole = like(quotient, math.floor(quotient))
    return whole + 1 if quotient - whole > 0.5 else whole


def half_power(base: Any) -> Any:
    return math.inf if base == -math.inf else abs(math.sqrt(base))


def integer_power(base: Any, exponent: Any) -> Any:
    result = like(base, 1)
    while exponent > 0:
        if exponent & 1:
            result *= base
        base *= base
        exponent >>= 1
    return result


def hypot(*sides: Any) -> Any:
    """Scaled by a power of two where the squares would leave the range of f64."""
    longest = f64(0)
    for side in sides:
        longest = max(longest, abs(side))
    scale = 2.0**-600 if longest > 2.0**500 else 2.0**600 if longest < 2.0**-500 else 1.0
    total = f64(0)
    for side in sides:
        total = fma(f64(side) * scale, f64(side) * scale, total)
    return math.inf if longest == math.inf else math.sqrt(total) / scale


def modf(value: Any) -> Any:
    whole = math.copysign(math.trunc(value), value)
    return math.copysign(0 if math.isinf(value) else value - whole, value), whole


def remainder(lhs: Any, rhs: Any) -> Any:
    size = abs(rhs)
    rest = math.fmod(abs(lhs), size)
    is_odd = math.fmod(abs(lhs), 2 * size) >= size
    if rest > size - rest or (rest == size - rest and is_odd):
        rest -= size
    return math.copysign(1, lhs) * rest


def frexp(value: Any) -> Any:
    wide = f64(value)
    if wide == 0 or not math.isfinite(wide):
        return value, 0
    lift = 64 if abs(wide) < 2.0**-1000 else 0
    exponent = int(bitcast(abs(wide) * _power_of_two(lift), u64) >> 52) - 1022 - lift
    return ldexp(value, -exponent), exponent


def ldexp(value: Any, exponent: Any) -> Any:
    """In steps of which only the last can round, or else the result is zero anyway."""
    wide = f64(value)
    exponent = min(max(exponent, -2900), 2900)
    for _ in (0, 1):
        step = 1023 if exponent > 1023 else -969 if exponent < -1022 else 0
        wide *= _power_of_two(step)
        exponent -= step
    return like(value, wide * _power_of_two(exponent))


def _power_of_two(exponent: Any) -> Any:
    return bitcast(u64(exponent + 1023) << 52, f64)


def isclose(a: Any, b: Any, rel_tol: Any, abs_tol: Any) -> Any:
    require(rel_tol >= 0 and abs_tol >= 0, "tolerances must be non-negative")
    a, b = float(a), float(b)
    allowed = max(float(rel_tol) * max(abs(a), abs(b)), float(abs_tol))
    return a == b or (math.isfinite(a) and math.isfinite(b) and abs(a - b) <= allowed)


def magnitude(value: Any) -> Any:
    """As a u64, which holds that of every integer."""
    return u64(value) if value >= 0 else -u64(value)


def gcd(lhs: Any, rhs: Any) -> Any:
    lhs, rhs = magnitude(lhs), magnitude(rhs)
    while rhs != 0:
        lhs, rhs = rhs, lhs % rhs
    return lhs


def lcm(lhs: Any, rhs: Any) -> Any:
    if lhs == 0 or rhs == 0:
        return u64(0)
    return magnitude(lhs) // gcd(lhs, rhs) * magnitude(rhs)


def isqrt(value: Any) -> Any:
    require(value >= 0, "isqrt() argument must be nonnegative")
    square = u64(value)
    root = min(u64(math.sqrt(square)), 2**32 - 1)
    return int(root - 1 if root * root > square else root)


def bit_length(value: Any) -> Any:
    return 64 - leading_zeros(magnitude(value))


def reverse_bits(value: Any, width: int) -> Any:
    bits = u64(value)
    for distance in (1, 2, 4, 8, 16, 32):
        mask = (2**64 - 1) // (2**distance + 1)
        bits = (bits & mask) << distance | (bits >> distance) & mask
    return like(value, bits >> 64 - width)


def saturating_add(lhs: Any, rhs: Any, lowest: int, highest: int) -> Any:
    return min(max(lhs, lowest - min(rhs, 0)), highest - max(rhs, 0)) + rhs


def saturating_sub(lhs: Any, rhs: Any, lowest: int, highest: int) -> Any:
    return min(max(lhs, lowest + max(rhs, 0)), highest + min(rhs, 0)) - rhs


def trip_count(start: Any, stop: Any, step: Any) -> Any:
    """`len(range(start, stop, step))`, or the largest i64 if it is more."""
    low, high = (start, stop) if step > 0 else (stop, start)
    if low >= high:
        return 0
    return int(min((u64(high) - u64(low) - 1) // magnitude(step) + 1, _LARGEST))
