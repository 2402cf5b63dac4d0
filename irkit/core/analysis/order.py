"""Orders of blocks and ops."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from irkit.core.ir.block import Block
from irkit.core.ir.operation import Op
from irkit.core.ir.region import Region

Node = TypeVar("Node", bound=Hashable)


def post_order(root: Node, successors: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """The nodes that `root` reaches, each after those that a depth-first search finds from it."""
    order = []
    seen = {root}
    stack = [(root, iter(successors(root)))]
    while stack:
        for node in stack[-1][1]:
            if node not in seen:
                seen.add(node)
                stack.append((node, iter(successors(node))))
                break
        else:
            order.append(stack.pop()[0])
    return order


def reverse_post_order(region: Region) -> list[Block]:
    """The reachable blocks, each after those that dominate it."""
    if region._first is None or region._first is region._last:
        return region.blocks
    return post_order(region._first, lambda block: reversed(block.successors))[::-1]


def definitions_first(root: Op) -> Iterator[Op]:
    """`root` and all inside it. In reachable SSA code, a definition comes before its uses."""
    stack = [iter([root])]
    while stack:
        for op in stack[-1]:
            yield op
            if op._regions:
                blocks = [block for region in op._regions for block in _all_blocks(region)]
                stack.append(iter([inner for block in blocks for inner in block.ops]))
                break
        else:
            stack.pop()


def _all_blocks(region: Region) -> Iterable[Block]:
    return dict.fromkeys([*reverse_post_order(region), *region.blocks])
