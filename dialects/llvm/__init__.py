"""MLIR's LLVM dialect: the instructions of LLVM IR, with block arguments in place of phis."""

from irkit.dialects.llvm import host as host
from irkit.dialects.llvm import inlining as inlining
from irkit.dialects.llvm import promotion as promotion
from irkit.dialects.llvm.math_intrinsics import *
from irkit.dialects.llvm.vector_intrinsics import *

# isort: split
from irkit.dialects.llvm.addresses import *
from irkit.dialects.llvm.aggregates import *
from irkit.dialects.llvm.arithmetic import *
from irkit.dialects.llvm.atomics import *
from irkit.dialects.llvm.branches import *
from irkit.dialects.llvm.calls import *
from irkit.dialects.llvm.casts import *
from irkit.dialects.llvm.constants import *
from irkit.dialects.llvm.dialect import *
from irkit.dialects.llvm.functions import *
from irkit.dialects.llvm.globals import *
from irkit.dialects.llvm.intrinsics import *
from irkit.dialects.llvm.linkage import *
from irkit.dialects.llvm.memory import *
from irkit.dialects.llvm.memory_intrinsics import *
from irkit.dialects.llvm.types import *
from irkit.dialects.llvm.vectors import *
