"""The dialect, and the attributes that it puts on LLVM functions."""

from irkit.core import Dialect

nvvm = Dialect("nvvm")

KERNEL = "nvvm.kernel"
MOST_THREADS = "nvvm.maxntid"
GRID_CONSTANT = "nvvm.grid_constant"

GLOBAL_SPACE = 1
SHARED_SPACE = 3
WARP_SIZE = 32
