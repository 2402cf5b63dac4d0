"""MLIR's nvvm dialect, as far as cube kernels need it: the intrinsics of NVIDIA's GPUs."""

from irkit.dialects.nvvm.collectives import *
from irkit.dialects.nvvm.dialect import *
from irkit.dialects.nvvm.registers import *
