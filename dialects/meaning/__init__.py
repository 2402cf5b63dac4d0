"""Base classes that say what arithmetic computes, once for arith, index and the LLVM dialect."""

from irkit.dialects.meaning import equivalence as equivalence
from irkit.dialects.meaning import functions as functions
from irkit.dialects.meaning import patterns as patterns
from irkit.dialects.meaning import ranges as ranges
from irkit.dialects.meaning.bits import *
from irkit.dialects.meaning.casts import *
from irkit.dialects.meaning.extended import *
from irkit.dialects.meaning.flags import *
from irkit.dialects.meaning.floats import *
from irkit.dialects.meaning.integers import *
from irkit.dialects.meaning.select import *
