"""The values that a value becomes when its type is converted, and the way back."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from irkit.core.builtin import FloatType, IntegralType, UnrealizedConversionCast, VectorType
from irkit.core.interfaces.evaluation import Evaluable, HandlesPoison
from irkit.core.interpret.evaluate import normalize, poison_of
from irkit.core.interpret.state import machine
from irkit.core.interpret.storage import from_bits, to_bits
from irkit.core.interpret.values import POISON, CannotEvaluate
from irkit.core.ir.attribute import Type, TypeInterface
from irkit.core.ir.interface import attach
from irkit.core.text.lexical import types_text


class SplitType(TypeInterface):
    """A type whose conversion changes how its values look. Without it, they stay as they are."""

    @abstractmethod
    def to_parts(self, value: Any) -> Sequence[Any]:
        """A value for each type that this one is converted to."""

    @abstractmethod
    def from_parts(self, parts: Sequence[Any]) -> Any:
        """The inverse."""


def convert_values(values: Sequence[Any], old: Sequence[Type], new: Sequence[Type]) -> list[Any]:
    """`values` of the types `old`, as values of `new`, where one list is the other converted."""
    if tuple(old) == tuple(new):
        return list(values)
    if len(new) == 1 and (whole := SplitType.of(new[0])) and not any(map(SplitType.of, old)):
        return [POISON if POISON in values else whole.from_parts(values)]
    parts: list[tuple[Any, Type | None]] = []
    for value, type in zip(values, old, strict=True):
        split = SplitType.of(type)
        if split and value is POISON and len(old) == 1:
            return list(map(poison_of, new))
        parts += [(part, None) for part in split.to_parts(value)] if split else [(value, type)]
    if len(parts) != len(new):
        raise CannotEvaluate(f"it is not known how ({types_text(old)}) becomes ({types_text(new)})")
    return [_retyped(value, type, wanted) for (value, type), wanted in zip(parts, new, strict=True)]


def _retyped(value: Any, old: Type | None, new: Type) -> Any:
    if value is POISON:
        return poison_of(new)
    if isinstance(old, VectorType) and isinstance(new, VectorType):
        return tuple([_retyped(lane, old.element_type, new.element_type) for lane in value])
    numbers = (IntegralType, FloatType)
    if isinstance(old, numbers) and isinstance(new, numbers) and old.bit_width == new.bit_width:
        return from_bits(to_bits(value, old), new)
    if isinstance(new, numbers) and not isinstance(value, int | float):
        raise CannotEvaluate(f"it is not known how {old} becomes {new}; implement `SplitType`")
    return normalize(value, new)


def _evaluate_cast(cast: UnrealizedConversionCast, *values: Any) -> Any:
    machine()  # What a conversion does to values is a guess, so it must never be folded.
    old = [value.type for value in cast.inputs]
    converted = convert_values(values, old, [value.type for value in cast.outputs])
    return converted[0] if len(converted) == 1 else converted


attach(Evaluable, UnrealizedConversionCast, evaluate=_evaluate_cast)
attach(HandlesPoison, UnrealizedConversionCast)
