"""The kernel that is being built, and the place in it where ops go."""

import contextlib
import contextvars
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import FunctionType
from typing import Any

from irkit.core import (
    POISON,
    Block,
    Builder,
    Folder,
    IRError,
    Location,
    Op,
    Type,
    Value,
    constant_value,
)
from irkit.core.builtin import constant_attribute
from irkit.core.evaluation import normalize
from irkit.dialects import arith, cube
from irkit.dialects.meaning.flags import FastMath
from irkit.kernel.signature import Options

Inliner = Callable[[FunctionType, Sequence[Any], Mapping[str, Any]], Any]

# Never nnan, ninf or nsz: zero, inf and NaN keep their meaning.
_FAST = FastMath.reassoc | FastMath.contract | FastMath.afn

_current: contextvars.ContextVar["Emission"] = contextvars.ContextVar("emission")


class Emission:
    """The state of one translation."""

    def __init__(self, kernel: cube.Kernel, options: Options, inline: Inliner) -> None:
        self.kernel = kernel
        self.bounds = options.bounds
        self.fastmath = _FAST if options.fastmath else FastMath.none
        self.inline = inline
        self.block = kernel.body.entry
        self.location = kernel.location
        self.call_depth = 0
        self.declaration_count = 0
        self.folder = Folder(kernel)
        self._hoisted: dict[Any, Value] = {}
        self._last_hoisted: Op | None = None

    @contextlib.contextmanager
    def active(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            with emitting(self.block):
                yield
        finally:
            _current.reset(token)

    def hoisted(self, key: Any, build: Callable[[], Op]) -> Value:
        """The result of an op without operands, built once for `key` at the top of the kernel."""
        if key not in self._hoisted:
            last = self._last_hoisted
            with Builder.after(last) if last else Builder.at_start(self.kernel.body.entry):
                self._last_hoisted = build()
            self._hoisted[key] = self._last_hoisted.results[0]
        return self._hoisted[key]


def emission() -> Emission:
    return _current.get()


@contextlib.contextmanager
def emitting(block: Block | None = None, location: Location | None = None) -> Iterator[None]:
    """Inside this, ops go to the end of `block`. They get `location`, as do errors with none."""
    state = emission()
    outer = state.block, state.location
    state.block = state.block if block is None else block
    state.location = location or state.location
    try:
        with Builder.at_end(state.block, state.location):
            yield
    except IRError as error:
        error.locate(state.location)
        raise
    finally:
        state.block, state.location = outer


def constant(number: float, type: Type) -> Value:
    attribute = constant_attribute(normalize(number, type), type)
    assert attribute is not None
    return emission().hoisted(attribute, lambda: arith.Constant(attribute))


def folded(op: Op, result: int = 0) -> Value:
    """A result of a pure op that was just built, or the constant that it comes to."""
    operands = [constant_value(operand) for operand in op.operands]
    numbers = None if None in operands else emission().folder.evaluate(op, operands)
    if numbers is None or numbers[result] is POISON:
        return op.results[result]
    return constant(numbers[result], op.results[result].type)


def is_defined_in(value: Value, block: Block) -> bool:
    return (value.op.parent if value.op else value.block) is block


def call_prelude(function: Any, *arguments: Any) -> Any:
    """Inline a function of `prelude.py`."""
    return emission().inline(function, arguments, {})
