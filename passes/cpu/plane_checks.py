"""`check-planes`: a plane op or plane barrier that only some live units reach is a fault."""

from irkit.core import Builder, Op, Value, define_pass
from irkit.core.builtin import i1
from irkit.dialects import cube
from irkit.dialects.cube.uniformity import Uniformity
from irkit.passes.cpu.building import compare, constant, is_barrier, with_holders


def is_plane_op(op: Op) -> bool:
    return isinstance(op, cube.PlaneOp | cube.Sync) and not is_barrier(op)


@define_pass()
def check_planes(kernel: cube.Kernel) -> None:
    """Compares the lanes at each plane op in divergent code with those that entered that code.

    Units may exit on the way, so the lanes are counted anew inside any op that holds an exit.
    """
    ops = list(filter(is_plane_op, kernel.walk()))
    if not ops:
        return
    uniformity = Uniformity(kernel)
    exiting = with_holders(kernel.walk(cube.Exit))
    entered: dict[Op, Value] = {}
    for op in ops:
        holders = [each for each in op.ancestors() if each not in exiting]
        holders = [each for each in holders if kernel in each.ancestors()]
        diverging = [each for each in holders if uniformity.diverges(each, cube.PLANE_DIM)]
        if not diverging:
            continue
        outermost = diverging[-1]
        if outermost not in entered:
            with Builder.before(outermost, location=op):
                entered[outermost] = _present_lanes()
        with Builder.before(op, location=op):
            all_came = compare("eq", _present_lanes(), entered[outermost])
            cube.Check(all_came, cube.FaultKind.value).attributes = op.attributes


def _present_lanes() -> Value:
    return cube.PlaneBallot(constant(True, i1)).result
