"""`dce`."""

from irkit.core import Op, collector_paused, define_pass
from irkit.passes.optimize.cfg_edits import branching_regions, erase_unreachable_blocks
from irkit.passes.optimize.dead_code import DeadCode


@define_pass()
def dce(root: Op) -> None:
    """Erases the ops, blocks, block arguments and carried values that no effect depends on."""
    with collector_paused:
        for region in branching_regions(root):
            erase_unreachable_blocks(region)
        code = DeadCode(root)
        code.mark()
        code.sweep()
