"""Walks over nested ops, with no recursion and safe under mutation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from irkit.core.ir.block import Block
    from irkit.core.ir.operation import Op
    from irkit.core.ir.region import Region


def ops_in(regions: Iterable[Region]) -> list[Op]:
    """The ops directly inside `regions`, in order."""
    ops = []
    for region in regions:
        block = region._first
        while block is not None:
            op = block._first
            while op is not None:
                ops.append(op)
                op = op._next
            block = block._next
    return ops


def nested_ops(root: Op) -> tuple[list[Op], list[Op]]:
    """The ops inside `root` in pre-order, and those with regions, which start with `root`."""
    ops: list[Op] = []
    holders = [root]
    # The next op of each block that is under way, or has yet to begin.
    pending: list[Op | None] = [block._first for block in _blocks_of(root)][::-1]
    while pending:
        op = pending.pop()
        while op is not None:
            ops.append(op)
            if op._regions:
                holders.append(op)
                pending.append(op._next)
                pending += [block._first for block in reversed(_blocks_of(op))]
                break
            op = op._next
    return ops, holders


def _blocks_of(op: Op) -> list[Block]:
    return [block for region in op._regions for block in region.blocks]


def is_around(moved: Op | Block, inner: Op | None, outer: Op | None) -> bool:
    """Whether `inner` is or is in `moved`, which is directly in `outer`.

    Both climb at one pace, so that a move nearby costs the same at any depth.
    """
    around_inner, around_moved = set(), set()
    while inner is not None:
        if inner is moved or inner._parent is moved:
            return True
        around_inner.add(inner)
        around_moved.add(outer)
        if inner in around_moved or outer in around_inner:
            return False
        inner, outer = inner.parent_op, outer.parent_op if outer else None
    return False


def walk_pre_order(roots: list[Op]) -> Iterator[Op]:
    stack = [iter(roots)]
    while stack:
        for op in stack[-1]:
            if type(op).erased:
                continue
            yield op
            if not type(op).erased and op._regions:
                stack.append(iter(ops_in(op._regions)))
                break
        else:
            stack.pop()


def walk_post_order(roots: list[Op]) -> Iterator[Op]:
    stack: list[tuple[Op | None, Iterator[Op]]] = [(None, iter(roots))]
    while stack:
        for op in stack[-1][1]:
            if type(op).erased:
                continue
            if op._regions:
                stack.append((op, iter(ops_in(op._regions))))
                break
            yield op
        else:
            parent, _ = stack.pop()
            if parent is not None and not type(parent).erased:
                yield parent
