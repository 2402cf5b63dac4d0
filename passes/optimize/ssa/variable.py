"""Which definition of a variable holds where, in time that depends on its definitions alone.

Merges stand at the iterated dominance frontier of the definitions (Cytron et al., 1991). Nothing
is renamed: a query finds the nearest dominator with a definition or merge by bisection.
"""

import bisect
from collections.abc import Mapping
from typing import Generic, TypeVar

import attrs

from irkit.passes.optimize.ssa.segments import Segment, SegmentGraph

Definition = TypeVar("Definition")


@attrs.frozen(eq=False)
class Merge:
    """The variable at the start of `segment`, where different definitions may arrive."""

    segment: Segment


class Variable(Generic[Definition]):
    """`definitions` has the last one in each segment that has any.

    `top` is one of those segments. Only what it dominates is looked at, and may be asked about.
    """

    def __init__(
        self, graph: SegmentGraph, definitions: Mapping[Segment, Definition], top: Segment
    ) -> None:
        self._definitions = definitions
        lower = [segment for segment in definitions if top.strictly_dominates(segment)]
        joins = graph.frontiers.iterated(lower, below=top) if lower else []
        self._merges = {segment: Merge(segment) for segment in joins}
        # From each number in `_starts` on, the segment beside it is the nearest marked dominator.
        self._starts = [top.number]
        self._nearest = [top]
        around = [top]
        for segment in sorted({*lower, *joins}, key=lambda each: each.number):
            self._leave(around, until=segment.number)
            around.append(segment)
            self._starts.append(segment.number)
            self._nearest.append(segment)
        self._leave(around, until=top.dominated.stop)

    def _leave(self, around: list[Segment], until: int) -> None:
        while len(around) > 1 and around[-1].dominated.stop <= until:
            self._starts.append(around.pop().dominated.stop)
            self._nearest.append(around[-1])

    def at_end(self, segment: Segment) -> Definition | Merge:
        nearest = self._nearest[bisect.bisect(self._starts, segment.number) - 1]
        if nearest in self._definitions:
            return self._definitions[nearest]
        return self._merges[nearest]

    def at_start(self, segment: Segment) -> Definition | Merge:
        """For a segment below `top`."""
        assert segment.dominator is not None
        return self._merges.get(segment) or self.at_end(segment.dominator)
