"""Post-dominance: the blocks that every path from a block to the end of its region passes."""

from collections.abc import Iterable

from irkit.core.analysis.dominance import Dominators
from irkit.core.ir.block import Block
from irkit.core.ir.region import Region


class PostDominatorTree(Dominators[Block | None]):
    """`dominates(a, b)` tells whether `a` post-dominates `b`. The root, None, is the region's end.

    `exits` are the blocks that lead to the root: those with no successor, and one block of each
    loop that cannot be left. So every block is in the tree.
    """

    def __init__(self, region: Region) -> None:
        blocks = region.blocks
        self.exits = [block for block in blocks if not block.successors]
        leaving: set[Block] = set()
        _flood_backwards(self.exits, leaving)
        # A block that a later start leads back to is on the way to an endless loop, not in one.
        starts = _flood_backwards(reversed(blocks), leaving.copy())
        self.exits += _flood_backwards(reversed(starts), leaving)
        super().__init__(None, lambda block: self.exits if block is None else block.predecessors)


def _flood_backwards(blocks: Iterable[Block], seen: set[Block]) -> list[Block]:
    """Add to `seen` all that leads to each block in turn. Returns those that were not yet seen."""
    starts = []
    for start in blocks:
        if start in seen:
            continue
        starts.append(start)
        seen.add(start)
        pending = [start]
        while pending:
            unseen = [block for block in pending.pop().predecessors if block not in seen]
            seen.update(unseen)
            pending += unseen
    return starts
