"""When lanes do not pay: processors gather and scatter little faster than one element at a time."""

from collections.abc import Sequence

from irkit.core import Op
from irkit.core.interfaces.conditionals import Costly
from irkit.core.interfaces.loops import LoopLike
from irkit.dialects import cube, scf
from irkit.dialects.cube.uniformity import Uniformity

# In scalar ops. A lane's gather is counted twice, since about half wait in a divergent loop.
_GATHER = 14
_COSTLY_OP = 12
_MISPREDICTED_BRANCH = 24


def is_bound_by_gathers(ops: Sequence[Op], uniformity: Uniformity, width: int) -> bool:
    """Whether the loops among `ops` all diverge, and would run faster for one unit at a time."""
    loops = [op for op in ops if LoopLike in op.interfaces]
    if not all(uniformity.diverges(loop, width) for loop in loops):
        return False
    repeated = _inside(set(loops), ops)
    shapes = [uniformity[op.pointer] for op in repeated if isinstance(op, cube.Load | cube.Store)]
    if any(shape.span >= width and shape.stride for shape in shapes):
        # Neighbours share cache lines, which a lone unit would fetch again.
        return False
    gathers = sum(shape.span < width for shape in shapes)
    return gathers * _GATHER > sum(_scalar_cost(op, uniformity, width) for op in repeated)


def _inside(loops: set[Op], ops: Sequence[Op]) -> set[Op]:
    """`ops` has each op before those in its regions."""
    found: set[Op] = set()
    for op in ops:
        if op.parent_op in loops or op.parent_op in found:
            found.add(op)
    return found


def _scalar_cost(op: Op, uniformity: Uniformity, width: int) -> int:
    if isinstance(op, scf.If) and uniformity.diverges(op, width):
        return _MISPREDICTED_BRANCH
    return _COSTLY_OP if Costly in op.interfaces else 1
