"""MLIR's arith dialect: integer and float arithmetic, on scalars and lane by lane."""

from irkit.dialects.arith.casts import *
from irkit.dialects.arith.constant import *
from irkit.dialects.arith.dialect import *
from irkit.dialects.arith.extended import *
from irkit.dialects.arith.floats import *
from irkit.dialects.arith.integers import *
from irkit.dialects.arith.scaling import *
from irkit.dialects.arith.select import *
