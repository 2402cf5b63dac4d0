"""The types of numbers, and how they promote: NumPy 2's rules, with ml_dtypes' for its floats."""

from typing import Any, NamedTuple

from irkit.core import Type
from irkit.core.builtin import FloatType, IntegerType, Signedness
from irkit.kernel.language import bool_, f16, f32, f64, i64
from irkit.kernel.language.types import FLOAT_NAMES, SCALAR_TYPES, ScalarType

Scalar = ScalarType[Any]


class Kind(NamedTuple):
    """A weak kind is that of a Python number, which gives way to any type of its own sort."""

    type: Scalar
    weak: bool = False

    @property
    def is_bool(self) -> bool:
        return self.type is bool_

    @property
    def is_float(self) -> bool:
        return self.type.kind == "float"

    @property
    def is_signed(self) -> bool:
        return self.type.kind == "signed"

    @property
    def ir(self) -> Type:
        """The type that it is computed in."""
        if self.is_float:
            return FloatType(FLOAT_NAMES[self.type.name])
        return IntegerType(self.type.bits)

    @property
    def stored(self) -> Type:
        """The type that it has in memory and as a parameter."""
        if self.type.kind == "unsigned":
            return IntegerType(self.type.bits, Signedness.unsigned)
        return self.ir

    @property
    def limits(self) -> tuple[int, int]:
        """Of an integer or bool."""
        return self.type.minimum, self.type.maximum

    def __str__(self) -> str:
        if not self.weak:
            return self.type.name
        return "bool" if self.is_bool else "float" if self.is_float else "int"


BOOL = Kind(bool_, weak=True)
INT = Kind(i64, weak=True)
FLOAT = Kind(f64, weak=True)

STORED_KINDS = {Kind(type).stored: Kind(type) for type in SCALAR_TYPES.values()}


def promote(first: Kind, second: Kind) -> Kind:
    if first.weak and second.weak:
        return max(first, second, key=_sort)
    if first.weak or second.weak:
        weak, typed = (first, second) if first.weak else (second, first)
        return typed if _sort(weak) <= _sort(typed) else Kind(weak.type)
    low, high = sorted((first, second), key=lambda kind: (_sort(kind), kind.type.bits))
    if low == high or low.is_bool:
        return high
    if low.is_float:
        # ml_dtypes does not count f16 as holding the 8-bit floats.
        holds_low = high.type.bits > low.type.bits and high.type is not f16
        return high if holds_low else Kind(f32)
    if high.is_float:
        return high if low.type.bits == 8 else promote(high, _float_holding(low))
    return _integer_holding(low, high)


def _sort(kind: Kind) -> int:
    return 0 if kind.is_bool else 2 if kind.is_float else 1


def _float_holding(integer: Kind) -> Kind:
    return Kind({8: f16, 16: f32}.get(integer.type.bits, f64))


def _integer_holding(first: Kind, second: Kind) -> Kind:
    """`second` is at least as wide."""
    if first.is_signed == second.is_signed:
        return second
    signed, unsigned = (first, second) if first.is_signed else (second, first)
    bits = max(signed.type.bits, 2 * unsigned.type.bits)
    return Kind(SCALAR_TYPES.get(f"int{bits}", f64))
