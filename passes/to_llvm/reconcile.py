"""`reconcile-unrealized-casts`."""

from irkit.core import Op, define_pass, reconcile_casts
from irkit.core.builtin import UnrealizedConversionCast


@define_pass()
def reconcile_unrealized_casts(root: Op) -> None:
    """Removes the casts between partial conversions that cancel out, and those left unused."""
    reconcile_casts(root.walk(UnrealizedConversionCast))
