"""The way into a natural loop."""

from collections.abc import Iterable, Sequence

from irkit.core import Block, Branch, detached
from irkit.core.analysis.loops import NaturalLoop
from irkit.passes.optimize.control.known import constant_integer, plain_branch


def agreed(alternatives: Iterable[Sequence[int | None]]) -> list[int | None]:
    """At each position, the integer that all of the alternatives have there."""
    columns = zip(*alternatives, strict=True)
    return [column[0] if len(set(column)) == 1 else None for column in columns]


def initial_arguments(loop: NaturalLoop) -> list[int | None]:
    """What is known of the header's arguments in the first trip."""
    alternatives = []
    for block in loop.entering_blocks:
        branch = Branch.of(block.terminator)
        if branch is None:
            return [None] * len(loop.header.arguments)
        for target, values in zip(block.successors, branch.successor_operands(), strict=True):
            if target is loop.header:
                alternatives.append(list(map(constant_integer, values)))
    return agreed(alternatives)


def redirect(blocks: Iterable[Block], old: Block, new: Block) -> None:
    """Make those of `blocks` that go to `old` go to `new`."""
    for block in blocks:
        if old in block.successors:
            block.terminator.successors = [new if to is old else to for to in block.successors]


def ensure_preheader(loop: NaturalLoop) -> Block | None:
    """The loop's preheader, or a new one; None if its dialect cannot build a jump."""
    header, preheader = loop.header, loop.preheader
    if preheader is not None and plain_branch(preheader.last):
        return preheader
    entering = loop.entering_blocks
    preheader = Block([argument.type for argument in header.arguments])
    for user in header.users:
        branch = Branch.of(user)
        with detached():
            jump = branch.build_jump(header, preheader.arguments) if branch else None
        if jump is not None and header.parent is not None:
            jump.location = user.location
            header.parent.insert(preheader, before=header).insert(jump)
            redirect(entering, header, preheader)
            return preheader
    return None
