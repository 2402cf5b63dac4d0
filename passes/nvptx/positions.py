"""`read-special-registers`: builtins become reads of the GPU's registers, and constants."""

import math
from collections.abc import Sequence

from irkit.core import Builder, Rewriter, Value, define_pass
from irkit.core.builtin import i64
from irkit.dialects import arith, cube, nvvm
from irkit.passes.cpu.building import constant
from irkit.passes.cpu.positions import linearize_unit_positions

_DEEPEST_BLOCK = 64
_REGISTERS: dict[str, Sequence[type[nvvm.ReadRegister]]] = {
    "unit_pos": (nvvm.ThreadIdX, nvvm.ThreadIdY, nvvm.ThreadIdZ),
    "cube_pos": (nvvm.BlockIdX, nvvm.BlockIdY, nvvm.BlockIdZ),
    "cube_count": (nvvm.GridDimX, nvvm.GridDimY, nvvm.GridDimZ),
}


def block_of(cube_dim: Sequence[int]) -> tuple[int, ...]:
    """The block that a cube is launched as. One that is too deep for a GPU is laid flat."""
    return tuple(cube_dim) if cube_dim[2] <= _DEEPEST_BLOCK else (math.prod(cube_dim), 1, 1)


@define_pass()
def read_special_registers(kernel: cube.Kernel) -> None:
    """Replaces each builtin by `tid`, `ctaid` and `nctaid`, or by a constant."""
    block = block_of(kernel.cube_dim)
    if block != kernel.cube_dim:
        linearize_unit_positions(kernel)
    for op in kernel.walk(cube.Builtin):
        quantity, axis = op.which.quantity, op.which.axis
        with Builder.before(op, location=op):
            if axis is None:
                value = _linear_position(quantity, block)
            elif quantity == "cube_dim":
                value = constant(kernel.cube_dim[axis])
            else:
                value = _read(quantity, axis, block)
        Rewriter().replace(op, value)


def _read(quantity: str, axis: int, block: Sequence[int]) -> Value:
    if quantity == "unit_pos" and block[axis] == 1:
        return constant(0)
    return arith.ExtUI(_REGISTERS[quantity][axis](), i64).result


def _linear_position(quantity: str, block: Sequence[int]) -> Value:
    position = _read(quantity, 2, block)
    for axis in (1, 0):
        size = constant(block[axis]) if quantity == "unit_pos" else _read("cube_count", axis, block)
        position = arith.AddI(arith.MulI(position, size), _read(quantity, axis, block)).result
    return position
