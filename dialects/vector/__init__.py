"""MLIR's vector dialect, for vectors of one dimension and a fixed size."""

from irkit.dialects.vector import patterns as patterns
from irkit.dialects.vector import promotion as promotion
from irkit.dialects.vector.arithmetic import *
from irkit.dialects.vector.construction import *
from irkit.dialects.vector.dialect import *
from irkit.dialects.vector.lanes import *
from irkit.dialects.vector.masks import *
from irkit.dialects.vector.memory import *
from irkit.dialects.vector.printing import *
from irkit.dialects.vector.reduction import *
