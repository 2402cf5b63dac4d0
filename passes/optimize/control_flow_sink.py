"""`control-flow-sink`.

Blocks form one tree: under its dominator, or for an entry block, under the block of the op that
holds it. An op sinks down that tree toward its users.
"""

from __future__ import annotations

from irkit.core import (
    Block,
    Convergent,
    IsolatedFromAbove,
    NoEffects,
    Op,
    Region,
    collector_paused,
    define_pass,
)
from irkit.core.analysis.loops import LoopNest
from irkit.core.interfaces.conditionals import Conditional
from irkit.passes.optimize.control.ancestors import Path


@define_pass()
def control_flow_sink(root: Op) -> None:
    """Moves ops without effects into the one arm that uses them, but never into a loop."""
    with collector_paused:
        nodes = _block_tree(root)
        # Users go first, so that an op can follow them.
        for node in reversed(nodes.values()):
            if node.is_above_arm and not (node.block.parent and node.block.parent.is_graph):
                for op in reversed(node.block.ops[:-1]):
                    _sink(op, node, nodes)


class _Node:
    def __init__(self, block: Block, parent: _Node | None, number: int) -> None:
        self.block = block
        self.parent = parent
        # In pre-order: its own number, and the last among those below it.
        self.number = self.last_number = number
        self.is_above_arm = False
        self.dominators: Path[_Node] = Path(self, parent.dominators if parent else None)
        # The start of the innermost loop or unknown region around it, which no op may sink past.
        self.fence = self
        # The nearest arm at or above it, then the nearest above that one's fence, and so on.
        self.arms: Path[_Node] | None = parent.arms if parent else None

    def mark_as_arm(self) -> None:
        outside = self.fence.parent
        self.arms = Path(self, outside.arms if outside else None)


def _block_tree(root: Op) -> dict[Block, _Node]:
    """The reachable blocks, in pre-order."""
    nodes: dict[Block, _Node] = {}
    pending: list[tuple[Block, _Node | None, LoopNest | None]] = []

    def push_region(region: Region, parent: _Node | None) -> None:
        if region.first is not None:
            nest = None if region.has_one_block else LoopNest(region)
            pending.append((region.first, parent, nest))

    for region in root.regions:
        push_region(region, None)
    while pending:
        block, parent, nest = pending.pop()
        node = nodes[block] = _Node(block, parent, len(nodes))
        _classify(node, nest, nodes)
        if nest is not None:
            pending += [(child, node, nest) for child in nest.dominators.children[block]]
        for op in block.ops:
            for region in op.regions:
                push_region(region, node)
    for node in reversed(nodes.values()):
        if (parent := node.parent) is not None:
            parent.last_number = max(parent.last_number, node.last_number)
            parent.is_above_arm |= node.is_above_arm or node.arms is not parent.arms
    return nodes


def _classify(node: _Node, nest: LoopNest | None, nodes: dict[Block, _Node]) -> None:
    block, parent = node.block, node.parent
    if parent is None:
        return
    if nest is None or block.is_entry:
        interfaces = block.parent_op.interfaces if block.parent_op else {}
        if Conditional in interfaces and IsolatedFromAbove not in interfaces:
            node.fence = parent.fence
            node.mark_as_arm()
    elif nest.is_reducible:
        loop = nest.loop_of(block)
        node.fence = nodes[loop.header] if loop else nodes[nest.dominators.root].fence
        if block.use_count == 1 and len(parent.block.successors) > 1:
            node.mark_as_arm()


def _sink(op: Op, home: _Node, nodes: dict[Block, _Node]) -> None:
    interfaces = op.interfaces
    if NoEffects not in interfaces or Convergent in interfaces or op.regions:
        return
    users = []
    for result in op.results:
        for user in result.users:
            node = nodes.get(user.parent) if user.parent else None
            if node is None or node is home:
                return
            users.append(node)
    if not users:
        return
    first, last = min(users, key=lambda node: node.number), max(node.number for node in users)
    common = first.dominators.nearest(lambda node: node.last_number >= last)
    if common.arms is None:
        return
    arm = common.arms.nearest(lambda node: node.fence.number <= home.number)
    if arm.fence.number <= home.number < arm.number:
        arm.block.insert(op, before=arm.block.first)
