"""`unroll`."""

from irkit.passes.optimize.unroll.driver import unroll

__all__ = ["unroll"]
