"""MLIR's cf dialect: branches between blocks."""

from irkit.dialects.cf.branches import *
