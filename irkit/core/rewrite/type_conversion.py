"""Converting types, each by its own implementation of a type interface."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from irkit.core.errors import IRError
from irkit.core.ir.attribute import Type, TypeInterface
from irkit.core.target import Target
from irkit.core.text.lexical import types_text


class ConvertibleType(TypeInterface):
    """Subclass it once for each conversion, as `ToLLVMType` does."""

    @abstractmethod
    def convert(self, converter: TypeConverter) -> Type | Sequence[Type]:
        """The type, or the several, that a value of this type becomes."""


class TypeConverter:
    """A type that does not implement `interface` stays as it is."""

    def __init__(self, interface: type[ConvertibleType] | None, target: Target) -> None:
        self.target = target
        self._interface = interface
        self._converted: dict[Type, tuple[Type, ...]] = {}

    def expand(self, type: Type) -> tuple[Type, ...]:
        """The types that `type` becomes. What `convert` returns is converted in its turn."""
        converted = self._converted.get(type)
        if converted is None:
            convertible = self._interface.of(type) if self._interface else None
            found = convertible.convert(self) if convertible else type
            converted = self._converted[type] = (
                (found,) if isinstance(found, Type) else tuple(found)
            )
            if converted != (type,):
                converted = self._converted[type] = self.expand_all(converted)
        return converted

    def expand_all(self, types: Iterable[Type]) -> tuple[Type, ...]:
        return tuple([converted for type in types for converted in self.expand(type)])

    def convert(self, type: Type) -> Any:
        """The one type that `type` becomes."""
        converted = self.expand(type)
        if len(converted) != 1:
            raise IRError(f"{type} becomes ({types_text(converted)}), where one type is needed")
        return converted[0]
