"""Rewriting traced slots: merges become arguments and results, and the accesses go."""

from irkit.core import Builder, Value
from irkit.core.interfaces.memory import PromotableAllocation, StackAllocation
from irkit.passes.optimize.mem2reg.slots import Slot
from irkit.passes.optimize.mem2reg.tracing import Source, Trace
from irkit.passes.optimize.ssa.junctions import Junction, Junctions, one_per_sender
from irkit.passes.optimize.ssa.segments import SegmentGraph
from irkit.passes.optimize.ssa.variable import Merge


class Promotion:
    """Slots are rewritten together, since what is loaded from one may be stored in another."""

    def __init__(self, graph: SegmentGraph, junctions: Junctions, traces: list[Trace]) -> None:
        self._graph = graph
        self._junctions = junctions
        self._slots = [trace.slot for trace in traces]
        self._owner = {merge: trace for trace in traces for merge in trace.merges}
        self._replaced: dict[Source, Source] = {
            value: source for trace in traces for value, source in trace.loaded.items()
        }
        self._built: dict[Source, Value] = {}

    def apply(self) -> None:
        for slot in self._slots:
            for store in slot.stores:
                store.erase()
        self._remove_trivial_merges()
        used = [load.results[0] for slot in self._slots for load in slot.loads if load.is_used]
        self._build_merges(self._live_merges(used))
        for value in used:
            value.replace_uses(self._value_of(value))
        for slot in self._slots:
            for op in (*slot.loads, *slot.leftovers, slot.allocation):
                if not op.erased:
                    op.erase()

    def _resolve(self, source: Source) -> Source:
        chain = []
        while source in self._replaced:
            chain.append(source)
            source = self._replaced[source]
        for link in chain:
            self._replaced[link] = source
        return source

    def _arriving(self, merge: Merge) -> list[Source]:
        return list(self._owner[merge].merges[merge].values())

    def _remove_trivial_merges(self) -> None:
        """A merge with two different sources is looked at again only if one of those two goes."""
        unseen = {merge: self._arriving(merge) for merge in self._owner}
        watchers: dict[Source, list[Merge]] = {}
        pending = sorted(unseen, key=lambda merge: -merge.segment.number)
        while pending:
            merge = pending.pop()
            if merge in self._replaced:
                continue
            distinct = self._distinct_sources(merge, unseen[merge])
            if (only := self._only_source(merge, distinct)) is not None:
                self._replaced[merge] = only
                pending += watchers.pop(merge, [])
            else:
                for source in distinct:
                    watchers.setdefault(source, []).append(merge)

    def _distinct_sources(self, merge: Merge, unseen: list[Source]) -> list[Source]:
        """Up to three. Repeats are dropped from `unseen` for good."""
        distinct: list[Source] = []
        while unseen and len(distinct) < 3:
            source = self._resolve(unseen.pop())
            if source is not merge and source not in distinct:
                distinct.append(source)
        unseen += distinct
        return distinct

    def _only_source(self, merge: Merge, distinct: list[Source]) -> Source | None:
        slot = self._owner[merge].slot
        written = [source for source in distinct if source is not slot]
        if not written:
            return slot
        source = written[0]
        # An address is never poison, so it may stand for the unwritten value too.
        if len(written) > 1 or (len(distinct) > 1 and not _is_address(source)):
            return None
        if isinstance(source, Merge):
            segment = source.segment
        else:
            value = source if isinstance(source, Value) else source.allocation.results[0]
            segment = self._graph.defining(value) or self._graph.entry
        return source if segment.strictly_dominates(merge.segment) else None

    def _live_merges(self, used: list[Value]) -> list[Merge]:
        live: dict[Merge, None] = {}
        pending: list[Source] = list(used)
        while pending:
            source = self._resolve(pending.pop())
            if isinstance(source, Merge) and source not in live:
                live[source] = None
                pending += self._arriving(source)
        return [merge for merge in self._owner if merge in live]

    def _build_merges(self, merges: list[Merge]) -> None:
        carried: dict[Junction, dict[Trace, list[Merge]]] = {}
        for merge in merges:
            by_slot = carried.setdefault(self._junctions.at(merge.segment), {})
            by_slot.setdefault(self._owner[merge], []).append(merge)
        for junction, by_slot in carried.items():
            inputs = self._junctions.add_inputs(junction, [trace.slot.type for trace in by_slot])
            for position, (trace, members) in enumerate(by_slot.items()):
                for merge in members:
                    self._built[merge] = inputs[merge.segment][position]
                    self._built[merge].name = trace.slot.allocation.results[0].name
        for junction, by_slot in carried.items():
            for trace, members in by_slot.items():
                self._pass_values(junction, trace, members)
        self._junctions.flush()

    def _pass_values(self, junction: Junction, trace: Trace, merges: list[Merge]) -> None:
        arriving = {
            segment: source for merge in merges for segment, source in trace.merges[merge].items()
        }
        for edge in one_per_sender(junction.edges):
            self._junctions.extend(edge, [self._value_of(arriving.get(edge.source, trace.slot))])

    def _value_of(self, source: Source) -> Value:
        source = self._resolve(source)
        if isinstance(source, Value):
            return source
        if isinstance(source, Slot) and source not in self._built:
            allocation = PromotableAllocation.of(source.allocation)
            assert allocation is not None
            with Builder.before(source.allocation, location=source.allocation):
                self._built[source] = allocation.build_unwritten(source.type)
        return self._built[source]


def _is_address(source: Source) -> bool:
    op = source.op if isinstance(source, Value) else None
    return op is not None and StackAllocation in op.interfaces
