"""`simplify-cfg`."""

from irkit.core import Op, apply_patterns, collector_paused, define_pass, revision
from irkit.passes.optimize.cfg_edits import branching_regions, simplify_region
from irkit.passes.optimize.control.branch_patterns import (
    drop_needless_cases,
    jump_to_only_target,
    take_constant_branch,
)
from irkit.passes.optimize.identical_blocks import merge_identical_blocks

_PATTERNS = (take_constant_branch, jump_to_only_target, drop_needless_cases)


@define_pass()
def simplify_cfg(root: Op, *, max_rounds: int = 8) -> None:
    """Decides constant branches, and removes needless blocks and block arguments."""
    with collector_paused:
        for _ in range(max_rounds):
            if not any(branching_regions(root)):
                return
            start = revision()
            apply_patterns(root, _PATTERNS, fold=False)
            for region in branching_regions(root):
                simplify_region(region)
                merge_identical_blocks(region)
            if revision() == start:
                return
