"""Edits that simplify a control-flow graph whatever its branches compute, each in linear time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from irkit.core import (
    Block,
    Branch,
    Op,
    Region,
    Rewriter,
    Value,
    erase_all,
    own_effects,
    reverse_post_order,
    revision,
)
from irkit.passes.optimize.block_arguments import simplify_arguments


class Jump(NamedTuple):
    target: Block
    values: Sequence[Value]


def branching_regions(root: Op) -> Iterator[Region]:
    """The regions with several blocks, from the outside in. Each may be edited when it is given."""
    pending = list(root.regions)
    while pending:
        region = pending.pop()
        if region.first is not region.last:
            yield region
        for block in region.blocks:
            op = block.first
            while op is not None:
                if op.regions:
                    pending += op.regions
                op = op.next


def simplify_region(region: Region) -> None:
    # The arguments are by far the dearest to look at, so that is not repeated without cause.
    _simplify_edges(region)
    while region.first is not region.last:
        simplify_arguments(reverse_post_order(region))
        if not _simplify_edges(region):
            return


def _simplify_edges(region: Region) -> bool:
    start, before = revision(), None
    while before != revision() and region.first is not region.last:
        before = revision()
        _skip_forwarding_blocks(_merge_into_predecessors(erase_unreachable_blocks(region)))
    return revision() != start


def erase_unreachable_blocks(region: Region) -> list[Block]:
    """Returns the blocks that are left, in reverse post-order."""
    reachable = reverse_post_order(region)
    blocks = region.blocks
    if len(reachable) < len(blocks):
        kept = set(reachable)
        erase_all(blocks=[block for block in blocks if block not in kept])
    return reachable


def _jump_of(block: Block) -> Jump | None:
    """Where the block goes, if its terminator does nothing but go there."""
    op = block.last
    if op is None or len(op.successors) != 1 or op.results or op.regions:
        return None
    branch = Branch.of(op)
    effects = own_effects(op)
    if branch is None or effects is None or effects:
        return None
    return Jump(op.successors[0], branch.successor_operands()[0])


def _merge_into_predecessors(blocks: list[Block]) -> list[Block]:
    """In reverse post-order a chain is met at its head, so each op moves once."""
    rewriter = Rewriter()
    kept = []
    for block in blocks:
        if block.parent is None:
            continue
        kept.append(block)
        while len(block.successors) == 1 and block.successors[0].use_count == 1:
            jump = _jump_of(block)
            if jump is None:
                break
            block.terminator.erase()
            rewriter.inline_block(jump.target, block, jump.values)
    return kept


def _skip_forwarding_blocks(blocks: list[Block]) -> None:
    """Send branches past blocks that only branch, which leaves those unreachable."""
    shortcuts: dict[Block, Jump] = {}
    for block in blocks[:0:-1]:
        jump = _jump_of(block) if block.first is block.last and _only_forwards(block) else None
        if jump is not None:
            jump = _shortened(jump, shortcuts)
            if jump.target is not block:
                shortcuts[block] = jump
    for op in dict.fromkeys(user for block in shortcuts for user in block.users):
        branch = Branch.of(op)
        if branch is None:
            continue
        jumps = list(map(Jump, op.successors, branch.successor_operands()))
        shorter = [_shortened(jump, shortcuts) for jump in jumps]
        if not can_pass_values(branch):
            shorter = [old if new.values else new for old, new in zip(jumps, shorter, strict=True)]
        if shorter != jumps:
            op.successors = [jump.target for jump in shorter]
            branch.set_successor_operands([jump.values for jump in shorter])


def _only_forwards(block: Block) -> bool:
    op = block.terminator
    # An attribute, such as a loop's annotation, would be lost with the branch.
    if len(op.successors) != 1 or op.attributes or op.properties:
        return False
    return all(user is op for argument in block.arguments for user in argument.users)


def _shortened(jump: Jump, shortcuts: dict[Block, Jump]) -> Jump:
    onward = shortcuts.get(jump.target)
    if onward is None:
        return jump
    passed = dict(zip(jump.target.arguments, jump.values, strict=True))
    return Jump(onward.target, [passed.get(value, value) for value in onward.values])


def can_pass_values(branch: Branch) -> bool:
    """Whether the branch has a place for values to each of its successors."""
    has_own_setter = type(branch).set_successor_operands is not Branch.set_successor_operands
    fields = branch.declaration.successors.fields
    return has_own_setter or all(field.specifier.source for field in fields)
