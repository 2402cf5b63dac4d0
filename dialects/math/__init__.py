"""MLIR's math dialect: elementary functions, rounding and bit counts."""

from irkit.dialects.math.classify import *
from irkit.dialects.math.dialect import *
from irkit.dialects.math.integers import *
from irkit.dialects.math.several import *
from irkit.dialects.math.unary import *
