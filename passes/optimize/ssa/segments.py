"""One flow graph for a region and the structured control flow nested in it.

A block is cut after each op that runs its regions in place. Such an op also has an edge to each of
its regions and past itself, whether or not control goes there directly. A segment then dominates
another exactly if its values are in scope there.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable

import attrs

from irkit.core import (
    Block,
    Dominators,
    IsolatedFromAbove,
    Op,
    RecursiveEffects,
    Region,
    RegionBranch,
    RegionEdge,
    Terminator,
    Value,
    post_order,
)
from irkit.core.analysis.frontiers import Frontiers


@attrs.define(eq=False, repr=False)
class Segment:
    """Ops that run in a row: from the start of `block`, or with no block, after `holder`.

    `holder` is the op whose region edges lead here. The segments that this one dominates are
    those whose `number` is in `dominated`, which is empty if it is unreachable.
    """

    block: Block | None
    holder: Op | None
    ops: list[Op] = attrs.Factory(list)
    incoming: list[Edge] = attrs.Factory(list)
    successors: list[Segment] = attrs.Factory(list)
    dominator: Segment | None = None
    number: int = -1
    dominated: range = range(0)

    @property
    def is_reachable(self) -> bool:
        return self.number >= 0

    def strictly_dominates(self, other: Segment) -> bool:
        return other is not self and other.number in self.dominated


@attrs.define(eq=False, repr=False)
class Edge:
    """A way that control really goes. `port` is the successor number or field of `sender`."""

    source: Segment
    sender: Op | None = None
    port: int | str | None = None


def runs_in_place(op: Op) -> bool:
    """Whether the regions of `op` run only while it does, and see the values around it."""
    interfaces = op.interfaces
    if IsolatedFromAbove in interfaces or Terminator in interfaces:
        return False
    is_understood = RegionBranch in interfaces or RecursiveEffects in interfaces
    return is_understood and not op.regions[0].is_graph and not op.regions[-1].is_graph


def flow_regions(root: Op) -> dict[Region, list[Op]]:
    """The regions in `root` that need a graph of their own, each with the ops of that graph."""
    found: dict[Region, list[Op]] = {}
    pending = [(region, region) for region in root.regions]
    while pending:
        region, owner = pending.pop()
        ops = [op for block in region.blocks for op in block.ops]
        if ops and not owner.is_graph:
            found.setdefault(owner, []).extend(ops)
        for op in ops:
            if op.regions:
                is_part = runs_in_place(op) and not owner.is_graph
                pending += [(inner, owner if is_part else inner) for inner in op.regions]
    return found


class SegmentGraph:
    """`order` has the reachable segments, each after its dominator and its forward edges."""

    def __init__(self, region: Region) -> None:
        self.segment_of: dict[Op, Segment] = {}
        self.first: dict[Block, Segment] = {}
        self.after: dict[Op, Segment] = {}
        self._last: dict[Block, Segment] = {}
        self._cut_blocks(region)
        self._connect()
        self.entry = self.first[region.entry]
        self._tree = Dominators(self.entry, _successors)
        self.order = self._number()

    @functools.cached_property
    def frontiers(self) -> Frontiers[Segment]:
        return Frontiers(self._tree, _successors)

    def defining(self, value: Value) -> Segment | None:
        """The segment in which `value` is first known; None if it comes from outside."""
        op, block = value.op, value.block
        if op is not None and op in self.segment_of:
            return self.after.get(op) or self.segment_of[op]
        return self.first.get(block) if block else None

    def _cut_blocks(self, root: Region) -> None:
        blocks = root.blocks
        for block in blocks:
            holder = block.parent_op if block.is_entry and block.parent is not root else None
            segment = self.first[block] = Segment(block, holder)
            for op in block.ops:
                segment.ops.append(op)
                self.segment_of[op] = segment
                if op.regions and runs_in_place(op):
                    segment = self.after[op] = Segment(None, op)
                    blocks += [inner for region in op.regions for inner in region.blocks]
            self._last[block] = segment

    def _connect(self) -> None:
        for block, segment in self._last.items():
            for number, successor in enumerate(block.successors):
                _link(Edge(segment, block.last, number), self.first[successor])
        for op, after in self.after.items():
            blocks = [block for region in op.regions for block in region.blocks]
            entries = [self.first[block] for block in blocks if block.is_entry]
            exits = [block for block in blocks if not block.successors]
            if branch := RegionBranch.of(op):
                self.segment_of[op].successors += [*entries, after]
                self._link_region_edges(op, self.segment_of[op], branch.edges_from(op))
                for block in exits:
                    edges = branch.edges_from(block.terminator)
                    self._link_region_edges(op, self._last[block], edges)
            else:
                # The regions may run in any order and any number of times.
                hub = Segment(None, op)
                for source in (self.segment_of[op], *map(self._last.__getitem__, exits)):
                    _link(Edge(source), hub)
                for target in (*entries, after):
                    _link(Edge(hub), target)

    def _link_region_edges(self, op: Op, source: Segment, edges: Iterable[RegionEdge]) -> None:
        for edge in edges:
            target = self.first[edge.target.entry] if edge.target else self.after[op]
            _link(Edge(source, edge.source, edge.field), target)

    def _number(self) -> list[Segment]:
        parents = self._tree.parents
        children: dict[Segment, list[Segment]] = {each: [] for each in self._tree.children}
        for segment in post_order(self.entry, _successors)[:-1]:
            segment.dominator = parents[segment]
            children[parents[segment]].append(segment)
        order: list[Segment] = []
        pending = [self.entry]
        while pending:
            segment = pending.pop()
            segment.number = len(order)
            order.append(segment)
            pending += children[segment]
        for segment in reversed(order):
            below = children[segment]
            end = below[0].dominated.stop if below else segment.number + 1
            segment.dominated = range(segment.number, end)
        return order


def _successors(segment: Segment) -> list[Segment]:
    return segment.successors


def _link(edge: Edge, target: Segment) -> None:
    edge.source.successors.append(target)
    target.incoming.append(edge)
