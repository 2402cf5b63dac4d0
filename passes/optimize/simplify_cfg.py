"""`simplify-cfg`."""

import irkit.passes.optimize.control_patterns  # noqa: F401 (it defines the patterns for branches)
from irkit.core import Branch, Op, apply_patterns, collector_paused, define_pass, revision
from irkit.core.rewrite.pattern import canonical_patterns
from irkit.passes.optimize.cfg_edits import branching_regions, simplify_region
from irkit.passes.optimize.identical_blocks import merge_identical_blocks


@define_pass()
def simplify_cfg(root: Op, *, max_rounds: int = 8) -> None:
    """Decides constant branches, and removes dead, empty and identical blocks and needless
    arguments."""
    patterns = [pattern for pattern in canonical_patterns(Branch) if Branch in pattern.roots]
    with collector_paused:
        for _ in range(max_rounds):
            if not any(branching_regions(root)):
                return
            start = revision()
            apply_patterns(root, patterns, fold=False)
            for region in branching_regions(root):
                simplify_region(region)
                merge_identical_blocks(region)
            if revision() == start:
                return
