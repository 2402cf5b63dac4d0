"""Tests for the kind of a float."""

from math import isfinite, isinf, isnan
from typing import Any

from irkit.core import Elementwise, Operand, Pure, Result, infer
from irkit.core.builtin import scalar_type
from irkit.dialects import meaning
from irkit.dialects.arith import WithFastMath
from irkit.dialects.math.dialect import math
from irkit.dialects.meaning.constraints import BoolLike, FloatLike, bool_like
from irkit.dialects.meaning.rounding import smallest_normal


class Classify(WithFastMath, Pure, Elementwise, syntax="{operand} : {operand.type}"):
    operand: Operand[FloatLike]
    result: Result[BoolLike] = infer("operand", bool_like)

    def accepts(self, value: float) -> bool:
        raise NotImplementedError

    def evaluate(self, operand: float) -> Any:
        return meaning.unless_excluded(self, self.accepts(operand), operand)


class IsNaN(Classify, dialect=math, name="isnan"):
    """Whether the operand is a NaN."""

    def accepts(self, value: float) -> bool:
        return isnan(value)


class IsInf(Classify, dialect=math, name="isinf"):
    """Whether the operand is an infinity."""

    def accepts(self, value: float) -> bool:
        return isinf(value)


class IsFinite(Classify, dialect=math, name="isfinite"):
    """Whether the operand is neither an infinity nor a NaN."""

    def accepts(self, value: float) -> bool:
        return isfinite(value)


class IsNormal(Classify, dialect=math, name="isnormal"):
    """Whether the operand is finite, and neither zero nor subnormal."""

    def accepts(self, value: float) -> bool:
        smallest = smallest_normal(scalar_type(self.operand.type).format)
        return isfinite(value) and abs(value) >= smallest
