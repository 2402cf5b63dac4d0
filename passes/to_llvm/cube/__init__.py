"""Lowers the cube dialect. Integers lose their sign, and pointers what they point to."""

from irkit.dialects.cube import cube
from irkit.passes.to_llvm.conversion import lowering_pass
from irkit.passes.to_llvm.cube import atomics, casts, constants, kernels, pointers  # noqa: F401

convert_cube = lowering_pass("convert-cube-to-llvm", cube, __name__)
