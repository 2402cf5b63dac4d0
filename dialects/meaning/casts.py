"""Conversions between number types. Each rounds once, from the exact value."""

import math
from typing import Any, ClassVar

from irkit.core import POISON, Elementwise, Operand, Poison, Pure, Result, given
from irkit.core.builtin import scalar_type
from irkit.dialects.meaning.constraints import FixedIntegerLike, FloatLike, require_one_shape
from irkit.dialects.meaning.flags import Overflow, overflow_flags
from irkit.dialects.meaning.floats import unless_excluded
from irkit.dialects.meaning.rounding import round_in_mode


class Cast(Pure, Elementwise):
    operand: Operand
    result: Result = given(alias="type")

    @property
    def source(self) -> Any:
        """The scalar type that is converted."""
        return scalar_type(self.operand.type)

    @property
    def target(self) -> Any:
        return scalar_type(self.result.type)

    def check(self) -> None:
        require_one_shape(self)


class Widening(Cast):
    def check(self) -> None:
        if self.target.bit_width <= self.source.bit_width:
            raise self.error(f"must widen, but {self.target} is no wider than {self.source}")


class Narrowing(Cast):
    def check(self) -> None:
        if self.target.bit_width >= self.source.bit_width:
            raise self.error(f"must narrow, but {self.target} is no narrower than {self.source}")


class FromSigned(Cast):
    """The value of a signed integer, wrapped or rounded to the result's type."""

    def evaluate(self, operand: int) -> int | Poison:
        return operand


class FromUnsigned(Cast):
    """The value of an unsigned integer, wrapped or rounded to the result's type."""

    def evaluate(self, operand: int) -> int | Poison:
        if operand < 0 and getattr(self, "non_negative", False):
            return POISON
        unsigned: int = self.source.unsigned(operand)
        return unsigned


class SignedIndexCast(FromSigned):
    pass


class UnsignedIndexCast(FromUnsigned):
    pass


class IntegerCast(Cast):
    operand: Operand[FixedIntegerLike]
    result: Result[FixedIntegerLike] = given(alias="type")


class SignExtend(IntegerCast, FromSigned, Widening):
    pass


class ZeroExtend(IntegerCast, FromUnsigned, Widening):
    pass


class Truncate(IntegerCast, Narrowing):
    def evaluate(self, operand: int) -> int | Poison:
        flags = overflow_flags(self)
        if Overflow.nsw in flags and self.target.normalize(operand) != operand:
            return POISON
        if Overflow.nuw in flags and not 0 <= operand <= self.target.mask:
            return POISON
        return operand


class IntegerToFloat(Cast):
    operand: Operand[FixedIntegerLike]
    result: Result[FloatLike] = given(alias="type")


class SignedToFloat(IntegerToFloat, FromSigned):
    pass


class UnsignedToFloat(IntegerToFloat, FromUnsigned):
    pass


class FloatToInteger(Cast):
    """Rounds toward zero. Poison for NaN and for what is out of range."""

    operand: Operand[FloatLike]
    result: Result[FixedIntegerLike] = given(alias="type")
    is_signed: ClassVar[bool]

    def evaluate(self, operand: float) -> int | Poison:
        lowest = self.target.minimum if self.is_signed else 0
        if math.isfinite(operand) and lowest <= int(operand) <= lowest + self.target.mask:
            return int(operand)
        return POISON


class FloatToSigned(FloatToInteger):
    is_signed = True


class FloatToUnsigned(FloatToInteger):
    is_signed = False


class FloatCast(Cast):
    operand: Operand[FloatLike]
    result: Result[FloatLike] = given(alias="type")

    def evaluate(self, operand: float) -> Any:
        return unless_excluded(self, self.convert(operand), operand)

    def convert(self, value: float) -> float:
        if math.isnan(value):
            # As in hardware, a signalling NaN comes out quiet.
            return value + value
        mode = getattr(self, "rounding", None)
        return round_in_mode(value, self.target.format, mode) if mode else value


class ExtendFloat(FloatCast, Widening):
    pass


class TruncateFloat(FloatCast, Narrowing):
    pass
