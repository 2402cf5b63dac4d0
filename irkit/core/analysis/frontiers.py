"""Iterated dominance frontiers: where the definitions of a variable meet.

Listing every node's frontier takes quadratic space on nested loops and on ladders of early exits,
and a search of the dominator tree for each variable takes quadratic time on many variables. Here
an edge stands for its target in the frontier of its source, and of the source's dominators that
lie deeper than the edge's ceiling. In pre-order, the edges that leave a subtree are a range, and a
tree of minima finds those with a low ceiling in logarithmic time each.
"""

import bisect
import sys
from collections.abc import Callable, Iterable
from typing import Generic

from irkit.core.analysis.dominance import Dominators, Node

_TAKEN = sys.maxsize


class Frontiers(Generic[Node]):
    """The dominance frontiers of any graph, given with its dominator tree."""

    def __init__(
        self, tree: Dominators[Node], successors: Callable[[Node], Iterable[Node]]
    ) -> None:
        self._tree = tree
        self._depths: dict[Node, int] = {}
        self._targets: list[Node] = []
        self._first_edge: dict[Node, int] = {}
        self._edge_end: dict[Node, int] = {}
        order = tree.pre_order()
        self._ceilings = _Minima(self._list_edges(order, successors))
        for node in reversed(order[1:]):
            parent = tree.parents[node]
            self._edge_end[parent] = max(self._edge_end[parent], self._edge_end[node])

    def _list_edges(
        self, order: list[Node], successors: Callable[[Node], Iterable[Node]]
    ) -> list[int]:
        """Number the edges that are in some frontier, and return their ceilings."""
        ceilings = []
        latest_source: dict[Node, int] = {}
        path: list[int] = []
        for position, node in enumerate(order):
            depth = self._depths[node] = self._depth_of_parent(node) + 1
            path[depth:] = [position]
            self._first_edge[node] = len(self._targets)
            for target in successors(node):
                ceiling = self._depth_of_parent(target)
                if target in latest_source:
                    # The dominators shared with the earlier source have this target already.
                    ceiling = max(ceiling, bisect.bisect(path, latest_source[target]) - 1)
                if ceiling < depth:
                    latest_source[target] = position
                    self._targets.append(target)
                    ceilings.append(ceiling)
            self._edge_end[node] = len(self._targets)
        return ceilings

    def _depth_of_parent(self, node: Node) -> int:
        return self._depths[self._tree.parents[node]] if node in self._tree.parents else -1

    def iterated(self, nodes: Iterable[Node], below: Node | None = None) -> list[Node]:
        """The iterated frontier of reachable `nodes`, or only the part deeper than `below`."""
        floor = -1 if below is None else self._depths[below]
        found: dict[Node, None] = {}
        pending = list(nodes)
        while pending:
            node = pending.pop()
            edges = range(self._first_edge[node], self._edge_end[node])
            for edge in self._ceilings.take(edges, less_than=self._depths[node]):
                target = self._targets[edge]
                if target not in found and self._depths[target] > floor:
                    found[target] = None
                    pending.append(target)
        self._ceilings.restore()
        return list(found)


class _Minima:
    """A list of numbers as the leaves of a binary tree, whose nodes hold their least leaf."""

    def __init__(self, numbers: list[int]) -> None:
        self._count = len(numbers)
        self._least = [_TAKEN] * self._count + numbers
        self._original: dict[int, int] = {}
        for node in range(self._count - 1, 0, -1):
            self._least[node] = min(self._least[2 * node], self._least[2 * node + 1])

    def take(self, positions: range, less_than: int) -> list[int]:
        """Remove the small numbers in a range, and return where they were."""
        taken = []
        pending = self._cover(positions)
        while pending:
            node = pending.pop()
            if self._least[node] >= less_than:
                continue
            if node < self._count:
                pending += (2 * node, 2 * node + 1)
            else:
                taken.append(node - self._count)
                self._remove(node)
        return taken

    def restore(self) -> None:
        for node, number in self._original.items():
            self._least[node] = number
        self._original.clear()

    def _cover(self, positions: range) -> list[int]:
        nodes = []
        low, high = positions.start + self._count, positions.stop + self._count
        while low < high:
            if low % 2:
                nodes.append(low)
            if high % 2:
                nodes.append(high - 1)
            low, high = (low + 1) // 2, high // 2
        return nodes

    def _remove(self, node: int) -> None:
        least, number = self._least, _TAKEN
        while node and least[node] != number:
            self._original.setdefault(node, least[node])
            least[node] = number
            number = min(number, least[node ^ 1])
            node //= 2
