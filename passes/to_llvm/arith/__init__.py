"""Lowers the arith dialect, on scalars and vectors of one dimension."""

from irkit.core import Op, define_pass
from irkit.dialects import arith, ub
from irkit.passes.to_llvm.arith import casts as casts
from irkit.passes.to_llvm.arith import constants as constants
from irkit.passes.to_llvm.arith import floats as floats
from irkit.passes.to_llvm.arith import integers as integers
from irkit.passes.to_llvm.conversion import lower_where


@define_pass()
def convert_arith_to_llvm(root: Op) -> None:
    """Lowers the arith dialect, and the poison that it folds to, to the LLVM dialect."""
    lower_where(root, lambda op: op.dialect is arith.arith or isinstance(op, ub.Poison))
