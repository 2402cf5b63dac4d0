"""The cube dialect: what is particular to kernels. Arithmetic and control flow are MLIR's own."""

from irkit.dialects.cube import host, patterns, promotion  # noqa: F401
from irkit.dialects.cube.atomics import *
from irkit.dialects.cube.barriers import *
from irkit.dialects.cube.buffers import *
from irkit.dialects.cube.casts import *
from irkit.dialects.cube.checks import *
from irkit.dialects.cube.constants import *
from irkit.dialects.cube.dialect import *
from irkit.dialects.cube.kernels import *
from irkit.dialects.cube.planes import *
from irkit.dialects.cube.pointers import *
from irkit.dialects.cube.positions import *
from irkit.dialects.cube.printing import *
from irkit.dialects.cube.views import *
