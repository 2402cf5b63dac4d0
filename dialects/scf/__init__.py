"""MLIR's scf dialect: structured control flow."""

from irkit.dialects.scf.conditional import *
from irkit.dialects.scf.dialect import *
from irkit.dialects.scf.execute_region import *
from irkit.dialects.scf.for_loop import *
from irkit.dialects.scf.index_switch import *
from irkit.dialects.scf.parallel import *
from irkit.dialects.scf.while_loop import *
