"""One walk that puts structured and natural loops into the same terms."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import NamedTuple

import attrs

from irkit.core import (
    Block,
    Branch,
    EffectKind,
    Folder,
    IsolatedFromAbove,
    NoEffects,
    Op,
    Region,
    Task,
    Value,
    own_effects,
    run_task,
)
from irkit.core.analysis.loops import LoopNest, NaturalLoop
from irkit.core.interfaces.conditionals import Conditional
from irkit.core.interfaces.loops import LoopLike
from irkit.passes.optimize.control.cfg_loops import initial_arguments
from irkit.passes.optimize.control.known import KnownIntegers
from irkit.passes.optimize.control.tracing import first_block

# Each load is compared with each write, so a loop with more counts as writing anything.
_MOST_WRITERS = 32


@attrs.define(eq=False)
class Loop:
    """`start` is the time at which the walk entered it; all that it defines comes later."""

    source: Op | NaturalLoop
    start: int
    # None if it may write anything, or if something in it may not return.
    writers: list[Op] | None = attrs.Factory(list)

    def add_writers(self, writers: Sequence[Op] | None) -> None:
        if (
            self.writers is None
            or writers is None
            or len(self.writers) + len(writers) > _MOST_WRITERS
        ):
            self.writers = None
        else:
            self.writers += writers


class Position(NamedTuple):
    """Depths in the stack of loops, where 0 is the outermost."""

    # The outermost loop that an op here can leave.
    reachable: int
    # The outermost loop that cannot be entered without an op here running.
    certain: int


class Candidate(NamedTuple):
    op: Op
    position: Position


class Survey:
    """`steps` has definitions before uses: a `Loop` where it starts, and None where it ends."""

    def __init__(self, root: Op) -> None:
        self.steps: list[Loop | Candidate | None] = []
        # For the values that are defined inside some loop.
        self.times: dict[Value, int] = {}
        self._folder = Folder(root)
        self._loops: list[Loop] = []
        run_task(self._visit_regions(root, Position(0, 0)))

    def _enter(self, source: Op | NaturalLoop) -> None:
        self._loops.append(Loop(source, len(self.steps)))
        self.steps.append(self._loops[-1])

    def _leave(self) -> None:
        self.steps.append(None)
        writers = self._loops.pop().writers
        if self._loops:
            self._loops[-1].add_writers(writers)

    def _visit_holder(self, op: Op, position: Position) -> Task:
        depth = len(self._loops)
        is_open = IsolatedFromAbove not in op.interfaces
        if LoopLike in op.interfaces and is_open:
            self._enter(op)
            yield self._visit_regions(op, position, [first_block(op)])
            self._leave()
        elif Conditional in op.interfaces and is_open:
            yield self._visit_regions(op, position)
        else:
            yield self._visit_regions(op, Position(depth, depth))

    def _visit_regions(
        self, op: Op, position: Position, certain: Container[Block | None] = ()
    ) -> Task:
        depth = len(self._loops)
        for region in op.regions:
            inner = Position(depth, depth) if region.is_graph else position
            yield self._visit_members(_members_of(region), inner, certain)

    def _visit_members(
        self,
        members: Sequence[Block | NaturalLoop],
        position: Position,
        certain: Container[Block | None],
    ) -> Task:
        uncertain = position._replace(certain=len(self._loops))
        for member in members:
            if isinstance(member, Block):
                yield self._visit_block(member, position if member in certain else uncertain)
                continue
            inner = position if member.header in certain else uncertain
            self._enter(member)
            yield self._visit_members(member.members, inner, self._certain_blocks(member))
            self._leave()

    def _visit_block(self, block: Block, position: Position) -> Task:
        if not self._loops:
            for op in block.ops:
                if op.regions:
                    yield self._visit_holder(op, position)
            return
        steps, times = self.steps, self.times
        times.update(dict.fromkeys(block.arguments, len(steps)))
        for op in block.ops:
            if op.regions:
                yield self._visit_holder(op, position)
            elif op.results and op.next is not None:
                steps.append(Candidate(op, position))
            for result in op.results:
                times[result] = len(steps)
            if NoEffects not in op.interfaces:
                self._note_effects(op)

    def _note_effects(self, op: Op) -> None:
        effects = own_effects(op)
        if effects is None:
            self._loops[-1].add_writers(None)
        elif any(effect.kind in (EffectKind.WRITE, EffectKind.FREE) for effect in effects):
            self._loops[-1].add_writers(None if op.regions else [op])

    def _certain_blocks(self, loop: NaturalLoop) -> set[Block | None]:
        """The blocks that the first trip is sure to run, up to the header of an inner loop."""
        own = set(loop.members)
        known = KnownIntegers(self._folder)
        block, arguments = loop.header, initial_arguments(loop)
        certain: set[Block | None] = set()
        while block not in certain:
            certain.add(block)
            branch = Branch.of(block.terminator)
            if block not in own or branch is None:
                break
            known.run(block, arguments)
            taken = known.taken_successor(block.terminator)
            if taken is None:
                break
            arguments = list(map(known.get, branch.successor_operands()[taken]))
            block = block.successors[taken]
        return certain


def _members_of(region: Region) -> Sequence[Block | NaturalLoop]:
    if region.first is region.last:
        return region.blocks
    return LoopNest(region).members
