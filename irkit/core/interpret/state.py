"""What an `evaluate` can reach besides its operands, through `machine()`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import Any

from irkit.core.builtin import SymbolRefAttr
from irkit.core.interfaces.symbols import lookup_symbol
from irkit.core.interpret.memory import Allocation, Pointer
from irkit.core.interpret.values import CannotEvaluate
from irkit.core.ir.operation import Op
from irkit.core.registry import Registry

# What declared functions mean, such as `malloc` and `sinf`. Each takes and returns values as
# `evaluate` does.
external_functions: Registry[Callable[..., Any]] = Registry("external function")


class Machine:
    """The state of one interpreted program: its globals, stack frames and output."""

    def __init__(
        self,
        externals: Mapping[str, Callable[..., Any]] | None = None,
        write: Callable[[str], object] | None = None,
    ) -> None:
        self.externals = dict(externals or {})
        self.frames: list[list[Allocation]] = []
        self._write = write
        self._symbols: dict[tuple[Op, SymbolRefAttr], Op] = {}
        self._globals: dict[Op, Pointer] = {}
        self._exposed: dict[int, Allocation] = {}

    def write(self, text: str) -> None:
        """Print the program's output."""
        (self._write or sys.stdout.write)(text)

    def symbol(self, user: Op, reference: SymbolRefAttr) -> Op:
        found = self._symbols.get((user, reference)) or lookup_symbol(user, reference)
        if found is None:
            raise CannotEvaluate(f"{reference} is not defined")
        self._symbols[user, reference] = found
        return found

    def allocate(self, size: int, origin: Op | None = None, *, on_stack: bool = False) -> Pointer:
        """New memory that holds poison. On the stack, it lasts until the function returns."""
        allocation = Allocation.fresh(size, "stack" if on_stack else "heap", origin)
        if on_stack:
            self.frames[-1].append(allocation)
        return Pointer(allocation)

    def global_memory(
        self,
        definition: Op,
        size: int,
        initialize: Callable[[Pointer], None],
        *,
        constant: bool = False,
    ) -> Pointer:
        """The memory of a global, which `initialize` fills when it is first asked for."""
        if definition not in self._globals:
            allocation = Allocation.fresh(size, "global", definition)
            self._globals[definition] = Pointer(allocation)
            initialize(self._globals[definition])
            allocation.writable = not constant
        return self._globals[definition]

    def globals(self) -> Mapping[Op, Pointer]:
        """The globals and function pointers that the program has asked for so far."""
        return self._globals

    def function_pointer(self, function: Op) -> Pointer:
        if function not in self._globals:
            self._globals[function] = Pointer(Allocation.fresh(0, "function", function))
        return self._globals[function]

    def arbitrary(self, choice: Any) -> Any:
        """The value to use where any would do."""
        return choice

    def expose(self, pointer: Pointer) -> int:
        """The pointer as an integer, from which `pointer_at` can get it back."""
        if pointer.allocation is not None:
            self._exposed[pointer.allocation.address >> 32] = pointer.allocation
        return pointer.address

    def pointer_at(self, address: int) -> Pointer:
        allocation = self._exposed.get(address >> 32)
        return Pointer(allocation, address - (allocation.address if allocation else 0))


running_machine: ContextVar[Machine | None] = ContextVar("machine", default=None)


def arbitrary(choice: Any) -> Any:
    """`choice`, where an op may give any value. Checking a pass then allows every other one."""
    found = running_machine.get()
    return found.arbitrary(choice) if found else choice


def machine() -> Machine:
    """The machine that is running. While folding there is none, so the op is left alone."""
    found = running_machine.get()
    if found is None:
        raise CannotEvaluate("the op's value is only known when the program runs")
    return found
