"""Writing integer code in the LLVM dialect with Python's operators."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from irkit.core import Op, Type, Value, as_value
from irkit.core.builtin import IntegerType, scalar_type, with_scalar_type
from irkit.dialects import llvm
from irkit.dialects.meaning import IntPredicate


def _binary(build: Callable[[Value, Value], Op]) -> Callable[[Bits, Bits | int], Bits]:
    return lambda self, other: Bits(build(self.value, self.like(other).value))


def _comparison(predicate: IntPredicate) -> Callable[[Bits, Bits | int], Bits]:
    return _binary(lambda lhs, rhs: llvm.ICmp(predicate, lhs, rhs))


class Bits:
    """An integer value, or a vector of them. Each operator builds an op; `>>` fills with zeros."""

    def __init__(self, source: Value | Op) -> None:
        self.value = as_value(source)

    @classmethod
    def of_float(cls, value: Value) -> Bits:
        integer = IntegerType(scalar_type(value.type).bit_width)
        return cls(llvm.Bitcast(value, with_scalar_type(value.type, integer)))

    @property
    def scalar(self) -> IntegerType:
        element: IntegerType = scalar_type(self.value.type)
        return element

    def like(self, other: Bits | int) -> Bits:
        """`other`, where a number becomes a constant of this type."""
        if isinstance(other, Bits):
            return other
        return Bits(llvm.Constant.build(self.scalar.normalize(other), self.value.type))

    def shaped(self, scalar: Type) -> Any:
        return with_scalar_type(self.value.type, scalar)

    def as_float(self, scalar: Type) -> Value:
        return llvm.Bitcast(self.value, self.shaped(scalar)).result

    def resized(self, width: int, *, signed: bool = False) -> Bits:
        if width == self.scalar.width:
            return self
        type = self.shaped(IntegerType(width))
        if width < self.scalar.width:
            return Bits(llvm.Trunc(self.value, type))
        return Bits(llvm.SExt(self.value, type) if signed else llvm.ZExt(self.value, type))

    def where(self, condition: Bits, other: Bits | int) -> Bits:
        """`other` where `condition` holds, and elsewhere this value."""
        return Bits(llvm.Select(condition.value, self.like(other).value, self.value))

    __add__ = _binary(llvm.Add)
    __sub__ = _binary(llvm.Sub)
    __mul__ = _binary(llvm.Mul)
    __and__ = _binary(llvm.And)
    __or__ = _binary(llvm.Or)
    __xor__ = _binary(llvm.Xor)
    __lshift__ = _binary(llvm.Shl)
    __rshift__ = _binary(llvm.LShr)
    signed_min = _binary(llvm.SMin)
    signed_max = _binary(llvm.SMax)
    equals = _comparison(IntPredicate.eq)
    differs_from = _comparison(IntPredicate.ne)
    is_above = _comparison(IntPredicate.ugt)
    is_below = _comparison(IntPredicate.ult)
    is_less = _comparison(IntPredicate.slt)
    is_at_least = _comparison(IntPredicate.sge)

    def magnitude(self) -> Bits:
        return Bits(llvm.Abs(self.value, poison_at_edge=False))

    def leading_zeros(self) -> Bits:
        return Bits(llvm.CtLz(self.value, poison_at_edge=False))
