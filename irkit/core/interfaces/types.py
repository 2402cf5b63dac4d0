"""Interfaces that tie types and attributes to the Python values that ops compute with."""

from abc import abstractmethod
from typing import Any

from irkit.core.ir.attribute import AttributeInterface, TypeInterface


class NormalizingType(TypeInterface):
    """A type that wraps or rounds whatever `evaluate` returns for it."""

    @abstractmethod
    def normalize(self, value: Any) -> Any:
        """The value of this type that the exact result `value` becomes."""


class ConstantAttribute(AttributeInterface):
    """An attribute that stands for a value. It has a `type`."""

    @abstractmethod
    def evaluate(self) -> Any:
        """The value, or `CannotEvaluate` is raised."""
