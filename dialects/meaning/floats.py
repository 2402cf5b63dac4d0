"""Float arithmetic. Operands arrive as Python floats, and results are rounded to their type.

For a sum, product or quotient of floats of up to 24 bits, rounding first to f64 changes nothing.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, ClassVar

from irkit.core import POISON, Commutative, Elementwise, Op, Operand, Pure, Result, infer, same_as
from irkit.core.builtin import scalar_type
from irkit.core.interfaces.conditionals import Costly
from irkit.dialects.meaning import functions
from irkit.dialects.meaning.constraints import BoolLike, FloatLike, bool_like
from irkit.dialects.meaning.flags import FastMath, FloatPredicate, fastmath_flags


def unless_excluded(op: Op, result: Any, *operands: float) -> Any:
    """`result`, or poison if the op's `nnan` or `ninf` excludes it or one of the operands."""
    flags = fastmath_flags(op)
    if not flags:
        return result
    numbers = list(operands)
    if not isinstance(result, bool):
        numbers.append(scalar_type(op.results[0].type).normalize(result))
    if FastMath.nnan in flags and any(map(math.isnan, numbers)):
        return POISON
    return POISON if FastMath.ninf in flags and any(map(math.isinf, numbers)) else result


class FloatBinary(Pure, Elementwise):
    lhs: Operand[FloatLike]
    rhs: Operand[FloatLike] = same_as("lhs")
    result: Result[FloatLike] = infer("lhs")
    compute: ClassVar[Callable[..., float]]

    def evaluate(self, lhs: float, rhs: float) -> Any:
        return unless_excluded(self, type(self).compute(lhs, rhs), lhs, rhs)


class AddFloats(FloatBinary, Commutative):
    @staticmethod
    def compute(lhs: float, rhs: float) -> float:
        return lhs + rhs


class SubtractFloats(FloatBinary):
    @staticmethod
    def compute(lhs: float, rhs: float) -> float:
        return lhs - rhs


class MultiplyFloats(FloatBinary, Commutative):
    @staticmethod
    def compute(lhs: float, rhs: float) -> float:
        return lhs * rhs


class DivideFloats(FloatBinary, Costly):
    @staticmethod
    def compute(lhs: float, rhs: float) -> float:
        return lhs / rhs if rhs else lhs * math.copysign(math.inf, rhs)


class RemainderFloats(FloatBinary, Costly):
    """Has the sign of the dividend, as C's `fmod` does."""

    @staticmethod
    def compute(lhs: float, rhs: float) -> float:
        return math.nan if math.isinf(lhs) or rhs == 0 else math.fmod(lhs, rhs)


def _with_signed_zeros(value: float) -> tuple[float, float]:
    return value, math.copysign(1, value)


class Minimum(FloatBinary, Commutative):
    """NaN if either operand is. -0.0 is less than 0.0."""

    @staticmethod
    def compute(lhs: float, rhs: float) -> float:
        if math.isnan(lhs) or math.isnan(rhs):
            return lhs + rhs
        return min(lhs, rhs, key=_with_signed_zeros)


class Maximum(FloatBinary, Commutative):
    """NaN if either operand is. -0.0 is less than 0.0."""

    @staticmethod
    def compute(lhs: float, rhs: float) -> float:
        if math.isnan(lhs) or math.isnan(rhs):
            return lhs + rhs
        return max(lhs, rhs, key=_with_signed_zeros)


class MinimumNumber(FloatBinary, Commutative):
    """The other operand, if one is NaN."""

    @staticmethod
    def compute(lhs: float, rhs: float) -> float:
        if math.isnan(lhs) or math.isnan(rhs):
            return rhs if math.isnan(lhs) else lhs
        return Minimum.compute(lhs, rhs)


class MaximumNumber(FloatBinary, Commutative):
    """The other operand, if one is NaN."""

    @staticmethod
    def compute(lhs: float, rhs: float) -> float:
        if math.isnan(lhs) or math.isnan(rhs):
            return rhs if math.isnan(lhs) else lhs
        return Maximum.compute(lhs, rhs)


class FloatUnary(Pure, Elementwise):
    operand: Operand[FloatLike]
    result: Result[FloatLike] = infer("operand")
    compute: ClassVar[Callable[..., float]]

    def evaluate(self, operand: float) -> Any:
        return unless_excluded(self, type(self).compute(operand), operand)


class Negate(FloatUnary):
    compute = operator.neg


class FusedMultiplyAdd(Pure, Elementwise):
    lhs: Operand[FloatLike]
    rhs: Operand[FloatLike] = same_as("lhs")
    addend: Operand[FloatLike] = same_as("lhs")
    result: Result[FloatLike] = infer("lhs")

    def evaluate(self, lhs: float, rhs: float, addend: float) -> Any:
        return unless_excluded(self, functions.fma(lhs, rhs, addend), lhs, rhs, addend)


def compare_floats(predicate: FloatPredicate, lhs: float, rhs: float) -> bool:
    if math.isnan(lhs) or math.isnan(rhs):
        return predicate >= FloatPredicate.ueq
    match predicate.name[1:]:
        case "eq":
            return lhs == rhs
        case "ne":
            return lhs != rhs
        case "gt":
            return lhs > rhs
        case "ge":
            return lhs >= rhs
        case "lt":
            return lhs < rhs
        case "le":
            return lhs <= rhs
        case _:
            return predicate in (FloatPredicate.ord, FloatPredicate.true)


class CompareFloats(Pure, Elementwise):
    predicate: FloatPredicate
    lhs: Operand[FloatLike]
    rhs: Operand[FloatLike] = same_as("lhs")
    result: Result[BoolLike] = infer("lhs", bool_like)

    def evaluate(self, lhs: float, rhs: float) -> Any:
        return unless_excluded(self, compare_floats(self.predicate, lhs, rhs), lhs, rhs)
