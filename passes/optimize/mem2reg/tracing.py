"""Where each load of a slot gets its value. The IR does not change here."""

from typing import TypeAlias

import attrs

from irkit.core import Op, Value
from irkit.passes.optimize.mem2reg.slots import Slot
from irkit.passes.optimize.ssa.junctions import Junctions
from irkit.passes.optimize.ssa.segments import Segment, SegmentGraph
from irkit.passes.optimize.ssa.variable import Merge, Variable

# The slot itself stands for what it holds before any store.
Source: TypeAlias = Value | Merge | Slot


@attrs.define(eq=False)
class Trace:
    """`merges` has what arrives at each from its reachable predecessors."""

    slot: Slot
    loaded: dict[Value, Source] = attrs.Factory(dict)
    merges: dict[Merge, dict[Segment, Source]] = attrs.Factory(dict)


class Tracer:
    def __init__(self, graph: SegmentGraph, junctions: Junctions) -> None:
        self._graph = graph
        self._junctions = junctions
        self._position = {op: position for position, op in enumerate(graph.segment_of)}

    def trace(self, slot: Slot) -> Trace | None:
        """None if the slot is used in a closure, or needs a value passed where none can be."""
        ops = [slot.allocation, *slot.stores, *slot.loads]
        if not all(op in self._position for op in ops):
            return None
        trace = Trace(slot)
        definitions, exposed = self._scan(trace, sorted(ops, key=self._position.__getitem__))
        if not exposed:
            return trace
        variable = Variable(self._graph, definitions, _top(list(definitions), exposed))
        for value, segment in exposed.items():
            trace.loaded[value] = variable.at_start(segment)
        pending = list(trace.loaded.values())
        while pending:
            merge = pending.pop()
            if not isinstance(merge, Merge) or merge in trace.merges:
                continue
            if not self._junctions.at(merge.segment).can_change:
                return None
            sources = [edge.source for edge in merge.segment.incoming if edge.source.is_reachable]
            trace.merges[merge] = {source: variable.at_end(source) for source in sources}
            pending += trace.merges[merge].values()
        return trace

    def _scan(
        self, trace: Trace, ops: list[Op]
    ) -> tuple[dict[Segment, Value | Slot], dict[Value, Segment]]:
        """The last definition in each segment, and the loads that come before the first."""
        slot = trace.slot
        definitions: dict[Segment, Value | Slot] = {}
        exposed: dict[Value, Segment] = {}
        for op in ops:
            segment = self._graph.segment_of[op]
            if op is slot.allocation or op in slot.stores:
                if segment.is_reachable:
                    definitions[segment] = slot.stores.get(op, slot)
            elif segment in definitions or not segment.is_reachable:
                trace.loaded[op.results[0]] = definitions.get(segment, slot)
            else:
                exposed[op.results[0]] = segment
        return definitions, exposed


def _top(definitions: list[Segment], exposed: dict[Value, Segment]) -> Segment:
    """The lowest definition on every path to every load. Nothing above it can reach one."""
    numbers = [segment.number for segment in exposed.values()]
    first, last = min(numbers), max(numbers)
    covering = [each for each in definitions if each.number < first and last in each.dominated]
    return max(covering, key=lambda each: each.number)
