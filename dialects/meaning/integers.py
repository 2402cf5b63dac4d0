"""Integer arithmetic. Operands arrive as signed Python ints, and results are wrapped."""

import operator
from collections.abc import Callable
from typing import ClassVar

from irkit.core import (
    POISON,
    Commutative,
    Elementwise,
    HandlesPoison,
    Operand,
    Poison,
    Pure,
    Result,
    UndefinedBehavior,
    constant_value,
    infer,
    same_as,
)
from irkit.core.builtin import IntegerType, IntegralType, scalar_type
from irkit.core.interfaces.conditionals import Costly
from irkit.dialects.meaning.constraints import BoolLike, IntegerLike, bool_like
from irkit.dialects.meaning.flags import IntPredicate, Overflow, overflow_flags


class IntegerBinary(Pure, Elementwise):
    lhs: Operand[IntegerLike]
    rhs: Operand[IntegerLike] = same_as("lhs")
    result: Result[IntegerLike] = infer("lhs")

    @property
    def scalar(self) -> IntegralType:
        element: IntegralType = scalar_type(self.result.type)
        return element

    def unless_overflow(
        self, compute: Callable[[int, int], int], lhs: int, rhs: int
    ) -> int | Poison:
        """`compute` of the operands, or poison where it breaks the op's `nsw` or `nuw`."""
        flags = overflow_flags(self)
        exact = compute(lhs, rhs)
        if not flags:
            return exact
        scalar = self.scalar
        if Overflow.nsw in flags and not scalar.minimum <= exact <= scalar.maximum:
            return POISON
        unsigned = compute(scalar.unsigned(lhs), scalar.unsigned(rhs))
        return POISON if Overflow.nuw in flags and not 0 <= unsigned <= scalar.mask else exact


class Add(IntegerBinary, Commutative):
    def evaluate(self, lhs: int, rhs: int) -> int | Poison:
        return self.unless_overflow(operator.add, lhs, rhs)


class Subtract(IntegerBinary):
    def evaluate(self, lhs: int, rhs: int) -> int | Poison:
        return self.unless_overflow(operator.sub, lhs, rhs)


class Multiply(IntegerBinary, Commutative):
    def evaluate(self, lhs: int, rhs: int) -> int | Poison:
        return self.unless_overflow(operator.mul, lhs, rhs)


class Division(IntegerBinary, HandlesPoison, Costly):
    """Undefined for a divisor of zero or poison, and for the smallest signed value by -1."""

    is_signed: ClassVar[bool]

    def divide(self, lhs: int, rhs: int) -> int:
        """The result for operands that are read as the op reads them."""
        raise NotImplementedError

    def evaluate(self, lhs: int | Poison, rhs: int | Poison) -> int | Poison:
        if rhs is POISON or rhs == 0:
            raise UndefinedBehavior(f"division by {'zero' if rhs == 0 else 'poison'}")
        scalar = self.scalar
        if self.is_signed and rhs == -1 and lhs in (scalar.minimum, POISON):
            raise UndefinedBehavior(f"signed division of {lhs!r} by -1 overflows {scalar}")
        if lhs is POISON:
            return POISON
        if not self.is_signed:
            lhs, rhs = scalar.unsigned(lhs), scalar.unsigned(rhs)
        return POISON if getattr(self, "exact", False) and lhs % rhs else self.divide(lhs, rhs)

    def is_speculatable(self) -> bool:
        divisor = constant_value(self.rhs)
        lanes = divisor if isinstance(divisor, tuple) else (divisor,)
        unsafe = (0, -1) if self.is_signed else (0,)
        # An index may be 32 bits wide, where only its low half counts.
        small = self.scalar.bit_width if isinstance(self.scalar, IntegerType) else 32
        return all(
            isinstance(lane, int) and IntegerType(small).normalize(lane) not in unsafe
            for lane in lanes
        )


def _toward_zero(lhs: int, rhs: int) -> int:
    quotient = abs(lhs) // abs(rhs)
    return quotient if (lhs < 0) == (rhs < 0) else -quotient


