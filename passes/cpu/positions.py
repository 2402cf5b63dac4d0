"""`linearize-unit-positions`: the CPU runs along `unit_pos`, so the other positions follow it."""

import math

from irkit.core import Builder, Rewriter, define_pass
from irkit.dialects import arith, cube
from irkit.passes.cpu.building import constant, unit_position


@define_pass()
def linearize_unit_positions(kernel: cube.Kernel) -> None:
    """Computes a unit's x, y and z from its linear position."""
    for op in kernel.walk(cube.Builtin):
        axis = op.which.axis
        if op.which.quantity != "unit_pos" or axis is None:
            continue
        inner, size = math.prod(kernel.cube_dim[:axis]), kernel.cube_dim[axis]
        with Builder.before(op, location=op):
            position = unit_position()
            if inner > 1:
                position = arith.DivUI(position, constant(inner)).result
            if inner * size < kernel.unit_count:
                position = arith.RemUI(position, constant(size)).result
        Rewriter().replace(op, position)
