"""The rewriter: a builder that also replaces, erases and inlines."""

from collections.abc import Sequence
from typing import TypeAlias

from irkit.core.errors import IRError, plural
from irkit.core.ir.block import Block
from irkit.core.ir.builder import Builder
from irkit.core.ir.changes import THREAD
from irkit.core.ir.erasure import erase_op
from irkit.core.ir.operation import Op
from irkit.core.ir.value import Value, as_value

# An op stands for all its results, and `()` replaces an op that has none. None changes nothing.
Replacement: TypeAlias = Op | Value | Sequence[Op | Value] | None


class Rewriter(Builder):
    """Listeners hear of its changes as they do of all others; see `Listener`."""

    __slots__ = ()

    def move_to(self, op: Op) -> None:
        """Insert before `op` from now on, and give new ops its location."""
        self._block, self._before = op._parent, op
        self._origin, self._offset = op._origin, op._offset

    def replace(self, op: Op, replacement: Op | Value | Sequence[Op | Value]) -> None:
        """Give the uses of the results of `op` to `replacement`, and erase `op`."""
        results = op._results
        values: Sequence[Value] | None = getattr(replacement, "_results", None)
        if values is None or len(values) != len(results):
            values = replacement_values(op, replacement)
        for old in results:
            new = values[old._index]
            if new._type is not old._type:
                raise op.error(
                    f"has a result of type {old._type}, which {new._type} cannot replace"
                )
            if new is old:
                raise op.error("cannot be replaced by its own result")
            if new._op is op._previous and new._op is not None and old in new._op._operands:
                raise op.error(f"cannot be replaced by '{new._op.name}', which uses its result")
            if new._op is not None and new._op._parent is None:
                Builder.before(op, location=op).insert(new._op)
        for listener in THREAD.state.listeners:
            listener.replacing(op, values)
        for old in results:
            new = values[old._index]
            if old._name is not None:
                inherit_name(old, new)
            old.replace_uses(new)
        if self._before is op:
            self._step_past(op)
        erase_op(op)

    def replace_uses(self, old: Value, new: Value | Op) -> None:
        old.replace_uses(as_value(new))

    def erase(self, op: Op) -> None:
        self._step_past(op)
        op.erase()

    def _step_past(self, op: Op) -> None:
        if self._before is op:
            self._block, self._before = op._parent, op._next

    def inline_block(
        self, block: Block, before: Op | Block, arguments: Sequence[Value] = ()
    ) -> None:
        """Move the ops of `block` before an op, or to the end of a block, and erase `block`."""
        if len(arguments) != len(block._arguments):
            raise IRError(
                f"the block takes {plural(len(block._arguments), 'argument')}, "
                f"but is given {len(arguments)}"
            )
        self._replace_arguments(block, arguments)
        destination = Builder.before(before) if isinstance(before, Op) else Builder.at_end(before)
        for op in block.ops:
            destination.insert(op)
        block.erase()

    def _replace_arguments(self, block: Block, values: Sequence[Value]) -> None:
        for argument, value in zip(block._arguments, values, strict=True):
            argument.replace_uses(value)


def replacement_values(op: Op, replacement: Op | Value | Sequence[Op | Value]) -> Sequence[Value]:
    if type(replacement) is Value:
        values: Sequence[Value] = (replacement,)
    elif isinstance(replacement, Op):
        values = replacement._results
    elif isinstance(replacement, list | tuple):
        values = list(map(as_value, replacement))
    else:
        raise op.error(f"can be replaced by an op, a value or a list of them, not {replacement!r}")
    if len(values) != len(op._results):
        raise op.error(
            f"has {plural(len(op._results), 'result')}, but its replacement has {len(values)}"
        )
    return values


def inherit_name(old: Value, new: Value) -> None:
    """A value that nothing uses yet was made to replace `old`, so it takes the name."""
    if new._name is None and not new._users:
        new._name = old._name
