"""Walks over nested ops, with no recursion and safe under mutation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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
