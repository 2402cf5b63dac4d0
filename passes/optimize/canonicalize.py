"""`canonicalize`."""

from irkit.core import Op, apply_patterns, define_pass


@define_pass()
def canonicalize(root: Op, *, max_rewrites: int | None = None) -> None:
    """Folds constants, erases unused ops and applies the canonical patterns until none applies."""
    apply_patterns(root, canonical=True, max_rewrites=max_rewrites)
