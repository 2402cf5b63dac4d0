"""Which values are the same in a run of units, or linear in the unit, and where units part ways."""

from irkit.dialects.cube.uniformity.analysis import KnownShape, Uniformity, Unneeded, is_unneeded
from irkit.dialects.cube.uniformity.shape import UNIFORM, VARYING, Shape

__all__ = ["UNIFORM", "VARYING", "KnownShape", "Shape", "Uniformity", "Unneeded", "is_unneeded"]
