"""Versions of memory, as in LLVM's MemorySSA: each write and each merge of writes is one."""

from collections.abc import Hashable
from typing import TypeAlias

from irkit.core import Op, RecursiveEffects
from irkit.core.analysis.aliasing import Aliasing, may_write_itself
from irkit.core.interfaces.memory import Place
from irkit.passes.optimize.ssa.segments import Segment, SegmentGraph
from irkit.passes.optimize.ssa.variable import Merge, Variable

# A segment stands for memory of which nothing is known at its start.
Version: TypeAlias = Op | Merge | Segment

# A search for the write that a load sees gives up after this many, which keeps the time linear.
_MOST_STEPS = 64


class Versions:
    def __init__(self, graph: SegmentGraph) -> None:
        self.aliasing = Aliasing()
        self._graph = graph
        self._previous: dict[Op, Op | None] = {}
        self._unknown = {graph.entry}
        last: dict[Segment, Op | Segment] = {}
        for segment in graph.order:
            if segment is graph.entry or (segment.holder and may_write_itself(segment.holder)):
                self._unknown.add(segment)
                last[segment] = segment
            previous = None
            for op in filter(self._may_write, segment.ops):
                self._previous[op] = previous
                previous = last[segment] = op
        self._variable = Variable(graph, last, graph.entry)

    def _may_write(self, op: Op) -> bool:
        hides_ops = RecursiveEffects in op.interfaces and op not in self._graph.after
        return hides_ops or may_write_itself(op)

    def is_write(self, op: Op) -> bool:
        return op in self._previous

    def at_start(self, segment: Segment) -> Version:
        return segment if segment in self._unknown else self._variable.at_start(segment)

    def at_end(self, segment: Segment) -> Version:
        return self._variable.at_end(segment)

    def address(self, place: Place) -> Hashable:
        """Equal for places that are the same, given equal indices."""
        derivation = self.aliasing.derivations[place.pointer]
        if place.offset is None:
            return place.pointer, place.size
        return derivation.base, derivation.offset + place.offset, place.size

    def seen_by(self, place: Place, version: Version) -> Version:
        """An earlier version, as early as is found, in which `place` holds what it does now."""
        steps = _MOST_STEPS
        while steps > 0 and not isinstance(version, Segment):
            if isinstance(version, Merge):
                assert version.segment.dominator is not None
                above = self.at_end(version.segment.dominator)
                steps = self._pass_over(place, version, above, steps)
                if steps > 0:
                    version = above
            elif self.aliasing.may_write(version, place):
                break
            else:
                version = self._before(version)
                steps -= 1
        return version

    def _pass_over(self, place: Place, merge: Merge, above: Version, steps: int) -> int:
        """The steps that are left, or 0 if a path from `above` to `merge` may write `place`."""
        seen = {above}
        pending: list[Version] = [merge]
        while pending and steps > 0:
            version = pending.pop()
            if version in seen:
                continue
            seen.add(version)
            if isinstance(version, Merge):
                edges = version.segment.incoming
                steps -= len(edges)
                sources = [edge.source for edge in edges] if steps > 0 else []
                pending += [self.at_end(source) for source in sources if source.is_reachable]
            elif isinstance(version, Segment) or self.aliasing.may_write(version, place):
                return 0
            else:
                pending.append(self._before(version))
                steps -= 1
        return steps

    def _before(self, write: Op) -> Version:
        return self._previous[write] or self.at_start(self._graph.segment_of[write])
