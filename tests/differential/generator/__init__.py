"""Seeded random programs that terminate and have no undefined behaviour, as MLIR text.

The generator uses nothing from irkit, so that it shares no fault with what it tests.
"""

from generator.program import Program, generate

__all__ = ["Program", "generate"]
