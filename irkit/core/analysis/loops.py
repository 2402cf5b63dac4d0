"""The natural loops of a control-flow graph, found from the inside out in near-linear time.

Tarjan, "Testing Flow Graph Reducibility", 1974. A cycle that can be entered at several blocks is
no natural loop; its blocks belong to whichever loop is around it.
"""

from __future__ import annotations

from collections.abc import Iterator

from irkit.core.analysis.dominance import DominatorTree
from irkit.core.analysis.order import reverse_post_order
from irkit.core.ir.block import Block
from irkit.core.ir.region import Region


class NaturalLoop:
    """A header, and the blocks that it dominates and that lead back to it."""

    def __init__(self, header: Block, latches: list[Block]) -> None:
        self.header = header
        # The blocks that branch back to the header.
        self.latches = latches
        self.parent: NaturalLoop | None = None
        self.depth = 1
        # The blocks and loops directly inside, each after those that dominate it.
        self.members: list[Block | NaturalLoop] = []

    @property
    def children(self) -> list[NaturalLoop]:
        return [member for member in self.members if isinstance(member, NaturalLoop)]

    @property
    def blocks(self) -> list[Block]:
        """Those of inner loops too, each after those that dominate it."""
        return [member for member in _nested(self.members) if isinstance(member, Block)]

    @property
    def exits(self) -> list[Block]:
        """The blocks outside the loop that it branches to."""
        inside = dict.fromkeys(self.blocks)
        targets = dict.fromkeys(target for block in inside for target in block.successors)
        return [target for target in targets if target not in inside]

    @property
    def entering_blocks(self) -> list[Block]:
        """The blocks outside the loop that branch to it."""
        latches = set(self.latches)
        return [block for block in self.header.predecessors if block not in latches]

    @property
    def preheader(self) -> Block | None:
        """The only way into the loop, if that block leads nowhere else."""
        entering = self.entering_blocks
        return entering[0] if len(entering) == 1 and len(entering[0].successors) == 1 else None

    def __repr__(self) -> str:
        return f"<NaturalLoop at {self.header!r}>"


def _nested(members: list[Block | NaturalLoop]) -> Iterator[Block | NaturalLoop]:
    pending = members[::-1]
    while pending:
        member = pending.pop()
        yield member
        if isinstance(member, NaturalLoop):
            pending += reversed(member.members)


class LoopNest:
    """The loops among the reachable blocks of a region that is not empty."""

    def __init__(self, region: Region) -> None:
        self.dominators = DominatorTree(region)
        self.is_reducible = True
        # The blocks that are in no loop and the outermost loops, dominators first.
        self.members: list[Block | NaturalLoop] = []
        self._innermost: dict[Block, NaturalLoop] = {}
        self._outermost: dict[NaturalLoop, NaturalLoop] = {}
        order = reverse_post_order(region)
        numbers = {block: number for number, block in enumerate(order)}
        for block in reversed(order):
            later = [each for each in block.predecessors if numbers.get(each, -1) >= numbers[block]]
            latches = [each for each in later if self.dominators.dominates(block, each)]
            self.is_reducible &= len(latches) == len(later)
            if latches:
                self._collect(NaturalLoop(block, latches))
        for block in order:
            self._file(block)

    @property
    def loops(self) -> list[NaturalLoop]:
        """All of them, each before those inside it."""
        return [member for member in _nested(self.members) if isinstance(member, NaturalLoop)]

    def loop_of(self, block: Block) -> NaturalLoop | None:
        """The innermost loop that holds `block`."""
        return self._innermost.get(block)

    def _collect(self, loop: NaturalLoop) -> None:
        """Search backward from the latches, and step over the loops that are already found."""
        self._innermost[loop.header] = loop
        pending = list(loop.latches)
        while pending:
            block = pending.pop()
            if block in self._innermost:
                inner = self._outermost_around(self._innermost[block])
                if inner is not loop:
                    inner.parent = self._outermost[inner] = loop
                    pending += inner.entering_blocks
            elif self.dominators.is_reachable(block):
                self._innermost[block] = loop
                pending += block.predecessors

    def _outermost_around(self, loop: NaturalLoop) -> NaturalLoop:
        passed = []
        while loop in self._outermost:
            passed.append(loop)
            loop = self._outermost[loop]
        self._outermost.update(dict.fromkeys(passed, loop))
        return loop

    def _file(self, block: Block) -> None:
        loop = self._innermost.get(block)
        if loop is not None and loop.header is block:
            (loop.parent or self).members.append(loop)
            loop.depth = loop.parent.depth + 1 if loop.parent else 1
        (loop or self).members.append(block)
