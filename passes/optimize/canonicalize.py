"""`canonicalize`."""

from irkit.core import Op, apply_patterns, define_pass
from irkit.passes.optimize import control_patterns  # noqa: F401 (its patterns register themselves)
from irkit.passes.optimize.cfg_edits import simplify_region


@define_pass()
def canonicalize(root: Op, *, max_rewrites: int | None = None) -> None:
    """Folds constants, erases what is unused, applies the canonical patterns and tidies CFGs."""
    apply_patterns(root, canonical=True, max_rewrites=max_rewrites, simplify_region=simplify_region)
