"""`gvn`: global value numbering, with partial redundancy elimination.

A sweep down the dominator tree removes what is fully redundant, loads included, and moves what is
partly redundant up to the one edge that lacks it. Partition refinement then merges congruent block
arguments and region results. Nothing is moved out of a loop or to a path that did not run it, so
the pass undoes neither sinking nor hoisting.
"""

from irkit.core import Op, collector_paused, define_pass, revision
from irkit.passes.optimize.gvn.congruence import merge_congruent_inputs
from irkit.passes.optimize.gvn.sweep import Sweep
from irkit.passes.optimize.ssa.junctions import Junctions
from irkit.passes.optimize.ssa.segments import SegmentGraph, flow_regions

# Each half can uncover work for the other. The bound keeps the time linear.
_MOST_ROUNDS = 6


@define_pass()
def gvn(root: Op) -> None:
    """Removes computations and loads whose value is known on all paths, or on all but one."""
    with collector_paused:
        for region in flow_regions(root):
            for _ in range(_MOST_ROUNDS):
                before = revision()
                graph = SegmentGraph(region)
                junctions = Junctions(graph)
                Sweep(graph, junctions).run()
                merge_congruent_inputs(graph, junctions)
                if revision() == before or len(graph.order) == 1:
                    break
