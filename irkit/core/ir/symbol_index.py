"""The symbols of a block by name. The block keeps it current once somebody has asked for it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from irkit.core.ir.operation import Op


def symbol_name(op: Op) -> str | None:
    """The name under which `op` is a symbol: as in MLIR, its `sym_name`."""
    position = op.declaration.symbol_position
    if position is not None:
        name = op._properties[position]
    elif op.declaration.is_registered:
        return None
    else:
        name = getattr({**op.attributes, **op.properties}.get("sym_name"), "value", None)
    return name if isinstance(name, str) else None


class SymbolIndex:
    def __init__(self, ops: Iterable[Op]) -> None:
        # Lists, because IR under construction may define a name twice.
        self.definitions: dict[str, list[Op]] = {}
        for op in ops:
            self.add(op)

    def add(self, op: Op) -> None:
        name = symbol_name(op)
        if name is not None:
            self.definitions.setdefault(name, []).append(op)

    def remove(self, op: Op) -> None:
        name = symbol_name(op)
        if name is not None:
            self.definitions[name].remove(op)
            if not self.definitions[name]:
                del self.definitions[name]
