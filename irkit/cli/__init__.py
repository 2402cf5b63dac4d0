"""The `irkit` command: a thin skin over the Python API."""

from irkit.cli.command import main, run_as_program

__all__ = ["main", "run_as_program"]
