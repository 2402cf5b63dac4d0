"""Moving the blocks of an scf op out into the region around it."""

from irkit.core import Block, Builder, Op, Region, Rewriter, region_exits
from irkit.dialects import cf
from irkit.dialects.scf.dialect import Yield
from irkit.dialects.scf.execute_region import ExecuteRegion


def split_after(op: Op) -> Block:
    """Move the ops after `op` to a new block, which has an argument for each result of `op`."""
    if op.parent is None or op.next is None:
        raise op.error("must be in a block that has a terminator")
    tail = op.parent.split_before(op.next)
    tail.add_arguments(result.type for result in op.results)
    return tail


def move_blocks(region: Region, tail: Block) -> Block:
    """Put the blocks of `region` before `tail`, and return the entry."""
    entry = region.entry
    assert tail.parent is not None
    tail.parent.take(region, before=tail)
    return entry


def replace_yields(region: Region, target: Block, rewriter: Rewriter) -> None:
    for exit in region_exits(region):
        if isinstance(exit, Yield):
            with Builder.before(exit, location=exit):
                cf.Br(target, exit.values)
            rewriter.erase(exit)


def flatten(region: Region, tail: Block, rewriter: Rewriter) -> Block:
    """Make the blocks of `region` lead to `tail`, and return the entry."""
    replace_yields(region, tail, rewriter)
    return move_blocks(region, tail)


def inline_blocks(op: ExecuteRegion, rewriter: Rewriter) -> None:
    tail = split_after(op)
    cf.Br(flatten(op.body, tail, rewriter))
    rewriter.replace(op, tail.arguments)
