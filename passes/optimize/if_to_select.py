"""`if-to-select`: run both arms and choose, where that costs less than a branch."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from irkit.core import (
    Block,
    Branch,
    Builder,
    ConstantLike,
    NoEffects,
    Op,
    Region,
    Rewriter,
    Value,
    collector_paused,
    define_pass,
    erase_all,
    is_speculatable,
    own_effects,
    reverse_post_order,
)
from irkit.core.interfaces.conditionals import Costly, IfLike
from irkit.passes.optimize.control.arithmetic import build_selects, can_select
from irkit.passes.optimize.control.known import branch_condition, plain_branch
from irkit.passes.optimize.control.tracing import move_body

# Constants and jumps are free, but without a limit a deep nest would move them at every level.
_MOST_FREE_OPS = 32


@define_pass()
def if_to_select(root: Op, *, max_ops: int = 4) -> None:
    """Replaces conditionals by selects, if each arm has at most `max_ops` cheap and safe ops."""
    with collector_paused:
        for op in root.walk(post_order=True):
            for region in op.regions:
                if region.first is not region.last:
                    _convert_branches(region, max_ops)
            if op is not root and (conditional := IfLike.of(op)):
                _convert_conditional(op, conditional.tested_value(), max_ops)


class _Budget:
    """What one arm may still hold."""

    def __init__(self, max_ops: int) -> None:
        self.ops = max_ops
        self.free_ops = _MOST_FREE_OPS

    def admits(self, block: Block) -> bool:
        self.free_ops -= 1
        for op in _body_of(block):
            if ConstantLike in op.interfaces:
                self.free_ops -= 1
            else:
                self.ops -= 1
            if self.ops < 0 or self.free_ops < 0 or not _is_cheap_and_safe(op):
                return False
        return self.free_ops >= 0


def _body_of(block: Block) -> Iterator[Op]:
    op = block.first
    while op is not None and op.next is not None:
        yield op
        op = op.next


def _is_cheap_and_safe(op: Op) -> bool:
    if op.regions or NoEffects not in op.interfaces or Costly in op.interfaces:
        return False
    return is_speculatable(op)


def _convert_conditional(op: Op, condition: Value, max_ops: int) -> None:
    arms = [region.entry for region in op.regions if not region.is_empty]
    for arm in arms:
        if own_effects(arm.terminator) != () or not _Budget(max_ops).admits(arm):
            return
    when_true, when_false = arms[0].terminator.operands, arms[-1].terminator.operands
    if not can_select(op, when_true, when_false):
        return
    with Rewriter() as rewriter:
        rewriter.move_to(op)
        for arm in arms:
            move_body(arm, (), rewriter)
        rewriter.replace(op, build_selects(op, condition, when_true, when_false))


class _Arm(NamedTuple):
    """A row of blocks that one edge alone leads to, and the `values` that it hands to `join`."""

    blocks: list[Block]
    passed: dict[Value, Value]
    join: Block
    values: Sequence[Value]


def _convert_branches(region: Region, max_ops: int) -> None:
    """Diamonds and triangles, from the inside out."""
    for block in reversed(reverse_post_order(region)):
        op = block.terminator
        branch = plain_branch(op) if len(op.successors) == 2 else None
        if branch is None:
            continue
        edges = zip(op.successors, branch.successor_operands(), strict=True)
        one, other = (_follow(target, values, _Budget(max_ops)) for target, values in edges)
        condition = branch_condition(op) if one.join is other.join else None
        if condition is not None and can_select(op, one.values, other.values):
            _flatten(branch, op, condition, one, other)


def _follow(block: Block, values: Sequence[Value], budget: _Budget) -> _Arm:
    blocks = []
    passed: dict[Value, Value] = {}
    while block.use_count == 1 and len(block.successors) == 1:
        jump = plain_branch(block.last)
        if jump is None or not budget.admits(block):
            break
        blocks.append(block)
        passed.update(zip(block.arguments, values, strict=True))
        values = [passed.get(value, value) for value in jump.successor_operands()[0]]
        block = block.successors[0]
    return _Arm(blocks, passed, block, values)


def _flatten(branch: Branch, op: Op, condition: Value, one: _Arm, other: _Arm) -> None:
    with Builder.before(op, location=op):
        jump = branch.build_jump(one.join, one.values)
    jumping = Branch.of(jump) if jump else None
    if jump is None or jumping is None:
        return
    with Builder.before(jump, location=op) as builder:
        for arm in (one, other):
            for block in arm.blocks:
                move_body(block, [arm.passed[argument] for argument in block.arguments], builder)
        jumping.set_successor_operands([build_selects(op, condition, one.values, other.values)])
    erase_all([op], one.blocks + other.blocks)
