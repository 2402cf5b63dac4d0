"""`expand-math`."""

from irkit.core import Op, define_pass


@define_pass()
def expand_math(root: Op) -> None:
    """Replaces elementary functions by arithmetic on whole vectors."""
