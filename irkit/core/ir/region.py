"""Regions: a linked list of blocks, held by an op."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from irkit.core.errors import IRError
from irkit.core.ir.block import Block
from irkit.core.ir.changes import announce_change
from irkit.core.ir.value import read_directly
from irkit.core.ir.walk import is_around, ops_in, walk_pre_order

if TYPE_CHECKING:
    from irkit.core.ir.attribute import Type
    from irkit.core.ir.operation import Op


class Region:
    """A control-flow graph whose first block is its entry, or a graph of ops in one block."""

    __slots__ = ("_first", "_last", "_parent")

    def __init__(self, blocks: Iterable[Block] = ()) -> None:
        self._first: Block | None = None
        self._last: Block | None = None
        self._parent: Op | None = None
        for block in blocks:
            self.insert(block)

    @property
    def parent(self) -> Op | None:
        return self._parent

    @property
    def first(self) -> Block | None:
        return self._first

    @property
    def last(self) -> Block | None:
        return self._last

    @property
    def entry(self) -> Block:
        """The first block of a region that must have one."""
        if self._first is None:
            problem = "has a region with no block; add one with `add_block`"
            raise self._parent.error(problem) if self._parent else IRError("the region is empty")
        return self._first

    @property
    def is_empty(self) -> bool:
        return self._first is None

    @property
    def has_one_block(self) -> bool:
        return self._first is not None and self._first is self._last

    @property
    def is_graph(self) -> bool:
        """Whether values may be used before they are defined."""
        return self._parent is not None and self._parent.declaration.is_graph(self)

    @property
    def blocks(self) -> list[Block]:
        """A copy of the list of blocks."""
        blocks = []
        block = self._first
        while block is not None:
            blocks.append(block)
            block = block._next
        return blocks

    def __iter__(self) -> Iterator[Block]:
        """The blocks that the region holds now, less any that leave it along the way."""
        return (block for block in self.blocks if block._parent is self)

    def walk(self) -> Iterator[Op]:
        return walk_pre_order(ops_in([self]))

    def add_block(self, argument_types: Iterable[Type] = ()) -> Block:
        return self.insert(Block(argument_types))

    def insert(self, block: Block, before: Block | None = None) -> Block:
        """Put `block` before a block of this region, or at the end. One in a region moves."""
        if before is not None and before._parent is not self:
            raise IRError("the block to insert before is not in this region")
        if block is before:
            return block
        len(block._users)  # Raises if the block is erased.
        if block._first is not None and is_around(block, self._parent, block.parent_op):
            raise IRError("a block cannot be put inside itself")
        announce_change(self._parent)
        if block._parent is not None:
            announce_change(block._parent._parent)
            block._parent._unlink(block)
        self._link(block, before)
        return block

    def take(self, source: Region, before: Block | None = None) -> None:
        """Move all blocks of `source` here."""
        for block in source.blocks:
            self.insert(block, before)

    def clone(self, mapping: dict[Any, Any] | None = None) -> Region:
        """A deep copy that no op holds; see `Op.clone`."""
        from irkit.core.ir.clone import clone_region

        return clone_region(self, mapping)

    def _link(self, block: Block, before: Block | None = None) -> None:
        previous = self._last if before is None else before._previous
        block._parent, block._previous, block._next = self, previous, before
        if previous is None:
            self._first = block
        else:
            previous._next = block
        if before is None:
            self._last = block
        else:
            before._previous = block

    def _unlink(self, block: Block) -> None:
        previous, following = block._previous, block._next
        if previous is None:
            self._first = following
        else:
            previous._next = following
        if following is None:
            self._last = previous
        else:
            following._previous = previous
        block._parent = block._previous = block._next = None


read_directly(Region, "parent", "first", "last")
