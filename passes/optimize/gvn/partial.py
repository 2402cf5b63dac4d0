"""Partial redundancy: a value that all edges into a join but one have is computed on that one.

The op is only moved up to a join from which it was sure to run, so no path runs more than it did.
"""

import bisect
import sys
from collections.abc import Callable, Hashable, Sequence
from typing import TypeAlias

from irkit.core import Builder, Op, Value
from irkit.core.analysis.aliasing import may_write_itself
from irkit.passes.optimize.gvn.expressions import is_constant
from irkit.passes.optimize.gvn.leaders import Leaders
from irkit.passes.optimize.ssa.junctions import Junctions
from irkit.passes.optimize.ssa.segments import Edge, Segment, SegmentGraph

# The key that an op has at the end of a predecessor, given the operands that it has there.
KeyOnEdge: TypeAlias = Callable[[Segment, Sequence[Value]], Hashable]


class PartialRedundancies:
    def __init__(self, graph: SegmentGraph, junctions: Junctions, leaders: Leaders) -> None:
        self._graph = graph
        self._junctions = junctions
        self._leaders = leaders
        self._followers = _sure_followers(graph)
        # For each segment, the joins from which it is sure to run. A list is shared and grows.
        self._joins_above: dict[Segment | None, list[Segment]] = {}
        self._joins: list[Segment] = []
        self._segment = graph.entry
        self._added: dict[Segment, list[Value]] = {}
        self._copied_constants: dict[Op, None] = {}

    def enter(self, segment: Segment) -> None:
        self._segment = segment
        follows = segment in self._followers
        self._joins = self._joins_above[segment.dominator] if follows else []
        self._joins_above[segment] = self._joins
        if self._is_join(segment):
            self._joins.append(segment)

    def _is_join(self, segment: Segment) -> bool:
        edges = segment.incoming
        if len(edges) < 2 or not all(0 <= edge.source.number < segment.number for edge in edges):
            return False
        if any(op and may_write_itself(op) for op in (segment.holder, *(e.sender for e in edges))):
            return False
        junction = self._junctions.at(segment)
        return junction.can_change and len(junction.targets) == 1

    @property
    def is_near_join(self) -> bool:
        return bool(self._joins)

    def is_above_join(self, op: Op) -> bool:
        """Whether the current segment is a join, and the operands of `op` are known above it."""
        join = self._segment
        return self._joins[-1:] == [join] and all(self._is_above(v, join) for v in op.operands)

    def _is_above(self, value: Value, join: Segment) -> bool:
        home = self._graph.defining(value)
        return home is None or home.strictly_dominates(join) or is_constant(value)

    def joins_for(self, op: Op, key: Hashable) -> list[Segment]:
        """Those that define an operand of `op`, and the first after the latest equal op."""
        homes = [self._graph.defining(value) for value in op.operands if not is_constant(value)]
        numbers = [home.number for home in homes if home is not None]
        found = []
        if numbers and (join := self._first_join_from(max(numbers))) and join in homes:
            found.append(join)
        latest = self._leaders.latest(key)
        if latest and (join := self._first_join_from(latest.number + 1)) and join not in found:
            found.append(join)
        return found

    def _first_join_from(self, number: int) -> Segment | None:
        position = bisect.bisect_left(self._joins, number, key=lambda join: join.number)
        return self._joins[position] if position < len(self._joins) else None

    def carry(self, op: Op, join: Segment, key_on: KeyOnEdge) -> Sequence[Value] | None:
        """New inputs of `join` that equal the results of `op`, if that saves running it."""
        if not op.is_used or not all(self._can_translate(each, join) for each in op.operands):
            return None
        known: dict[Edge, Sequence[Value]] = {}
        lacking: tuple[Edge, list[Value]] | None = None
        for edge in join.incoming:
            operands = [self._translate(operand, join, edge) for operand in op.operands]
            if values := self._leaders.find(key_on(edge.source, operands), edge.source):
                known[edge] = values
            elif lacking is None:
                lacking = edge, operands
            else:
                return None
        if lacking is not None:
            edge, operands = lacking
            anchor = self._junctions.make_room(edge, join)
            if anchor is None:
                return None
            known[edge] = self._copy(op, operands, anchor, join).results
        types = [result.type for result in op.results]
        inputs = self._junctions.add_inputs(self._junctions.at(join), types)[join]
        for edge, values in known.items():
            self._junctions.extend(edge, values)
        self._added.setdefault(join, []).extend(inputs)
        return inputs

    def _is_input(self, value: Value, join: Segment) -> bool:
        return self._graph.defining(value) is join and value.op in (None, join.holder)

    def _can_translate(self, value: Value, join: Segment) -> bool:
        if self._is_input(value, join):
            return self._junctions.arriving(value, join.incoming[0]) is not None
        return self._is_above(value, join)

    def _translate(self, value: Value, join: Segment, edge: Edge) -> Value:
        arriving = self._junctions.arriving(value, edge) if self._is_input(value, join) else None
        return arriving or value

    def _copy(self, op: Op, operands: list[Value], anchor: Op, join: Segment) -> Op:
        mapping = dict(zip(op.operands, operands, strict=True))
        builder = Builder.before(anchor)
        for operand in list(mapping):
            home = self._graph.defining(operand)
            if operand.op and is_constant(operand) and home and not home.strictly_dominates(join):
                mapping[operand] = builder.clone(operand.op).results[0]
                self._copied_constants[operand.op] = None
        return builder.clone(op, mapping)

    def finish(self) -> None:
        """Drop what was only needed on the way: an op that used it was moved up as well."""
        self._junctions.flush()
        for join, inputs in self._added.items():
            self._junctions.remove_unused(self._junctions.at(join), inputs)
        self._junctions.flush()
        for constant in self._copied_constants:
            if not constant.is_used:
                constant.erase()


def _sure_followers(graph: SegmentGraph) -> set[Segment]:
    """The segments that run once whenever their dominator does, unless a loop between is endless.

    They are those where nothing from the dominator on leads anywhere but on towards them.
    """
    own = {segment: _successor_span(segment) for segment in graph.order}
    whole = dict(own)
    for segment in reversed(graph.order):
        if segment.dominator:
            whole[segment.dominator] = _hull(whole[segment.dominator], whole[segment])
    followers = set()
    for segment in graph.order:
        if dominator := segment.dominator:
            low, high = own[dominator]
            is_header = any(edge.source.number >= segment.number for edge in segment.incoming)
            if dominator.number < low and high == segment.number and not is_header:
                followers.add(segment)
            own[dominator] = _hull(own[dominator], whole[segment])
    return followers


def _successor_span(segment: Segment) -> tuple[int, int]:
    numbers = [successor.number for successor in segment.successors] or [sys.maxsize]
    return min(numbers), max(numbers)


def _hull(first: tuple[int, int], second: tuple[int, int]) -> tuple[int, int]:
    return min(first[0], second[0]), max(first[1], second[1])
