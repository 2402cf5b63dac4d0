"""Importing this adds the canonical patterns for the control flow of any dialect."""

from irkit.passes.optimize.control import branch_patterns, carried_patterns, region_patterns

__all__ = ["branch_patterns", "carried_patterns", "region_patterns"]
