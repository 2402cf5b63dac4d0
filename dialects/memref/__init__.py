"""MLIR's memref dialect: arrays in memory, and strided views of them."""

from irkit.dialects.memref import checking, host, patterns, promotion  # noqa: F401
from irkit.dialects.memref.access import *
from irkit.dialects.memref.allocation import *
from irkit.dialects.memref.atomics import *
from irkit.dialects.memref.casts import *
from irkit.dialects.memref.dialect import *
from irkit.dialects.memref.geometry import *
from irkit.dialects.memref.globals import *
from irkit.dialects.memref.metadata import *
from irkit.dialects.memref.reshapes import *
from irkit.dialects.memref.subview import *
from irkit.dialects.memref.value import *
from irkit.dialects.memref.views import *
