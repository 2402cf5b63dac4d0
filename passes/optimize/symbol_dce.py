"""`symbol-dce`."""

from irkit.core import Op, define_pass, erase_all
from irkit.core.analysis.symbol_uses import unused_symbols


@define_pass()
def symbol_dce(root: Op) -> None:
    """Erases the private symbols that no public one needs, even if they refer to each other."""
    erase_all(unused_symbols(root, may_go=lambda symbol: not symbol.is_used))
