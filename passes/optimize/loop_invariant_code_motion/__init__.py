"""`loop-invariant-code-motion`."""

from irkit.passes.optimize.loop_invariant_code_motion.hoisting import loop_invariant_code_motion

__all__ = ["loop_invariant_code_motion"]
