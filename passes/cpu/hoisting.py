"""`hoist-from-branches`: what both arms of a conditional compute is computed before it.

`gvn` leaves such pairs behind. A result of a divergent conditional counts as varying, even if it
is the same expression on each side.
"""

from irkit.core import NoEffects, Op, Rewriter, define_pass, is_speculatable, revision, run_passes
from irkit.dialects import cube, scf
from irkit.passes.cpu.building import body_of


@define_pass()
def hoist_from_branches(kernel: cube.Kernel) -> None:
    """Moves an op without effects out of an `scf.if` that has it in both regions."""
    before = revision()
    for op in kernel.walk(post_order=True):
        if isinstance(op, scf.If) and op.results:
            _hoist_twins(op)
    if revision() != before:
        run_passes(["canonicalize"], kernel)


def _hoist_twins(branch: scf.If) -> None:
    """Equal operands are visible in both regions, so they are from before the conditional."""
    first, second = (filter(_can_move, body_of(region.entry)) for region in branch.regions)
    candidates = {op.signature(): op for op in first}
    for op in second:
        if twin := candidates.pop(op.signature(), None):
            twin.move_before(branch)
            Rewriter().replace(op, twin.results)


def _can_move(op: Op) -> bool:
    return NoEffects in op.interfaces and is_speculatable(op) and not op.regions
