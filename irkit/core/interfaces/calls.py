"""Functions and calls."""

from abc import abstractmethod

from irkit.core.builtin.attributes import SymbolRefAttr
from irkit.core.builtin.types import FunctionType
from irkit.core.interfaces.structure import IsolatedFromAbove
from irkit.core.interfaces.symbols import Symbol
from irkit.core.ir.operation import OpInterface
from irkit.core.ir.value import Value
from irkit.core.text.lexical import types_text


class FunctionLike(Symbol, IsolatedFromAbove):
    """A symbol whose first region is a body to call; an empty region makes it a declaration."""

    @abstractmethod
    def call_type(self) -> FunctionType:
        """The types of the parameters and results."""

    def is_declaration(self) -> bool:
        return self._regions[0].is_empty

    def check(self) -> None:
        if self.is_declaration():
            return
        found = tuple([argument._type for argument in self._regions[0].entry._arguments])
        expected = self.call_type().inputs
        if found != expected:
            raise self.error(
                f"takes ({types_text(expected)}), but its entry block takes ({types_text(found)})"
            )


class CallLike(OpInterface):
    """Calls a function, and has its results."""

    @abstractmethod
    def call_target(self) -> SymbolRefAttr | Value:
        """The function's name, or the value that holds it."""

    @abstractmethod
    def call_arguments(self) -> tuple[Value, ...]:
        """The values passed to the function."""
