"""Blocks: arguments, and a linked list of ops."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Self

from irkit.core.errors import IRError
from irkit.core.ir.attribute import Type
from irkit.core.ir.builder import Builder, leave_builder
from irkit.core.ir.changes import THREAD, announce_change
from irkit.core.ir.erasure import erase_all, without_values
from irkit.core.ir.symbol_index import SymbolIndex
from irkit.core.ir.uses import UserCounts
from irkit.core.ir.value import Value, printable_name, read_directly, require_type
from irkit.core.ir.walk import is_around, walk_pre_order
from irkit.core.location import UNKNOWN_LOCATION, Location

if TYPE_CHECKING:
    from irkit.core.ir.operation import Op
    from irkit.core.ir.region import Region


class Block:
    """A sequence of ops. Inside `with block:`, new ops are appended to it."""

    __slots__ = (
        "_argument_locations",
        "_arguments",
        "_first",
        "_last",
        "_name",
        "_next",
        "_parent",
        "_previous",
        "_symbols",
        "_users",
    )

    def __init__(self, argument_types: Iterable[Type] = ()) -> None:
        self._first: Op | None = None
        self._last: Op | None = None
        self._parent: Region | None = None
        self._previous: Block | None = None
        self._next: Block | None = None
        self._name: str | None = None
        self._users: list[Op] | UserCounts = []
        self._symbols: SymbolIndex | None = None
        self._argument_locations: dict[Value, Location] | None = None
        self._arguments: tuple[Value, ...] = ()
        if argument_types:
            self._append_arguments(argument_types)

    @property
    def name(self) -> str | None:
        """The label to print, without its `^`."""
        return self._name

    @name.setter
    def name(self, name: str | None) -> None:
        self._name = printable_name(name)

    # Arguments

    @property
    def arguments(self) -> tuple[Value, ...]:
        return self._arguments

    def add_argument(self, type: Type) -> Value:
        return self.add_arguments([type])[0]

    def add_arguments(self, types: Iterable[Type]) -> tuple[Value, ...]:
        len(self._users)  # Raises if the block is erased.
        announce_change(self.parent_op)
        return self._append_arguments(types)

    def _append_arguments(self, types: Iterable[Type]) -> tuple[Value, ...]:
        added = []
        for index, argument_type in enumerate(types, len(self._arguments)):
            require_type(argument_type)
            added.append(Value(argument_type, None, self, index))
        self._arguments += tuple(added)
        return tuple(added)

    def erase_arguments(self, arguments: Iterable[Value]) -> None:
        """Remove unused arguments. The caller updates the branches to this block."""
        self._arguments = without_values(self._arguments, arguments, self.parent_op)

    def argument_location(self, argument: Value) -> Location:
        if self._argument_locations and argument in self._argument_locations:
            return self._argument_locations[argument]
        near = self.parent_op if self._previous is None else self._first
        return near.location if near else UNKNOWN_LOCATION

    def set_argument_location(self, argument: Value, location: Location) -> None:
        if self._argument_locations is None:
            self._argument_locations = {}
        self._argument_locations[argument] = location

    # Where the block is

    @property
    def parent(self) -> Region | None:
        return self._parent

    @property
    def parent_op(self) -> Op | None:
        return self._parent._parent if self._parent else None

    @property
    def previous(self) -> Block | None:
        return self._previous

    @property
    def next(self) -> Block | None:
        return self._next

    @property
    def is_entry(self) -> bool:
        return self._parent is not None and self._previous is None

    @property
    def successors(self) -> tuple[Block, ...]:
        return self._last._successors if self._last else ()

    @property
    def users(self) -> list[Op]:
        """The ops that branch here, each once."""
        return list(dict.fromkeys(self._users))

    @property
    def use_count(self) -> int:
        """The number of edges into the block."""
        return len(self._users)

    @property
    def predecessors(self) -> list[Block]:
        """The blocks that branch here, each once."""
        return [user._parent for user in self.users if user._parent is not None]

    # Ops

    @property
    def first(self) -> Op | None:
        return self._first

    @property
    def last(self) -> Op | None:
        return self._last

    @property
    def terminator(self) -> Op:
        """The last op of a block that must have one."""
        if self._last is None:
            raise IRError("the block is empty, so it has no terminator")
        return self._last

    @property
    def ops(self) -> list[Op]:
        """A copy of the list of ops."""
        ops = []
        op = self._first
        while op is not None:
            ops.append(op)
            op = op._next
        return ops

    def __iter__(self) -> Iterator[Op]:
        """The ops that the block holds now, less any that are erased along the way."""
        return (op for op in self.ops if not type(op).erased)

    def walk(self) -> Iterator[Op]:
        return walk_pre_order(self.ops)

    def insert(self, op: Op, before: Op | None = None) -> None:
        """Put `op` before an op of this block, or at the end. If it is in a block, it moves."""
        if before is not None and before._parent is not self:
            raise before.error("is not in the block that is being inserted into")
        if op is before:
            return
        if self._parent is None:
            len(self._users)  # Raises if the block is erased.
        if op._regions:
            self._refuse_cycle(op)
        if op._parent is not None:
            op.detach()
        self._link(op, before)
        state = THREAD.state
        state.revision += 1
        for listener in state.listeners:
            listener.inserted(op)

    def _refuse_cycle(self, op: Op) -> None:
        if not any(region._first for region in op._regions):
            return
        if is_around(op, self.parent_op, op.parent_op):
            raise op.error("cannot be put inside itself")

    def _link(self, op: Op, before: Op | None = None) -> None:
        if before is None:
            previous = self._last
            self._last = op
        else:
            previous = before._previous
            before._previous = op
            op._next = before
        if previous is None:
            self._first = op
        else:
            previous._next = op
        op._previous = previous
        op._parent = self
        op._order = None
        if self._symbols is not None:
            self._symbols.add(op)

    def _unlink(self, op: Op) -> None:
        previous, following = op._previous, op._next
        if previous is None:
            self._first = following
        else:
            previous._next = following
        if following is None:
            self._last = previous
        else:
            following._previous = previous
        op._parent = op._previous = op._next = None
        if self._symbols is not None:
            self._symbols.remove(op)

    def _order_of(self, op: Op) -> float:
        """A number that grows along the block. New ops get theirs when it is first asked for."""
        if op._order is None:
            self._number_around(op)
        assert op._order is not None
        return op._order

    def _number_around(self, op: Op) -> None:
        while op._previous is not None and op._previous._order is None:
            op = op._previous
        run = [op]
        while (following := run[-1]._next) is not None and following._order is None:
            run.append(following)
        gaps = len(run) + 1
        low = op._previous._order if op._previous else None
        high = following._order if following else None
        if low is None:
            low = (high or 0.0) - gaps
        step = 1.0 if high is None else (high - low) / gaps
        if step < 1e-6:
            run, low, step = self.ops, 0.0, 1.0
        for position, member in enumerate(run, 1):
            member._order = low + position * step

    # Changing the control-flow graph

    def split_before(self, op: Op) -> Block:
        """Move `op` and all after it to a new block that follows this one. Adds no branch."""
        if op._parent is not self or self._parent is None:
            raise op.error("must be in this block, and the block in a region, to split there")
        tail = self._parent.insert(Block(), before=self._next)
        moving: Op | None = op
        while moving is not None:
            following = moving._next
            tail.insert(moving)
            moving = following
        return tail

    def replace_uses(self, new: Block) -> None:
        """Send every branch to this block to `new` instead."""
        for user in self.users:
            user.successors = [new if old is self else old for old in user._successors]

    def erase(self) -> None:
        """Destroy the block and its ops. Nothing outside may use it or its values."""
        erase_all(blocks=[self])

    def __enter__(self) -> Self:
        Builder.at_end(self).__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        leave_builder()

    def __repr__(self) -> str:
        return f"<Block ^{self._name or ''}({', '.join(str(a._type) for a in self._arguments)})>"


read_directly(Block, "arguments", "parent", "previous", "next", "first", "last")
