"""The orders in which scf ops are lowered. Lowering one moves all ops after it to a new block."""

from collections.abc import Callable
from typing import Any

from irkit.core import (
    Block,
    Builder,
    DialectConversionRewriter,
    FunctionLike,
    Op,
    OperandsInfo,
    Rewriter,
    collector_paused,
    define_pass,
    implements,
)
from irkit.core.interfaces.memory import StackAllocation
from irkit.dialects import cf, scf
from irkit.dialects.scf.flattening import inline_blocks
from irkit.passes.to_llvm.interfaces import ToLLVMDialect
from irkit.passes.to_llvm.scf.conditionals import lower_if, lower_index_switch
from irkit.passes.to_llvm.scf.loops import lower_for, lower_parallel, lower_while

_LOWERINGS: dict[type[Op], Callable[[Any, Rewriter], None]] = {
    scf.ExecuteRegion: inline_blocks,
    scf.For: lower_for,
    scf.If: lower_if,
    scf.IndexSwitch: lower_index_switch,
    scf.Parallel: lower_parallel,
    scf.While: lower_while,
}

_LONGEST_TAIL = 64


@define_pass()
def convert_scf_to_cf(root: Op) -> None:
    """Turns structured control flow into blocks and branches."""
    # Outer ops go first, and the last op of a block first, so that no op moves twice.
    lowered = [op for op in _outermost_and_last_first(root) if type(op) in _LOWERINGS]
    with collector_paused, Rewriter() as rewriter:
        for op in lowered:
            _require_blocks_allowed(op)
            _keep_allocations_in_entry(op)
            rewriter.move_to(op)
            _LOWERINGS[type(op)](op, rewriter)


@implements(ToLLVMDialect)
def lower_structured_op(
    op: scf.ExecuteRegion | scf.For | scf.If | scf.IndexSwitch | scf.Parallel | scf.While,
    rewriter: DialectConversionRewriter,
    operands_info: OperandsInfo,
) -> None:
    _require_blocks_allowed(op)
    _keep_allocations_in_entry(op)
    _shorten_tail(op)
    _LOWERINGS[type(op)](op, rewriter)


def _outermost_and_last_first(root: Op) -> list[Op]:
    order = []
    pending = [root]
    while pending:
        holder = pending.pop()
        blocks = [block for region in holder.regions for block in region.blocks]
        inner = [op for block in blocks for op in reversed(block.ops) if op.regions]
        order += inner
        pending += inner
    return order


def _require_blocks_allowed(op: Op) -> None:
    holder, region = op.parent_op, op.parent_region
    if holder is None or region is None or not region.has_one_block:
        return
    if holder.declaration.region_rules(holder)[holder.regions.index(region)].single_block:
        raise op.error(f"cannot become branches inside '{holder.name}', which holds one block")


def _ops_after(op: Op) -> list[Op]:
    ops = []
    following = op.next
    while following is not None:
        ops.append(following)
        following = following.next
    return ops


def _keep_allocations_in_entry(op: Op) -> None:
    """LLVM promotes only the entry block's allocations to registers."""
    block, holder = op.parent, op.parent_op
    if block and block.is_entry and holder and FunctionLike in holder.interfaces:
        start = Builder.at_start(block)
        for later in _ops_after(op):
            if StackAllocation in later.interfaces and not later.operands:
                start.insert(later)


def _shorten_tail(op: Op) -> None:
    """A conversion goes from first op to last, and would move a long tail again and again."""
    block: Block | None = op.parent
    assert block is not None
    for first in reversed(_ops_after(op)[_LONGEST_TAIL::_LONGEST_TAIL]):
        tail = block.split_before(first)
        with Builder.at_end(block):
            cf.Br(tail)
