"""Builders: where new ops go, and the location that they get."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from sys import _getframe
from typing import TYPE_CHECKING, Any, Self, TypeVar

from irkit.core.collector import collector_paused
from irkit.core.errors import IRError
from irkit.core.ir.changes import THREAD
from irkit.core.ir.operation import Op, assemble
from irkit.core.location import UNKNOWN_LOCATION, Location, Origin

if TYPE_CHECKING:
    from irkit.core.ir.attribute import Type
    from irkit.core.ir.block import Block
    from irkit.core.ir.region import Region
    from irkit.core.ir.value import Value

OpT = TypeVar("OpT", bound="Op")


class Builder:
    """An insertion point. Inside `with builder:`, every op that is constructed goes there.

    New ops get `location` (or that of an op), else that of the enclosing builder, else the
    line of Python that made them.
    """

    __slots__ = ("_before", "_block", "_offset", "_origin")

    def __init__(
        self,
        block: Block | None = None,
        before: Op | None = None,
        location: Location | Op | None = None,
    ) -> None:
        self._block = block
        self._before = before
        outer = THREAD.state.builder
        self._origin: Origin | None = outer._origin if outer else None
        self._offset: int = outer._offset if outer else 0
        if location is not None:
            self.set_location(location)

    @staticmethod
    def at_end(block: Block, location: Location | Op | None = None) -> Builder:
        return Builder(block, None, location)

    @staticmethod
    def at_start(block: Block, location: Location | Op | None = None) -> Builder:
        return Builder(block, block._first, location)

    @staticmethod
    def before(op: Op, location: Location | Op | None = None) -> Builder:
        return Builder(op._holder(), op, location)

    @staticmethod
    def after(op: Op, location: Location | Op | None = None) -> Builder:
        return Builder(op._holder(), op._next, location)

    def set_location(self, location: Location | Op) -> None:
        if isinstance(location, Location):
            self._origin = location
        else:
            self._origin, self._offset = location._origin, location._offset

    def insert(self, op: OpT) -> OpT:
        """Put an existing op at the insertion point."""
        before = self._before
        # The anchor may have moved to another block, as when its block is split.
        block = self._block if before is None else before._parent
        if block is None:
            raise IRError(f"there is no insertion point for '{op.name}'")
        if op._origin is UNKNOWN_LOCATION and self._origin is not None:
            op._origin, op._offset = self._origin, self._offset
        block.insert(op, before)
        return op

    def clone(self, op: OpT, mapping: dict[Any, Any] | None = None) -> OpT:
        """Insert a copy of `op`."""
        return self.insert(op.clone(mapping))

    def __enter__(self) -> Self:
        enter_builder(self)
        return self

    def __exit__(self, *exception: object) -> None:
        leave_builder()


def enter_builder(builder: Builder | None) -> None:
    state = THREAD.state
    if not state.outer_builders:
        collector_paused.__enter__()
    state.outer_builders.append(state.builder)
    state.builder = builder


def leave_builder() -> None:
    state = THREAD.state
    state.builder = state.outer_builders.pop()
    if not state.outer_builders:
        collector_paused.__exit__()


@contextlib.contextmanager
def detached() -> Iterator[None]:
    """Inside this block, new ops are inserted nowhere, whatever builder is around it."""
    enter_builder(None)
    try:
        yield
    finally:
        leave_builder()


def construct(
    cls: type[OpT],
    operands: tuple[Value, ...],
    result_types: tuple[Type, ...],
    properties: tuple[Any, ...],
    regions: tuple[Region, ...],
    successors: tuple[Block, ...],
) -> OpT:
    """The end of every op's constructor: makes the op, and inserts it if there is a builder."""
    state = THREAD.state
    builder = state.builder
    origin = builder._origin if builder else None
    if builder and origin:
        offset = builder._offset
    else:
        caller = _getframe(2)
        origin, offset = caller.f_code, caller.f_lasti
    # With nobody listening, appending needs none of the care that `insert` takes.
    block = builder._block if builder and not builder._before and not state.listeners else None
    if block and block._last is None:
        len(block._users)  # Raises if the block is erased.
    op = assemble(
        cls, operands, result_types, properties, (), regions, successors, origin, offset, block
    )
    if block:
        state.revision += 1
    elif builder:
        try:
            builder.insert(op)
        except IRError:
            if op._parent is None:
                op.erase()
            raise
    return op
