"""Merging blocks that do the same and go to the same places.

Only the operands of their terminators may differ, and those become arguments. To do that for any
operand would hide constants and pointers from the ops that use them.
"""

from collections.abc import Hashable

from irkit.core import Block, Branch, Convergent, Op, Region, Value, erase_all, own_effects
from irkit.passes.optimize.cfg_edits import Jump, can_pass_values


def merge_identical_blocks(region: Region) -> None:
    """All blocks of `region` must be reachable."""
    groups: dict[Hashable, list[Block]] = {}
    for block in region.blocks[1:]:
        if _can_merge(block):
            groups.setdefault(_key(block), []).append(block)
    # For each block of a group: the block that is kept, and the values for its new arguments.
    redirections: dict[Block, Jump] = {}
    for group in groups.values():
        if len(group) > 1:
            redirections.update(_generalize_first(group))
    for op in dict.fromkeys(user for block in redirections for user in block.users):
        branch = Branch.of(op)
        assert branch is not None
        jumps = [redirections.get(target) or Jump(target, ()) for target in op.successors]
        passed = zip(branch.successor_operands(), jumps, strict=True)
        operands = [(*values, *jump.values) for values, jump in passed]
        op.successors = [jump.target for jump in jumps]
        branch.set_successor_operands(operands)
    erase_all(blocks=[block for block, jump in redirections.items() if jump.target is not block])


def _can_merge(block: Block) -> bool:
    *body, last = ops = block.ops
    if Convergent in last.interfaces or not last.declaration.is_registered or last.regions:
        return False
    # An op that may do anything may also wait for other threads, in just this place.
    if any(op.regions or own_effects(op) is None for op in body):
        return False
    if not all(branch and can_pass_values(branch) for branch in map(Branch.of, block.users)):
        return False
    return all(user.parent is block for value in _defined(block, ops) for user in value.users)


def _defined(block: Block, ops: list[Op]) -> list[Value]:
    return [*block.arguments, *(result for op in ops for result in op.results)]


def _key(block: Block) -> Hashable:
    *body, last = ops = block.ops
    numbers = {value: number for number, value in enumerate(_defined(block, ops))}
    signatures = [op.signature(tuple([numbers.get(v, v) for v in op.operands])) for op in body]
    ending = last.signature(tuple([numbers.get(value, value.type) for value in last.operands]))
    return (
        tuple([argument.type for argument in block.arguments]),
        *signatures,
        ending,
        last.successors,
    )


def _generalize_first(group: list[Block]) -> dict[Block, Jump]:
    kept = group[0]
    columns = list(zip(*(block.terminator.operands for block in group), strict=True))
    differing = [
        column
        for column in dict.fromkeys(columns)
        if column[0].block is not kept and len(set(column)) > 1
    ]
    if differing:
        added = kept.add_arguments(column[0].type for column in differing)
        arguments = dict(zip(differing, added, strict=True))
        kept.terminator.operands = [arguments.get(column, column[0]) for column in columns]
    return {
        block: Jump(kept, [column[row] for column in differing]) for row, block in enumerate(group)
    }
