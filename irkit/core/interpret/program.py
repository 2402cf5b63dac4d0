"""`irkit.interpret`: a module's functions as Python callables."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from irkit.core.errors import IRError, suggestion
from irkit.core.interfaces.calls import FunctionLike
from irkit.core.interpret import host
from irkit.core.interpret.evaluate import is_poisoned
from irkit.core.interpret.interpreter import Interpreter
from irkit.core.interpret.state import Machine
from irkit.core.interpret.values import UndefinedBehavior
from irkit.core.ir.operation import Op
from irkit.core.ir.symbol_index import symbol_name
from irkit.core.ir.walk import ops_in


class MissingFunction(IRError, AttributeError, KeyError):  # noqa: N818 (reads as what it says)
    """A name that a program has no function for."""


class Functions:
    """Functions by name: `program.name`, or `program["any name"]`."""

    def __init__(self, functions: Mapping[str, Callable[..., Any]]) -> None:
        self.__functions = functions

    def __getitem__(self, name: str) -> Callable[..., Any]:
        if name not in self.__functions:
            hint = suggestion(name, self.__functions)
            raise MissingFunction(f"the module defines no function @{name}{hint}")
        return self.__functions[name]

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_Functions"):
            raise AttributeError(name)
        return self[name]

    def __contains__(self, name: str) -> bool:
        return name in self.__functions

    def __dir__(self) -> list[str]:
        return list(self.__functions)


def defined_functions(module: Op) -> dict[str, Op]:
    """The functions directly inside `module` that have a body."""
    return {
        symbol_name(op) or "": op
        for op in ops_in(module._regions)
        if (function := FunctionLike.of(op)) and not function.is_declaration()
    }


def interpret(
    module: Op,
    *,
    externals: Mapping[str, Callable[..., Any]] | None = None,
    write: Callable[[str], object] | None = None,
    max_steps: int | None = None,
    allow_poison: bool = False,
) -> Functions:
    """The functions of a copy of `module`, run by each op's `evaluate`.

    Undefined behaviour raises, as does a poison result unless `allow_poison`. `externals` gives
    meaning to declared functions, `write` takes printed text, and `max_steps` bounds each call.
    """
    module.verify()
    interpreter = Interpreter(Machine(externals, write), max_steps)
    functions = defined_functions(module.clone())
    return Functions(
        {name: _callable(interpreter, name, op, allow_poison) for name, op in functions.items()}
    )


def _callable(
    interpreter: Interpreter, name: str, op: Op, allow_poison: bool
) -> Callable[..., Any]:
    function = FunctionLike.of(op)
    assert function is not None
    type = function.call_type()

    def call(*arguments: Any) -> Any:
        host.require_argument_count(name, type.inputs, arguments)
        values: list[Any] = []
        try:
            for argument, parameter in zip(arguments, type.inputs, strict=True):
                values.append(host.from_python(argument, parameter))
        except IRError as error:
            raise host.argument_error(name, len(values), error) from None
        results = interpreter.call(op, values)
        if not allow_poison and any(map(is_poisoned, results)):
            raise UndefinedBehavior(f"@{name} returns poison", op.location)
        return host.packed_results(list(map(host.to_python, results, type.outputs)))

    call.__name__ = name
    return call
