"""`python -m irkit`."""

from irkit.cli import run_as_program

run_as_program()
