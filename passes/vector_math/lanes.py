"""Scalars and vectors with Python's operators, each of which builds one op with no flags."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Self, TypeAlias

from irkit.core import Op, Type, Value, as_value
from irkit.core.builtin import FloatType, IntegerType, VectorType, scalar_type, with_scalar_type
from irkit.dialects import arith, llvm, math, vector
from irkit.dialects.arith import FloatPredicate, IntPredicate

Number: TypeAlias = float | Fraction


class Lanes:
    def __init__(self, source: Op | Value) -> None:
        self.value = as_value(source)

    def like(self, other: Self | Number) -> Self:
        """A Python number as a constant of this type."""
        if isinstance(other, Lanes):
            return other
        return type(self)(arith.Constant.build(other, self.value.type))

    def shaped(self, scalar: Type) -> Type:
        shaped: Type = with_scalar_type(self.value.type, scalar)
        return shaped

    def _binary(self, kind: Callable[[Value, Value], Op], other: Self | Number) -> Self:
        return type(self)(kind(self.value, self.like(other).value))


class _Bitwise(Lanes):
    def __and__(self, other: Self | int) -> Self:
        return self._binary(arith.AndI, other)

    def __or__(self, other: Self | int) -> Self:
        return self._binary(arith.OrI, other)

    def __xor__(self, other: Self | int) -> Self:
        return self._binary(arith.XOrI, other)


class Mask(_Bitwise):
    def __invert__(self) -> Mask:
        return self ^ True

    def choose(self, if_true: Real | Number, if_false: Real) -> Real:
        return Real(arith.Select(self.value, if_false.like(if_true).value, if_false.value))

    def any(self) -> Value:
        if not isinstance(self.value.type, VectorType):
            return self.value
        return vector.Reduction(vector.CombiningKind.or_, self.value).result


class Whole(_Bitwise):
    """Integers that wrap."""

    def __add__(self, other: Whole | int) -> Whole:
        return self._binary(arith.AddI, other)

    def __sub__(self, other: Whole | int) -> Whole:
        return self._binary(arith.SubI, other)

    def __mul__(self, other: Whole | int) -> Whole:
        return self._binary(arith.MulI, other)

    def __lshift__(self, amount: int) -> Whole:
        return self._binary(arith.ShLI, amount)

    def __rshift__(self, amount: Whole | int) -> Whole:
        """Fills with zeros."""
        return self._binary(arith.ShRUI, amount)

    def __lt__(self, other: int) -> Mask:
        """As signed."""
        return Mask(arith.CmpI(IntPredicate.slt, self.value, self.like(other).value))

    def is_odd(self) -> Mask:
        return Mask(arith.CmpI(IntPredicate.ne, (self & 1).value, self.like(0).value))

    def resized(self, width: int) -> Whole:
        """Extended with zeros, or truncated."""
        own = scalar_type(self.value.type).width
        kind = arith.ExtUI if width > own else arith.TruncI
        return self if width == own else Whole(kind(self.value, self.shaped(IntegerType(width))))

    def as_bits_of(self, scalar: FloatType) -> Real:
        return Real(arith.Bitcast(self.value, self.shaped(scalar)))

    def converted(self, scalar: FloatType) -> Real:
        return Real(arith.SIToFP(self.value, self.shaped(scalar)))


class Real(Lanes):
    """Floats. A comparison with NaN is false."""

    @property
    def scalar(self) -> FloatType:
        element: FloatType = scalar_type(self.value.type)
        return element

    @property
    def fraction_bits(self) -> int:
        return self.scalar.format.mantissa_bits

    @property
    def bias(self) -> int:
        """Also the exponent of the largest number."""
        return self.scalar.format.bias

    @property
    def bits(self) -> Whole:
        return Whole(arith.Bitcast(self.value, self.shaped(IntegerType(self.scalar.bit_width))))

    def words(self, exact: Fraction, count: int = 2) -> list[float]:
        """Numbers of this type, largest first, whose sum is nearest to `exact`."""
        words = []
        for _ in range(count):
            words.append(self.scalar.format.round(exact))
            exact -= Fraction(words[-1])
        return words

    def __add__(self, other: Real | Number) -> Real:
        return self._binary(arith.AddF, other)

    def __sub__(self, other: Real | Number) -> Real:
        return self._binary(arith.SubF, other)

    def __mul__(self, other: Real | Number) -> Real:
        return self._binary(arith.MulF, other)

    def __truediv__(self, other: Real | Number) -> Real:
        return self._binary(arith.DivF, other)

    def __rsub__(self, other: Number) -> Real:
        return self.like(other) - self

    def __rtruediv__(self, other: Number) -> Real:
        return self.like(other) / self

    def __neg__(self) -> Real:
        return Real(arith.NegF(self.value))

    def __abs__(self) -> Real:
        return Real(math.AbsF(self.value))

    def _compare(self, predicate: FloatPredicate, other: Real | Number) -> Mask:
        return Mask(arith.CmpF(predicate, self.value, self.like(other).value))

    def __lt__(self, other: Real | Number) -> Mask:
        return self._compare(FloatPredicate.olt, other)

    def __gt__(self, other: Real | Number) -> Mask:
        return self._compare(FloatPredicate.ogt, other)

    def equals(self, other: Real | Number) -> Mask:
        return self._compare(FloatPredicate.oeq, other)

    def fma(self, factor: Real | Number, addend: Real | Number) -> Real:
        return Real(math.Fma(self.value, self.like(factor).value, self.like(addend).value))

    def frozen(self) -> Real:
        """Safe to branch on, though a lane that is not in use may be poison."""
        return Real(llvm.Freeze(self.value))

    def sqrt(self) -> Real:
        return Real(math.Sqrt(self.value))

    def floor(self) -> Real:
        return Real(math.Floor(self.value))

    def with_sign_of(self, other: Real) -> Real:
        return Real(math.CopySign(self.value, other.value))

    def at_most(self, limit: Number) -> Real:
        """NaN stays NaN."""
        return (self > limit).choose(limit, self)

    def at_least(self, limit: Real | Number) -> Real:
        """NaN stays NaN."""
        return (self < limit).choose(limit, self)

    def resized(self, scalar: FloatType) -> Real:
        if scalar is self.scalar:
            return self
        kind = arith.ExtF if scalar.bit_width > self.scalar.bit_width else arith.TruncF
        return Real(kind(self.value, self.shaped(scalar)))

    def polynomial(self, coefficients: Sequence[float]) -> Real:
        """By Horner's rule. The constant term comes first."""
        total = self.like(coefficients[-1])
        for coefficient in reversed(coefficients[:-1]):
            total = total.fma(self, coefficient)
        return total
