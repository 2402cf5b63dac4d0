"""One call of a function: its names, and the locations of its ops."""

import ast
import builtins
from contextlib import AbstractContextManager
from types import FunctionType
from typing import Any

from irkit.core import CallSiteLocation, IRError, Location
from irkit.core.errors import suggestion
from irkit.dialects import cube
from irkit.kernel.dependencies import MISSING, cell_value
from irkit.kernel.frontend import prelude
from irkit.kernel.frontend.constants import adopt
from irkit.kernel.frontend.emission import emitting
from irkit.kernel.frontend.flow import Path
from irkit.kernel.frontend.joins import UNBOUND, Unusable
from irkit.kernel.frontend.source import source_of
from irkit.kernel.frontend.values import Array, Transient, describe

Node = ast.expr | ast.stmt | ast.pattern


class Frame:
    """`caller` is None for the kernel itself."""

    def __init__(self, function: FunctionType, caller: Location | None = None) -> None:
        self.function = function
        self.caller = caller
        self.source = source_of(function)
        self.liveness = self.source.liveness
        self.is_prelude = function.__module__ == prelude.__name__

    def locate(self, node: Node) -> Location:
        if self.caller is None:
            return self.source.locate(node)
        if self.is_prelude:
            return self.caller
        return CallSiteLocation(self.source.locate(node), self.caller)

    def at(self, node: Node, path: Path | None = None) -> AbstractContextManager[None]:
        """Ops and errors get the node's location, unless one inside it claims them."""
        return emitting(path.block if path else None, self.locate(node))

    def read(self, name: str, path: Path) -> Any:
        code = self.function.__code__
        if name in path.variables or name in (*code.co_varnames, *code.co_cellvars):
            value = path.variables.get(name, UNBOUND)
            if isinstance(value, Unusable):
                raise IRError(f"'{name}' {value.reason}")
            return value
        if name in code.co_freevars:
            value = cell_value((self.function.__closure__ or ())[code.co_freevars.index(name)])
        else:
            builtin = getattr(builtins, name, MISSING)
            value = self.function.__globals__.get(name, builtin)
        if value is MISSING:
            names = [*code.co_varnames, *self.function.__globals__]
            raise IRError(f"'{name}' is not defined{suggestion(name, names)}")
        return adopt(value)


def bind(name: str, value: Any, path: Path) -> None:
    path.variables[name] = lasting(value)
    is_declared = isinstance(value, Array) and isinstance(value.buffer.op, cube.Declaration)
    if is_declared and value.buffer.name is None and name.isidentifier():
        value.buffer.name = name


def lasting(value: Any) -> Any:
    if isinstance(value, Transient):
        raise IRError(f"{describe(value)} cannot be kept; use it where it is made")
    return value
