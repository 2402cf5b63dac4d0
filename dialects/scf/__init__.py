"""MLIR's scf dialect: structured control flow."""

from irkit.dialects.scf import execute_region_patterns as execute_region_patterns
from irkit.dialects.scf import if_patterns as if_patterns
from irkit.dialects.scf import inlining as inlining
from irkit.dialects.scf import loop_patterns as loop_patterns
from irkit.dialects.scf import ranges as ranges
from irkit.dialects.scf.conditional import *
from irkit.dialects.scf.dialect import *
from irkit.dialects.scf.execute_region import *
from irkit.dialects.scf.for_loop import *
from irkit.dialects.scf.index_switch import *
from irkit.dialects.scf.parallel import *
from irkit.dialects.scf.while_loop import *
