"""Unrolling loops that are cycles of blocks."""

from collections.abc import Sequence
from typing import Any

from irkit.core import Block, Builder, Folder, Region
from irkit.core.analysis.loops import LoopNest, NaturalLoop
from irkit.passes.optimize.cfg_edits import erase_unreachable_blocks
from irkit.passes.optimize.control.arithmetic import replace_by_constant
from irkit.passes.optimize.control.cfg_loops import redirect
from irkit.passes.optimize.control.known import plain_branch
from irkit.passes.optimize.unroll.closing import close_loop
from irkit.passes.optimize.unroll.simulation import Trip, simulate
from irkit.passes.optimize.unroll.sizes import Limits, Size, Sizes, total


def unroll_fully(region: Region, limits: Limits, sizes: Sizes, folder: Folder) -> None:
    """Of nested loops, only one is unrolled in a call."""
    nest = LoopNest(region)
    plans: list[tuple[NaturalLoop, list[Trip]]] = []
    stale: set[NaturalLoop | None] = set()
    for loop, size in _sizes_of(nest, sizes).items():
        most_trips = min(limits.max_trips, limits.max_size // size.ops)
        if loop not in stale and most_trips and _has_plain_branches(loop):
            # A header that only tests runs once more than the loop makes trips.
            trips = simulate(loop, most_trips + (loop.header not in loop.latches), folder)
            if trips is not None and close_loop(loop, nest.dominators):
                plans.append((loop, trips))
                stale.add(loop)
        if loop in stale:
            stale.add(loop.parent)
    for loop, trips in plans:
        _peel(loop, trips)
    if plans:
        erase_unreachable_blocks(region)


def unroll_by_factor(region: Region, limits: Limits, sizes: Sizes) -> None:
    """Every copy keeps its exits, so no trips remain."""
    nest = LoopNest(region)
    chosen = [
        loop
        for loop, size in _sizes_of(nest, sizes).items()
        if size.suits_factor(limits.factor, limits)
        and _has_plain_branches(loop)
        and close_loop(loop, nest.dominators)
    ]
    for loop in chosen:
        blocks = loop.blocks
        copies = [_copy(blocks, loop.header) for _ in range(limits.factor - 1)]
        ring = [*copies, {block: block for block in blocks}]
        for copy, following in zip(ring, [*ring[1:], ring[0]], strict=True):
            redirect([copy[block] for block in blocks], copy[loop.header], following[loop.header])


def _sizes_of(nest: LoopNest, sizes: Sizes) -> dict[NaturalLoop, Size]:
    """Each loop, after those inside it."""
    found: dict[NaturalLoop, Size] = {}
    for loop in reversed(nest.loops):
        found[loop] = total(
            sizes.of(member.ops)
            if isinstance(member, Block)
            else found[member]._replace(has_loop=True)
            for member in loop.members
        )
    return found


def _has_plain_branches(loop: NaturalLoop) -> bool:
    return all(plain_branch(block.last) for block in loop.blocks)


def _copy(blocks: Sequence[Block], before: Block) -> dict[Any, Any]:
    """`blocks` has dominators first. Returns the copy of each block and value."""
    assert before.parent is not None
    copies: dict[Any, Any] = {}
    for block in blocks:
        copy = copies[block] = Block([argument.type for argument in block.arguments])
        before.parent.insert(copy, before)
        for old, new in zip(block.arguments, copy.arguments, strict=True):
            new.name = old.name
            copies[old] = new
    for block in blocks:
        for op in block.ops:
            copies[block].insert(op.clone(copies))
    return copies


def _peel(loop: NaturalLoop, trips: list[Trip]) -> None:
    """Lead into one copy for each trip, which leaves the loop itself unreachable."""
    header, blocks = loop.header, loop.blocks
    previous, old_target = loop.entering_blocks, header
    for trip in trips:
        copies = _copy(blocks, header)
        redirect(previous, old_target, copies[header])
        previous, old_target = [copies[block] for block in blocks], copies[header]
        _use_constants(copies[header], trip.arguments)
        for block, taken in trip.taken.items():
            if taken is not None and len(block.successors) > 1:
                _jump_to_successor(copies[block], taken)


def _use_constants(block: Block, constants: Sequence[int | None]) -> None:
    """The loops inside the copy may then have known bounds."""
    with Builder.at_start(block, location=block.terminator):
        for argument, constant in zip(block.arguments, constants, strict=True):
            if constant is not None:
                replace_by_constant(argument, constant, argument.users, block.terminator)


def _jump_to_successor(block: Block, number: int) -> None:
    op = block.terminator
    branch = plain_branch(op)
    assert branch is not None
    with Builder.before(op, location=op):
        jump = branch.build_jump(op.successors[number], branch.successor_operands()[number])
    if jump is not None:
        op.erase()
