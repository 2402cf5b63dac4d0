"""`mem2reg`: stack slots become SSA values, through branches and structured regions.

Each slot is first traced without changing the IR, since it may turn out to need a value passed
where none can be. Then the merges that are neither trivial nor dead become arguments and results.
"""

from irkit.core import Op, Region, collector_paused, define_pass
from irkit.core.interfaces.memory import PromotableAllocation
from irkit.passes.optimize.mem2reg.promotion import Promotion
from irkit.passes.optimize.mem2reg.slots import Slot, as_slot
from irkit.passes.optimize.mem2reg.tracing import Tracer
from irkit.passes.optimize.ssa.junctions import Junctions
from irkit.passes.optimize.ssa.segments import SegmentGraph, flow_regions


@define_pass()
def mem2reg(root: Op) -> None:
    """Replaces each stack slot that is only loaded and stored by the values stored in it."""
    with collector_paused:
        for region, ops in flow_regions(root).items():
            allocations = [op for op in ops if PromotableAllocation in op.interfaces]
            if slots := list(filter(None, map(as_slot, allocations))):
                _promote(region, slots)


def _promote(region: Region, slots: list[Slot]) -> None:
    graph = SegmentGraph(region)
    junctions = Junctions(graph)
    tracer = Tracer(graph, junctions)
    while slots:
        traces = list(filter(None, map(tracer.trace, slots)))
        # A slot whose address was kept in one of these may be free of that escape afterwards.
        held = dict.fromkeys(value.op for trace in traces for value in trace.slot.stored_values())
        Promotion(graph, junctions, traces).apply()
        slots = list(filter(None, (as_slot(op) for op in held if op and not op.erased)))
