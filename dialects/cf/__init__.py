"""MLIR's cf dialect: branches between blocks."""

from irkit.dialects.cf.assertion import *
from irkit.dialects.cf.branches import *
from irkit.dialects.cf.dialect import *
from irkit.dialects.cf.switch import *
