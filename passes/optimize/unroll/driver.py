"""The order in which loops are unrolled."""

from irkit.core import Folder, IRError, Op, collector_paused, define_pass, revision
from irkit.core.interfaces.loops import CountedLoop, LoopLike
from irkit.passes.optimize.unroll import natural, structured
from irkit.passes.optimize.unroll.sizes import Limits, Sizes

# Unrolling a loop can make the bounds of those inside it constant, for the next round.
_MOST_ROUNDS = 8


@define_pass()
def unroll(root: Op, *, max_trips: int = 16, factor: int = 1, max_size: int = 1024) -> None:
    """Unrolls loops of at most `max_trips` known trips fully, and other inner loops by `factor`.

    No loop grows past `max_size` ops.
    """
    if factor < 1:
        raise IRError(f"the option 'factor' of 'unroll' must be at least 1, not {factor}")
    limits, folder = Limits(max_trips, factor, max_size), Folder(root)
    with collector_paused:
        for _ in range(_MOST_ROUNDS):
            start = revision()
            _unroll_fully(root, limits, folder)
            if revision() == start:
                break
        if factor > 1:
            _unroll_by_factor(root, limits)


def _holders(root: Op) -> list[Op]:
    return [op for op in root.walk(post_order=True) if op.regions]


def _unroll_fully(root: Op, limits: Limits, folder: Folder) -> None:
    sizes = Sizes()
    for op in _holders(root):
        for region in op.regions:
            if region.first is not region.last:
                natural.unroll_fully(region, limits, sizes, folder)
        if LoopLike in op.interfaces and op is not root:
            structured.unroll_fully(op, limits, sizes, folder)


def _unroll_by_factor(root: Op, limits: Limits) -> None:
    sizes = Sizes()
    for op in _holders(root):
        for region in op.regions:
            if region.first is not region.last:
                natural.unroll_by_factor(region, limits, sizes)
        if CountedLoop in op.interfaces and op is not root:
            structured.unroll_by_factor(op, limits, sizes)
