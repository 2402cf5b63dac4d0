"""One pass over the segments in dominator order, which replaces what is known already."""

from collections.abc import Hashable

from irkit.core import (
    ConstantLike,
    EffectKind,
    Op,
    Rewriter,
    Terminator,
    Type,
    is_speculatable,
    own_effects,
)
from irkit.core.interfaces.memory import DerivedPointer, Place, PlainLoad, PlainStore
from irkit.passes.optimize.gvn.expressions import Expressions, is_expression
from irkit.passes.optimize.gvn.leaders import Leaders
from irkit.passes.optimize.gvn.partial import KeyOnEdge, PartialRedundancies
from irkit.passes.optimize.gvn.versions import Version, Versions
from irkit.passes.optimize.ssa.junctions import Junctions
from irkit.passes.optimize.ssa.segments import SegmentGraph


class Sweep:
    def __init__(self, graph: SegmentGraph, junctions: Junctions) -> None:
        self._graph = graph
        self._expressions = Expressions()
        self._leaders = Leaders()
        self._versions = Versions(graph)
        self._partial = PartialRedundancies(graph, junctions, self._leaders)
        self._rewriter = Rewriter()
        self._segment = graph.entry
        self._version: Version = graph.entry
        # Whether entering the segment is sure to lead to the op at hand.
        self._is_certain = True

    def run(self) -> None:
        for segment in self._graph.order:
            self._segment, self._is_certain = segment, True
            self._version = self._versions.at_start(segment)
            self._partial.enter(segment)
            for op in segment.ops:
                if is_expression(op):
                    self._visit_expression(op)
                elif self._versions.is_write(op):
                    self._visit_write(op)
                elif op.results and not op.regions and Terminator not in op.interfaces:
                    self._visit_read(op)
        self._partial.finish()

    def _visit_expression(self, op: Op) -> None:
        if ConstantLike in op.interfaces:
            self._expressions.note_constant(op)
        key = self._expressions.key(op, op.operands)
        if self._reuse(op, key):
            return
        # A pointer that came through a block argument would no longer be seen as a view.
        if self._partial.is_near_join and op.operands and DerivedPointer not in op.interfaces:
            anywhere = is_speculatable(op)
            joins = self._partial.joins_for(op, key)
            for join in joins:
                may_move = anywhere or (join is self._segment and self._is_certain)
                if may_move and (values := self._partial.carry(op, join, self._keys_of(op))):
                    self._leaders.add(key, self._segment, values)
                    self._rewriter.replace(op, values)
                    return
        self._leaders.add(key, self._segment, op.results)

    def _keys_of(self, op: Op) -> KeyOnEdge:
        return lambda source, operands: self._expressions.key(op, operands)

    def _visit_write(self, op: Op) -> None:
        self._version = op
        store = PlainStore.of(op)
        if store and (place := self._versions.aliasing.place_of(op)):
            value = store.stored_value()
            self._leaders.add(self._content(place, value.type, op), self._segment, [value])
        elif op.regions or own_effects(op) is None:
            self._is_certain = False

    def _visit_read(self, op: Op) -> None:
        if PlainLoad in op.interfaces:
            if place := self._versions.aliasing.place_of(op):
                self._visit_load(op, place)
        elif all(effect.kind is EffectKind.READ for effect in own_effects(op) or ()):
            key = self._expressions.key(op, op.operands), self._version
            if not self._reuse(op, key):
                self._leaders.add(key, self._segment, op.results)

    def _visit_load(self, op: Op, place: Place) -> None:
        versions, type = self._versions, op.results[0].type
        seen = versions.seen_by(place, self._version)
        key = self._content(place, type, seen)
        if self._reuse(op, key):
            return
        values = None
        if self._is_certain and self._is_from_before(seen) and self._partial.is_above_join(op):
            values = self._partial.carry(
                op,
                self._segment,
                lambda source, _: self._content(
                    place, type, versions.seen_by(place, versions.at_end(source))
                ),
            )
        self._leaders.add(key, self._segment, values or op.results)
        if values:
            self._rewriter.replace(op, values)

    def _is_from_before(self, version: Version) -> bool:
        home = self._graph.segment_of[version] if isinstance(version, Op) else version
        return home is not self._segment

    def _content(self, place: Place, type: Type, version: Version) -> Hashable:
        indices = self._expressions.numbers(place.indices)
        return self._versions.address(place), indices, type, version

    def _reuse(self, op: Op, key: Hashable) -> bool:
        known = self._leaders.find(key, self._segment)
        if known is not None:
            self._rewriter.replace(op, known)
        return known is not None
