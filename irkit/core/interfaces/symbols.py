"""Symbols: ops that are referred to by name, and the ops that hold and use them."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Annotated

from irkit.core.builtin.attributes import SymbolRefAttr
from irkit.core.define.codecs import SymbolNameCodec
from irkit.core.errors import IRError
from irkit.core.ir.attribute import Attribute, nested_attributes
from irkit.core.ir.operation import Op, OpInterface
from irkit.core.ir.symbol_index import SymbolIndex
from irkit.core.text.lexical import symbol_text

SymbolName = Annotated[str, SymbolNameCodec()]


class Symbol(OpInterface):
    """Defines a name, which its field `sym_name: SymbolName` holds."""

    def visibility(self) -> str:
        """One of "public", "private" and "nested". Only this module can use a private symbol."""
        return getattr(self, "sym_visibility", None) or "public"

    def check(self) -> None:
        require_visibility(self, self.visibility())
        parent = self.parent_op
        if parent and parent.declaration.is_registered and SymbolTable not in parent.interfaces:
            raise self.error(f"is a symbol, so it cannot be directly inside '{parent.name}'")


def require_visibility(op: Op, visibility: str) -> None:
    if visibility not in ("public", "private", "nested"):
        raise op.error(f"is '{visibility}', but must be public, private or nested")


class SymbolTable(OpInterface):
    """Holds symbols, each with its own name, in the one block of its one region."""

    def lookup(self, reference: str | SymbolRefAttr) -> Op | None:
        """The op with that name, in constant time."""
        if isinstance(reference, str):
            found = _definitions(self).get(reference)
            return found[0] if found else None
        op = self.lookup(reference.root)
        for name in reference.nested:
            table = SymbolTable.of(op) if op else None
            op = table.lookup(name) if table else None
        return op

    def unique_name(self, wanted: str) -> str:
        """`wanted`, with a number after it if it is taken."""
        taken = _definitions(self)
        name, number = wanted, len(taken)
        while name in taken:
            name = f"{wanted}_{number}"
            number += 1
        return name

    def check(self) -> None:
        if len(self._regions) != 1 or not self._regions[0].has_one_block:
            raise self.error("is a symbol table, so it needs one region with one block")
        errors = [
            IRError(f"redefinition of symbol {symbol_text(name)}", again.location).note(
                "first defined here", first.location
            )
            for name, (first, *others) in _definitions(self).items()
            for again in others
        ]
        if errors:
            raise IRError.from_diagnostics(error.diagnostics[0] for error in errors)


class SymbolUser(OpInterface):
    """Refers to symbols, and checks them when it is verified."""

    @abstractmethod
    def check_symbols(self, table: SymbolTable) -> None:
        """Raise `IRError` if a reference into the nearest table is wrong."""


def _definitions(table: Op) -> dict[str, list[Op]]:
    block = table._regions[0]._first if table._regions else None
    if block is None:
        return {}
    if block._symbols is None:
        block._symbols = SymbolIndex(block.ops)
    return block._symbols.definitions


def nearest_symbol_table(op: Op) -> SymbolTable | None:
    """The table in which the references of `op` are looked up."""
    return next(filter(None, map(SymbolTable.of, op.ancestors())), None)


def lookup_symbol(op: Op, reference: str | SymbolRefAttr) -> Op | None:
    """What `reference` means where `op` stands."""
    table = nearest_symbol_table(op)
    return table.lookup(reference) if table else None


def symbol_references(op: Op) -> Iterator[SymbolRefAttr]:
    """Every reference in the attributes of `op` itself."""
    if op._properties or op._attributes:
        held = [value for value in op._properties if isinstance(value, Attribute | tuple)]
        for attribute in nested_attributes([held, op._attributes]):
            if isinstance(attribute, SymbolRefAttr):
                yield attribute
