"""Liveness, by walking back from each use to the definition.

Brandner et al., "Computing Liveness Sets for SSA-Form Programs", 2011. An op with regions uses
the outer values that are used inside it, and what is live after it is live all through it.
"""

from collections import defaultdict

from irkit.core.interfaces.regions import RegionBranch, region_edges, region_exits
from irkit.core.interfaces.structure import IsolatedFromAbove
from irkit.core.ir.block import Block
from irkit.core.ir.operation import Op
from irkit.core.ir.region import Region
from irkit.core.ir.value import Value


class Liveness:
    """Which values may still be used, at each place inside `root`."""

    def __init__(self, root: Op) -> None:
        self._root = root
        # These leave out what is live only because it is live after an op around the block.
        self._live_in: defaultdict[Block, set[Value]] = defaultdict(set)
        self._live_out: defaultdict[Block, set[Value]] = defaultdict(set)
        self._last_uses: dict[tuple[Block, Value], Op] = {}
        self._reentries: dict[Region, list[Block]] = {}
        for region in root.regions:
            for op in region.walk():
                for operand in op.operands:
                    self._walk_back(operand, op)

    def live_in(self, block: Block) -> set[Value]:
        """The values that are live where `block` starts, apart from its own arguments."""
        return self._live_in[block] | self._live_across(block.parent_op)

    def live_out(self, block: Block) -> set[Value]:
        """The values that are live after the block's terminator."""
        return self._live_out[block] | self._live_across(block.parent_op)

    def live_after(self, op: Op) -> set[Value]:
        return self._live_in_block_after(op) | self._live_across(op.parent_op)

    def is_live_after(self, value: Value, op: Op) -> bool:
        inner: Op | None = op
        while inner is not None and inner.parent is not None:
            if self._is_needed_after(value, inner):
                return inner is op or value.op is not inner
            inner = inner.parent_op if self._sees_outside(inner.parent_op) else None
        return False

    def _sees_outside(self, op: Op | None) -> bool:
        return op is not None and op is not self._root and IsolatedFromAbove not in op.interfaces

    def _live_across(self, holder: Op | None) -> set[Value]:
        live: set[Value] = set()
        while holder is not None and self._sees_outside(holder):
            live |= self._live_in_block_after(holder).difference(holder.results)
            holder = holder.parent_op
        return live

    def _live_in_block_after(self, op: Op) -> set[Value]:
        block = op.parent
        if block is None:
            return set()
        results = [result for each in block.ops for result in each.results]
        candidates = [*self._live_in[block], *block.arguments, *results]
        return {value for value in candidates if self._is_needed_after(value, op)}

    def _is_needed_after(self, value: Value, op: Op) -> bool:
        block = op.parent
        assert block is not None
        if value.op is not None and value.op.parent is block and op.is_before(value.op):
            return False
        last_use = self._last_uses.get((block, value))
        return value in self._live_out[block] or (last_use is not None and op.is_before(last_use))

    def _walk_back(self, value: Value, user: Op) -> None:
        # Each is a block, and the op in it that uses the value, or None for its end.
        pending: list[tuple[Block | None, Op | None]] = [(user.parent, user)]
        while pending:
            block, op = pending.pop()
            assert block is not None
            if op is None:
                self._live_out[block].add(value)
            elif self._last_uses.setdefault((block, value), op).is_before(op):
                self._last_uses[block, value] = op
            if block is value.block or value in self._live_in[block]:
                continue
            self._live_in[block].add(value)
            pending += [(predecessor, None) for predecessor in block.predecessors]
            region, holder = block.parent, block.parent_op
            if block.is_entry and region and holder and self._sees_outside(holder):
                pending.append((holder.parent, holder))
                pending += [(source, None) for source in self._blocks_that_enter(region, holder)]

    def _blocks_that_enter(self, region: Region, holder: Op) -> list[Block]:
        """The blocks inside `holder` after which `region` may start."""
        if region not in self._reentries:
            if RegionBranch in holder.interfaces:
                sources = [edge.source for edge in region_edges(holder) if edge.target is region]
            else:
                sources = [exit for each in holder.regions for exit in region_exits(each)]
            self._reentries[region] = [
                op.parent for op in sources if op.parent and op is not holder
            ]
        return self._reentries[region]
