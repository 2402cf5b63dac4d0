"""`unroll-convergent-loops`: each trip of a tree reduction gets constant guards and distances."""

from irkit.core import Convergent, Folder, Op, define_pass, revision, run_passes
from irkit.dialects import cube, scf
from irkit.passes.cpu.building import with_holders
from irkit.passes.cpu.layout import is_rare
from irkit.passes.optimize.unroll.sizes import Limits, Sizes
from irkit.passes.optimize.unroll.structured import unroll_fully


@define_pass()
def unroll_convergent_loops(
    kernel: cube.Kernel, *, max_trips: int = 11, max_size: int = 400
) -> None:
    """Unrolls the short loops around barriers and plane ops whose trips are known."""
    meeting = with_holders(op for op in kernel.walk() if Convergent in op.interfaces)
    folder = Folder(kernel)
    loops: list[Op] = [op for op in kernel.walk(post_order=True) if op in meeting]
    before = revision()
    for loop in loops:
        if isinstance(loop, scf.For | scf.While) and not is_rare(loop):
            unroll_fully(loop, Limits(max_trips, 1, max_size), Sizes(), folder)
    if revision() != before:
        run_passes(["remove-bounds-checks{budget=0}"], kernel)
