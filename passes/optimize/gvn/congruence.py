"""Block arguments and region results that always hold the same value, even around loops.

Values start out equal if they have one label, and are told apart by their operands (Alpern, Wegman
and Zadeck, "Detecting Equality of Variables in Programs", 1988), in O(n log n) as Hopcroft showed.
"""

from collections import Counter
from collections.abc import Hashable, Iterable

from irkit.core import Value
from irkit.passes.optimize.gvn.expressions import Expressions, Order, is_expression
from irkit.passes.optimize.ssa.junctions import Junctions
from irkit.passes.optimize.ssa.segments import Segment, SegmentGraph

# For each value, those that are computed from it, and as which of their operands.
_Users = dict[Value, list[tuple[Value, int]]]


def merge_congruent_inputs(graph: SegmentGraph, junctions: Junctions) -> None:
    candidates = _candidates(graph, junctions)
    labels, users = _describe(candidates, junctions)
    classes = _Partition(labels, users).refined()
    junctions.flush()
    first: dict[int, Value] = {}
    merged: dict[Segment, list[Value]] = {}
    for value, segment in candidates.items():
        leader = first.setdefault(classes[value], value)
        if leader is not value:
            value.replace_uses(leader)
            merged.setdefault(segment, []).append(value)
    for segment, values in merged.items():
        junctions.remove_unused(junctions.at(segment), values)
    junctions.flush()


def _candidates(graph: SegmentGraph, junctions: Junctions) -> dict[Value, Segment]:
    """The inputs that have another of their type beside them."""
    candidates = {}
    for segment in graph.order[1:]:
        holder, block = segment.holder, segment.block
        values = block.arguments if block else holder.results if holder else ()
        if len(values) > 1 and junctions.at(segment).can_change:
            inputs = junctions.inputs(segment)
            counts = Counter(value.type for value in inputs)
            candidates.update({value: segment for value in inputs if counts[value.type] > 1})
    return candidates


def _describe(
    candidates: dict[Value, Segment], junctions: Junctions
) -> tuple[dict[Value, Hashable], _Users]:
    """The label and the users of each value that the candidates are computed from."""
    expressions = Expressions()
    labels: dict[Value, Hashable] = {}
    users: _Users = {}
    pending = list(candidates)
    while pending:
        value = pending.pop()
        if value in labels:
            continue
        operands: Iterable[tuple[int, Value | None]] = ()
        if segment := candidates.get(value):
            labels[value] = segment, value.type
            edges = [edge for edge in segment.incoming if edge.source.is_reachable]
            operands = enumerate(junctions.arriving(value, edge) for edge in edges)
        elif value.op and is_expression(value.op):
            label, order = expressions.label(value.op)
            labels[value] = label, value.index, len(value.op.operands)
            ports = {Order.REVERSED: (1, 0), Order.ANY: (0, 0)}.get(order)
            operands = zip(ports or range(len(value.op.operands)), value.op.operands, strict=True)
        else:
            labels[value] = value
        for port, operand in operands:
            assert operand is not None
            users.setdefault(operand, []).append((value, port))
            pending.append(operand)
    return labels, users


class _Partition:
    def __init__(self, labels: dict[Value, Hashable], users: _Users) -> None:
        by_label: dict[Hashable, set[Value]] = {}
        for value, label in labels.items():
            by_label.setdefault(label, set()).add(value)
        self._users = users
        self._members = list(by_label.values())
        self._class_of = {
            value: number for number, members in enumerate(self._members) for value in members
        }
        self._pending = dict.fromkeys(range(len(self._members)))

    def refined(self) -> dict[Value, int]:
        """The number of each value's class, once all members have operands of the same classes."""
        while self._pending:
            splitter, _ = self._pending.popitem()
            ports: dict[Value, list[int]] = {}
            for member in self._members[splitter]:
                for user, port in self._users.get(member, ()):
                    ports.setdefault(user, []).append(port)
            pieces: dict[int, dict[Hashable, set[Value]]] = {}
            for user, used in ports.items():
                by_ports = pieces.setdefault(self._class_of[user], {})
                by_ports.setdefault(tuple(sorted(used)), set()).add(user)
            for number, by_ports in pieces.items():
                self._split(number, list(by_ports.values()))
        return self._class_of

    def _split(self, number: int, pieces: list[set[Value]]) -> None:
        if sum(map(len, pieces)) == len(self._members[number]):
            pieces.pop()
        parts = [number]
        for piece in pieces:
            self._members[number] -= piece
            self._class_of.update(dict.fromkeys(piece, len(self._members)))
            parts.append(len(self._members))
            self._members.append(piece)
        if number not in self._pending:
            parts.remove(max(parts, key=lambda part: len(self._members[part])))
        self._pending.update(dict.fromkeys(parts))