class DivideSigned(Division):
    is_signed = True

    def divide(self, lhs: int, rhs: int) -> int:
        return _toward_zero(lhs, rhs)


class DivideUnsigned(Division):
    is_signed = False

    def divide(self, lhs: int, rhs: int) -> int:
        return lhs // rhs


class CeilDivideSigned(Division):
    is_signed = True

    def divide(self, lhs: int, rhs: int) -> int:
        return -(-lhs // rhs)


class CeilDivideUnsigned(Division):
    is_signed = False

    def divide(self, lhs: int, rhs: int) -> int:
        return -(-lhs // rhs)


class FloorDivideSigned(Division):
    is_signed = True

    def divide(self, lhs: int, rhs: int) -> int:
        return lhs // rhs


class RemainderSigned(Division):
    is_signed = True

    def divide(self, lhs: int, rhs: int) -> int:
        return lhs - _toward_zero(lhs, rhs) * rhs


class RemainderUnsigned(Division):
    is_signed = False

    def divide(self, lhs: int, rhs: int) -> int:
        return lhs % rhs


class And(IntegerBinary, Commutative):
    def evaluate(self, lhs: int, rhs: int) -> int:
        return lhs & rhs


class Or(IntegerBinary, Commutative):
    def evaluate(self, lhs: int, rhs: int) -> int | Poison:
        return POISON if getattr(self, "disjoint", False) and lhs & rhs else lhs | rhs


class Xor(IntegerBinary, Commutative):
    def evaluate(self, lhs: int, rhs: int) -> int:
        return lhs ^ rhs


class Shift(IntegerBinary):
    """Poison for an amount that, read as unsigned, is not less than the width."""

    def shift(self, value: int, amount: int) -> int | Poison:
        raise NotImplementedError

    def evaluate(self, lhs: int, rhs: int) -> int | Poison:
        amount = self.scalar.unsigned(rhs)
        if amount >= self.scalar.bit_width:
            return POISON
        if getattr(self, "exact", False) and lhs & ((1 << amount) - 1):
            return POISON
        return self.shift(lhs, amount)


class ShiftLeft(Shift):
    def shift(self, value: int, amount: int) -> int | Poison:
        return self.unless_overflow(operator.lshift, value, amount)


class ShiftRightSigned(Shift):
    def shift(self, value: int, amount: int) -> int:
        return value >> amount


class ShiftRightUnsigned(Shift):
    def shift(self, value: int, amount: int) -> int:
        return self.scalar.unsigned(value) >> amount


class MinSigned(IntegerBinary, Commutative):
    def evaluate(self, lhs: int, rhs: int) -> int:
        return min(lhs, rhs)


class MaxSigned(IntegerBinary, Commutative):
    def evaluate(self, lhs: int, rhs: int) -> int:
        return max(lhs, rhs)


class MinUnsigned(IntegerBinary, Commutative):
    def evaluate(self, lhs: int, rhs: int) -> int:
        return min(lhs, rhs, key=self.scalar.unsigned)


class MaxUnsigned(IntegerBinary, Commutative):
    def evaluate(self, lhs: int, rhs: int) -> int:
        return max(lhs, rhs, key=self.scalar.unsigned)


_ORDERINGS = (operator.lt, operator.le, operator.gt, operator.ge)
_COMPARISONS = (operator.eq, operator.ne, *_ORDERINGS, *_ORDERINGS)


def compare_integers(predicate: IntPredicate, lhs: int, rhs: int) -> bool:
    # As unsigned, a negative value is above all others; values of one sign keep their order.
    if predicate >= IntPredicate.ult and (lhs < 0) != (rhs < 0):
        lhs, rhs = rhs, lhs
    return bool(_COMPARISONS[predicate](lhs, rhs))


class CompareIntegers(Pure, Elementwise):
    predicate: IntPredicate
    lhs: Operand[IntegerLike]
    rhs: Operand[IntegerLike] = same_as("lhs")
    result: Result[BoolLike] = infer("lhs", bool_like)

    def evaluate(self, lhs: int, rhs: int) -> bool:
        return compare_integers(self.predicate, lhs, rhs)
