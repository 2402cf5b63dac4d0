"""Lowers the math dialect: to intrinsics where LLVM has them, and else to calls of libm."""

from irkit.core import Op, define_pass
from irkit.dialects import math
from irkit.passes.to_llvm.conversion import lower_where
from irkit.passes.to_llvm.math import floats as floats
from irkit.passes.to_llvm.math import integers as integers
from irkit.passes.to_llvm.math.library import WithoutIntrinsic


@define_pass()
def convert_math_to_llvm(root: Op) -> None:
    """Lowers the math dialect to the LLVM dialect, but for the ops that need a call of libm."""
    lower_where(root, lambda op: op.dialect is math.math and not isinstance(op, WithoutIntrinsic))
