"""Memory that lasts as long as the program."""

from typing import Any, Self

from irkit.core import (
    Attribute,
    CannotEvaluate,
    Parser,
    Printer,
    Pure,
    Result,
    Symbol,
    SymbolName,
    SymbolTable,
    SymbolUser,
    given,
    prop,
)
from irkit.core.builtin import (
    DenseElementsAttr,
    DenseResourceAttr,
    MemRefType,
    SparseElementsAttr,
    SymbolRefAttr,
    TensorType,
    UnitAttr,
)
from irkit.core.evaluation import Pointer, machine, stored
from irkit.core.text.lexical import quote, symbol_text
from irkit.dialects.memref.dialect import RankedMemRef, memref, require_alignment
from irkit.dialects.memref.geometry import Geometry
from irkit.dialects.memref.value import MemRefValue

_ELEMENTS = (DenseElementsAttr, DenseResourceAttr, SparseElementsAttr)


class Global(Symbol, dialect=memref, name="global"):
    """A named memref. Its `initial_value` is elements, `unit` for none, or absent if external."""

    sym_name: SymbolName
    type: MemRefType
    initial_value: Attribute | None = prop(default=None)
    constant: bool = prop(default=False, kw_only=True)
    sym_visibility: str | None = prop(default=None, kw_only=True)
    alignment: int | None = prop(default=None, kw_only=True)

    @property
    def tensor_type(self) -> TensorType:
        """The type of the initial value."""
        return TensorType(self.type.shape, self.type.element_type)

    def check(self) -> None:
        require_alignment(self, self.alignment)
        if not self.type.is_static:
            raise self.error(f"needs a static shape, unlike {self.type}")
        value = self.initial_value
        holds_elements = isinstance(value, _ELEMENTS) and value.type is self.tensor_type
        if not holds_elements and value not in (None, UnitAttr()):
            raise self.error(f"starts as elements of {self.tensor_type}, not as {value}")

    def initialize(self, pointer: Pointer) -> None:
        """Write the initial value into the interpreter's memory."""
        value = self.initial_value
        if self.type.layout is not None or not isinstance(value, DenseElementsAttr | UnitAttr):
            raise CannotEvaluate(
                f"{symbol_text(self.sym_name)} is external, has a layout, or is not dense"
            )
        element = stored(self.type.element_type)
        for number, each in enumerate(value.values if isinstance(value, DenseElementsAttr) else ()):
            element.store(pointer.advanced(number * element.byte_size()), each)

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        visibility = parser.string() if parser.at('"') else None
        constant = parser.accept("constant")
        name = parser.symbol_name()
        parser.expect(":")
        type: Any = parser.type()
        op = cls(name, type, constant=constant, sym_visibility=visibility)
        if parser.accept("="):
            is_empty = parser.accept("uninitialized")
            op.initial_value = UnitAttr() if is_empty else parser.typed_elements(op.tensor_type)
        return parser.apply_attributes(op, parser.optional_attributes())

    def print_syntax(self, printer: Printer) -> str:
        text = "" if self.sym_visibility is None else f" {quote(self.sym_visibility)}"
        text += f"{' constant' * self.constant} {symbol_text(self.sym_name)} : {self.type}"
        if self.initial_value is UnitAttr():
            text += " = uninitialized"
        elif self.initial_value is not None:
            text += f" = {self.initial_value}".removesuffix(f" : {self.tensor_type}")
        shown = ("sym_name", "type", "initial_value", "constant", "sym_visibility")
        return text + printer.attributes(self, shown)


class GetGlobal(
    Pure, SymbolUser, dialect=memref, name="get_global", syntax="{symbol} : {result.type}{attrs}"
):
    """The memref of a `memref.global`."""

    symbol: SymbolRefAttr = prop(name="name")
    result: Result[RankedMemRef] = given(alias="type")

    def check_symbols(self, table: SymbolTable) -> None:
        found = None if self.symbol.nested else table.lookup(self.symbol)
        if not isinstance(found, Global):
            raise self.error(f"refers to {self.symbol}, which is not a 'memref.global'")
        if found.type is not self.result.type:
            raise self.error(f"has the type {self.result.type}, but {self.symbol} is {found.type}")

    def evaluate(self) -> MemRefValue:
        definition = machine().symbol(self, self.symbol)
        assert isinstance(definition, Global)
        type = definition.type
        size = stored(type.element_type).byte_size()
        pointer = machine().global_memory(
            definition,
            type.element_count * size,
            definition.initialize,
            constant=definition.constant,
        )
        return MemRefValue(pointer, Geometry.of(type), size)
