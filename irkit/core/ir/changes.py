"""How the IR tracks its own changes: each thread counts them and tells its listeners."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from irkit.core.ir.builder import Builder
    from irkit.core.ir.operation import Op
    from irkit.core.ir.value import Value


class StopRewriting(BaseException):
    """Raised by `Listener.applied` to end the driver there, with the IR in a valid state."""


class Listener:
    """Hears of every change that this thread makes to IR inside `with listener:`."""

    def inserted(self, op: Op) -> None:
        """`op` was put into a block, for the first time or by a move."""

    def modifying(self, op: Op) -> None:
        """The operands, attributes, successors, types, blocks or place of `op` will change."""

    def replacing(self, op: Op, values: Sequence[Value]) -> None:
        """A rewriter is about to replace the results of `op` by `values`."""

    def erasing(self, op: Op) -> None:
        """`op` is about to be erased. Ops nested in an erased op are reported too."""

    def applied(self, pattern: str, op: Op) -> None:
        """A driver has applied the named pattern to `op`, which may be erased by now."""

    def __enter__(self) -> Self:
        THREAD.state.listeners += (self,)
        return self

    def __exit__(self, *exception: object) -> None:
        state = THREAD.state
        state.listeners = tuple(other for other in state.listeners if other is not self)


class ThreadState:
    __slots__ = ("builder", "listeners", "outer_builders", "revision")

    def __init__(self) -> None:
        self.revision = 0
        self.listeners: tuple[Listener, ...] = ()
        self.builder: Builder | None = None
        self.outer_builders: list[Builder | None] = []


class _PerThread(threading.local):
    # One slotted object behind the thread-local, whose own attributes are slow.
    def __init__(self) -> None:
        self.state = ThreadState()


THREAD = _PerThread()


def revision() -> int:
    """A number that moves whenever this thread changes IR."""
    return THREAD.state.revision


def announce_change(op: Op | None) -> None:
    state = THREAD.state
    state.revision += 1
    if op is not None:
        for listener in state.listeners:
            listener.modifying(op)
