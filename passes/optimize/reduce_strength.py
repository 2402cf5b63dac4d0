"""Shifts and masks in place of products, quotients and remainders by constants near 2ⁿ.

The new ops are those of the old op's dialect that have the same meanings. Where a dialect lacks
one, the op stays.
"""

from typing import TypeAlias

from irkit.core import Op, Replacement, Value, apply_patterns, define_pass
from irkit.core.builtin import IndexType
from irkit.dialects import meaning
from irkit.dialects.meaning.patterns.matching import build_like, least_width, number_like, splat

# None stands for an op that could not be built.
_Built: TypeAlias = Op | Value | None


def _binary(op: meaning.IntegerBinary, kind: type[Op], lhs: _Built, rhs: _Built | int) -> Op | None:
    return build_like(op, kind, lhs, number_like(rhs, op.lhs, op) if isinstance(rhs, int) else rhs)


def _exponent(op: meaning.IntegerBinary, number: int) -> int | None:
    """n, if `number` is 2ⁿ and a shift by n means something on every target."""
    exponent = number.bit_length() - 1
    return exponent if number.bit_count() == 1 and 0 < exponent < least_width(op.scalar) else None


def _unsigned_constant(op: meaning.IntegerBinary, value: Value) -> int | None:
    number = splat(value)
    return op.scalar.unsigned(number) if isinstance(number, int) else None


def reduce_product(op: meaning.Multiply) -> Replacement:
    for value, other in (op.operands, reversed(op.operands)):
        factor = _unsigned_constant(op, other)
        if factor is None or factor < 2:
            continue
        if exponent := _exponent(op, factor):
            return _binary(op, meaning.ShiftLeft, value, exponent)
        for power, correction in ((factor - 1, meaning.Add), (factor + 1, meaning.Subtract)):
            if exponent := _exponent(op, power):
                shifted = _binary(op, meaning.ShiftLeft, value, exponent)
                return _binary(op, correction, shifted, value)
    return None


def _biased(op: meaning.Division, mask: int) -> Op | None:
    """The dividend, plus `mask` if it is negative, so that rounding down goes toward zero."""
    if isinstance(op.scalar, IndexType):
        # This way to spread the sign does not need to know the width.
        sign = _binary(op, meaning.MaxSigned, _binary(op, meaning.MinSigned, op.lhs, 0), -1)
    else:
        sign = _binary(op, meaning.ShiftRightSigned, op.lhs, op.scalar.bit_width - 1)
    return _binary(op, meaning.Add, op.lhs, _binary(op, meaning.And, sign, mask))


def reduce_division(op: meaning.Division) -> Replacement:
    divisor = _unsigned_constant(op, op.rhs)
    exponent = None if divisor is None else _exponent(op, divisor)
    # As signed, the highest power of two is negative.
    if exponent is None or (op.is_signed and exponent == least_width(op.scalar) - 1):
        return None
    mask = (1 << exponent) - 1
    shift = meaning.ShiftRightSigned if op.is_signed else meaning.ShiftRightUnsigned
    match op:
        case meaning.RemainderUnsigned():
            return _binary(op, meaning.And, op.lhs, mask)
        case meaning.RemainderSigned():
            multiple = _binary(op, meaning.And, _biased(op, mask), ~mask)
            return _binary(op, meaning.Subtract, op.lhs, multiple)
        case meaning.DivideSigned() if not getattr(op, "exact", False):
            return _binary(op, shift, _biased(op, mask), exponent)
        case meaning.DivideSigned() | meaning.DivideUnsigned() | meaning.FloorDivideSigned():
            return _binary(op, shift, op.lhs, exponent)
        case meaning.CeilDivideSigned() | meaning.CeilDivideUnsigned():
            # Only the low bits are rounded up, since the whole dividend might overflow.
            rounded = _binary(op, meaning.Add, _binary(op, meaning.And, op.lhs, mask), mask)
            carry = _binary(op, meaning.ShiftRightUnsigned, rounded, exponent)
            return _binary(op, meaning.Add, _binary(op, shift, op.lhs, exponent), carry)
        case _:
            return None


@define_pass()
def reduce_strength(root: Op) -> None:
    """Turns products by 2ⁿ and 2ⁿ±1, and quotients and remainders by 2ⁿ, into shifts and masks."""
    apply_patterns(root, [reduce_product, reduce_division], fold=False)
