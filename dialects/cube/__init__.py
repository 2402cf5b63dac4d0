"""The cube dialect: what is particular to kernels. Arithmetic and control flow are MLIR's own."""

from irkit.dialects.cube import host, promotion  # noqa: F401
from irkit.dialects.cube.atomics import *
from irkit.dialects.cube.casts import *
from irkit.dialects.cube.constants import *
from irkit.dialects.cube.dialect import *
from irkit.dialects.cube.pointers import *
