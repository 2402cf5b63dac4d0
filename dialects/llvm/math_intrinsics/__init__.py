"""Intrinsics for math functions and integer arithmetic."""

from irkit.dialects.llvm.math_intrinsics.floats import *
from irkit.dialects.llvm.math_intrinsics.integers import *
