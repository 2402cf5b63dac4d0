"""Dominators, by Lengauer and Tarjan's algorithm with path compression.

"A Fast Algorithm for Finding Dominators in a Flowgraph", 1979. The iterative algorithm of Cooper,
Harvey and Kennedy is quadratic on a long chain of early exits, which real programs have.
"""

import functools
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

from irkit.core.ir.block import Block
from irkit.core.ir.operation import Op
from irkit.core.ir.region import Region
from irkit.core.ir.value import Value

Node = TypeVar("Node", bound=Hashable)


def immediate_dominators(
    root: Node, successors: Callable[[Node], Iterable[Node]]
) -> dict[Node, Node]:
    """For each node that `root` reaches, bar itself; a node comes after its dominator."""
    nodes, parent, predecessors = _search(root, successors)
    count = len(nodes)
    semi = list(range(count))
    best = list(range(count))
    ancestor = [-1] * count
    dominator = [0] * count
    waiting: list[list[int]] = [[] for _ in nodes]

    def lowest_on_path(node: int) -> int:
        path = []
        above = node
        while ancestor[above] >= 0 and ancestor[ancestor[above]] >= 0:
            path.append(above)
            above = ancestor[above]
        for below in reversed(path):
            above = ancestor[below]
            if semi[best[above]] < semi[best[below]]:
                best[below] = best[above]
            ancestor[below] = ancestor[above]
        return best[node]

    for node in range(count - 1, 0, -1):
        for source in predecessors[node]:
            candidate = source if source <= node else semi[lowest_on_path(source)]
            if candidate < semi[node]:
                semi[node] = candidate
        waiting[semi[node]].append(node)
        ancestor[node] = above = parent[node]
        while waiting[above]:
            other = waiting[above].pop()
            lowest = lowest_on_path(other)
            dominator[other] = lowest if semi[lowest] < semi[other] else above
    for node in range(1, count):
        if dominator[node] != semi[node]:
            dominator[node] = dominator[dominator[node]]
    return {nodes[node]: nodes[dominator[node]] for node in range(1, count)}


def _search(
    root: Node, successors: Callable[[Node], Iterable[Node]]
) -> tuple[list[Node], list[int], list[list[int]]]:
    """Nodes in depth-first order, and by those numbers each one's parent and predecessors."""
    numbers: dict[Node, int] = {}
    parent: list[int] = []
    predecessors: list[list[int]] = []
    edges = [(0, root)]
    while edges:
        source, node = edges.pop()
        if node in numbers:
            predecessors[numbers[node]].append(source)
            continue
        number = numbers[node] = len(parent)
        parent.append(source)
        predecessors.append([source])
        for successor in successors(node):
            edges.append((number, successor))
    return list(numbers), parent, predecessors


class Dominators(Generic[Node]):
    """The dominator tree of any graph."""

    def __init__(self, root: Node, successors: Callable[[Node], Iterable[Node]]) -> None:
        self.root = root
        self.parents = immediate_dominators(root, successors)
        self.children: dict[Node, list[Node]] = {node: [] for node in (root, *self.parents)}
        for node, parent in self.parents.items():
            self.children[parent].append(node)

    def is_reachable(self, node: Node) -> bool:
        return node in self.children

    def pre_order(self) -> list[Node]:
        order = []
        stack = [self.root]
        while stack:
            order.append(stack.pop())
            stack += self.children[order[-1]]
        return order

    @functools.cached_property
    def _spans(self) -> dict[Node, range]:
        order = self.pre_order()
        sizes = dict.fromkeys(order, 1)
        for node in reversed(order[1:]):
            sizes[self.parents[node]] += sizes[node]
        return {node: range(start, start + sizes[node]) for start, node in enumerate(order)}

    def dominates(self, first: Node, second: Node) -> bool:
        """In constant time. A node dominates itself, and all dominate an unreachable one."""
        spans = self._spans
        return second not in spans or (first in spans and spans[second].start in spans[first])


class DominatorTree(Dominators[Block]):
    """The dominators of the blocks of a region that is not empty."""

    def __init__(self, region: Region) -> None:
        super().__init__(region.entry, lambda block: block.successors)


class Dominance:
    """Dominance between values and ops, across nested regions. It holds while no CFG changes."""

    def __init__(self, root: Op | None = None) -> None:
        self._trees: dict[Region, DominatorTree] = {}

    def tree(self, region: Region) -> DominatorTree:
        if region not in self._trees:
            self._trees[region] = DominatorTree(region)
        return self._trees[region]

    def dominates(self, definition: Value | Op, user: Op) -> bool:
        """Whether a value, or the results of an op, can be used by `user`."""
        op = definition if isinstance(definition, Op) else definition.op
        block = definition.parent if isinstance(definition, Op) else definition.block
        if block is None or block.parent is None:
            return False
        inner: Op | None = user
        while inner is not None and inner.parent_region is not block.parent:
            inner = inner.parent_op
        if inner is None or inner.parent is None:
            return False
        if inner.parent is not block:
            return self.tree(block.parent).dominates(block, inner.parent)
        return op is None or block.parent.is_graph or op.is_before(inner)
