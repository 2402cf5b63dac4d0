"""The canonical pattern that inlines `scf.execute_region`."""

from irkit.core import FunctionLike, Op, Replacement, Rewriter, canonical
from irkit.dialects.scf.dialect import Yield
from irkit.dialects.scf.execute_region import ExecuteRegion
from irkit.dialects.scf.flattening import inline_blocks


@canonical
def inline_execute_region(op: ExecuteRegion, rewriter: Rewriter) -> Replacement:
    if op.no_inline:
        return None
    if _is_straight(op):
        *ops, end = op.body.entry.ops
        for inner in ops:
            rewriter.insert(inner)
        return end.operands
    holder = op.parent_op
    takes_blocks = isinstance(holder, ExecuteRegion) or (
        holder is not None and FunctionLike in holder.interfaces and not _holds_one_block(holder)
    )
    if takes_blocks and op.parent is not None:
        # Each one splits the block. From last to first, no op moves twice.
        for other in reversed(op.parent.ops):
            if isinstance(other, ExecuteRegion) and not other.no_inline and not _is_straight(other):
                rewriter.move_to(other)
                inline_blocks(other, rewriter)
    return None


def _is_straight(op: ExecuteRegion) -> bool:
    return op.body.has_one_block and isinstance(op.body.entry.last, Yield)


def _holds_one_block(function: Op) -> bool:
    return function.declaration.region_rules(function)[0].single_block
