"""Dialects: named groups of ops, types and attributes."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from irkit.core.errors import DeclarationError
from irkit.core.registry import Registry

if TYPE_CHECKING:
    from irkit.core.interfaces.evaluation import ConstantLike
    from irkit.core.ir.attribute import Attribute, Type
    from irkit.core.ir.operation import Op

dialects: Registry[Dialect] = Registry("dialect")


class Dialect:
    """Making one registers it. `constants` names the dialects whose constants its ops fold to."""

    def __init__(self, name: str, *, constants: Sequence[str] = ()) -> None:
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
            raise DeclarationError(f"a dialect's name is letters, digits and '_', unlike {name!r}")
        self.name = name
        self.constants = tuple(constants)
        self.module: str = sys._getframe(1).f_globals.get("__name__", "")
        self.ops: dict[str, type[Op]] = {}
        self.constant_ops: dict[str, type[ConstantLike]] = {}
        self.types: dict[str, type[Type]] = {}
        self.attributes: dict[str, type[Attribute]] = {}
        dialects.add(name, self, self.module)

    def __repr__(self) -> str:
        return f"Dialect({self.name!r})"


def qualify(dialect: Dialect | None, name: str | None) -> str | None:
    """The full name that the class options give; None for an abstract base class."""
    if dialect is None and name is None:
        return None
    if not isinstance(dialect, Dialect):
        raise DeclarationError("add `dialect=<a Dialect object>` beside `name=`")
    if name is None:
        raise DeclarationError('add `name="..."` beside `dialect=`')
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_$.]*", name):
        raise DeclarationError(f"a name is letters, digits, '_' and '.', unlike {name!r}")
    if name.startswith(dialect.name + "."):
        raise DeclarationError(f"leave '{dialect.name}.' out of the name: the dialect adds it")
    return f"{dialect.name}.{name}"


def enter_class(table: dict[str, Any], name: str, cls: type) -> None:
    """Add `cls` to a dialect's table. Running the same class statement again replaces it."""
    old = table.get(name, cls)
    if (old.__module__, old.__qualname__) != (cls.__module__, cls.__qualname__):
        raise DeclarationError(f"the name '{name}' is taken by {old.__qualname__}; choose another")
    table[name] = cls


def find_op_class(name: str) -> type[Op] | None:
    """The class of the op with a full name, such as `arith.addi`."""
    prefix, _, rest = name.partition(".")
    dialect = dialects.get(prefix)
    return dialect.ops.get(rest) if dialect else None
