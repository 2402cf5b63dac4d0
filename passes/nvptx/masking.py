"""`mask-and-meet`: barriers and plane ops become those of the GPU, which no thread may miss.

A unit that has stopped, or is on another path, goes along inactive: with its cube where there are
barriers, and with its plane where there are only plane ops.
"""

from collections.abc import Sequence

from irkit.core import Builder, Op, Rewriter, Task, Value, define_pass, run_passes, run_task
from irkit.core.builtin import i1, i32
from irkit.dialects import arith, cube, nvvm, scf
from irkit.dialects.cube.uniformity import Uniformity
from irkit.passes.cpu.building import (
    both,
    compare,
    conditional,
    constant,
    is_barrier,
    negated,
    with_holders,
)
from irkit.passes.cpu.predication import Predication
from irkit.passes.nvptx.faults import Report
from irkit.passes.nvptx.planes import Warp
from irkit.passes.targets.fault_sites import site_of


@define_pass()
def mask_and_meet(kernel: cube.Kernel) -> None:
    """Lowers barriers and plane ops. If there are any, exits become conditions."""
    meetings = [op for op in kernel.walk() if isinstance(op, cube.Sync | cube.PlaneOp)]
    if not meetings:
        return
    if len(kernel.body.blocks) > 1:
        raise meetings[0].error("must be in a kernel whose control flow is 'scf', with no branches")
    predication = _DevicePredication(kernel, meetings)
    run_task(predication.block(kernel.body.entry, masked=False, diverged=False))
    for op, active in predication.active_at.items():
        with Builder.before(op, location=op):
            results = _build_meeting(op, kernel, active)
        Rewriter().replace(op, results)
    run_passes(["mem2reg", "canonicalize"], kernel)


def _build_meeting(op: Op, kernel: cube.Kernel, active: Value | None) -> list[Value]:
    if isinstance(op, cube.PlaneOp):
        return [Warp(kernel, active).lower(op)]
    if is_barrier(op):
        nvvm.Barrier()
    else:
        nvvm.SyncWarp(Warp(kernel).members)
    return []


class _ScopedUniformity(Uniformity):
    """Different planes may go different ways through an op that holds no barrier."""

    def __init__(self, kernel: cube.Kernel) -> None:
        super().__init__(kernel)
        self.cube_wide = with_holders(filter(is_barrier, kernel.walk()))

    def diverges(self, op: Op, span: int = cube.MOST_UNITS) -> bool:
        return super().diverges(op, span if op in self.cube_wide else cube.PLANE_DIM)


class _DevicePredication(Predication):
    def __init__(self, kernel: cube.Kernel, meetings: Sequence[Op]) -> None:
        uniformity = _ScopedUniformity(kernel)
        super().__init__(kernel, uniformity, meetings)
        self._cube_wide = uniformity.cube_wide
        self._is_cube_wide = True
        # Whether the unit is active at each barrier and plane op; None where all are.
        self.active_at: dict[Op, Value | None] = {}

    def _meeting_op(self, op: Op, masked: bool, diverged: bool) -> Task:
        outer, self._is_cube_wide = self._is_cube_wide, op in self._cube_wide
        if op.regions:
            yield super()._meeting_op(op, masked, diverged)
        else:
            if diverged:
                self._check_all_arrive(op)
            with Builder.before(op, location=op):
                self.active_at[op] = self._is_active() if masked else None
            if masked:
                self._guards.partial.update(op.results)
        self._is_cube_wide = outer

    def _any_unit(self, condition: Value) -> Value:
        if not self._is_cube_wide:
            return nvvm.Vote(Warp(self._kernel).members, condition, nvvm.VoteKind.any, i1).result
        barrier = nvvm.Barrier(arith.ExtUI(condition, i32), nvvm.Reduction.or_, i32)
        return compare("ne", barrier.results[0], constant(0, i32))

    def _check_all_arrive(self, barrier: Op) -> None:
        with Builder.before(barrier, location=barrier):
            anyone_arrives = self._any_unit(self._is_active())
            is_elsewhere = both(cube.Load(self._live).result, negated(self._is_active()))
            with conditional(both(anyone_arrives, is_elsewhere))[1]:
                Report(site_of(barrier), constant(0), constant(0))
                scf.Yield()
