"""Canonical patterns for the values that a structured op carries and yields."""

from collections.abc import Sequence

from irkit.core import (
    Op,
    RegionBranch,
    RegionEdge,
    Replacement,
    Value,
    canonical,
    constant_value,
    region_edges,
)
from irkit.core.analysis.taken_edges import first_edges
from irkit.core.interfaces.conditionals import Conditional
from irkit.core.interfaces.loops import CountedLoop
from irkit.passes.optimize.block_arguments import Copies, erase_values


@canonical
def simplify_carried_values(op: RegionBranch) -> Replacement:
    """Bypass results and arguments that equal another value, then drop those that are unused."""
    if _is_plainly_minimal(op):
        return None
    edges = [edge for edge in region_edges(op) if edge.inputs]
    if all(edge.field for edge in edges):
        _bypass_copies(op, edges)
        _drop_unused(edges)
    return None


def _is_plainly_minimal(op: Op) -> bool:
    """Every result and argument is used, and all that is yielded is computed on the spot."""
    for result in op.results:
        if not result.use_count:
            return False
    is_conditional = Conditional in op.interfaces
    counters = 1 if CountedLoop in op.interfaces else 0
    for region in op.regions:
        block = region.first
        if block is None:
            continue
        for argument in block.arguments[counters:]:
            if not argument.use_count:
                return False
        is_fresh = block.next is None and _are_distinct_and_local(block.terminator)
        # One arm of its own is enough to make a conditional's results differ from all else.
        if is_fresh == is_conditional:
            return is_fresh
    return not is_conditional


def _are_distinct_and_local(end: Op) -> bool:
    values = end.operands
    for value in values:
        if value.op is None or value.op.parent is not end.parent:
            return False
    return len(values) < 2 or len(set(values)) == len(values)


def _bypass_copies(op: Op, edges: Sequence[RegionEdge]) -> None:
    incoming: dict[Value, list[Value]] = {}
    for edge in _possible_edges(op, edges):
        for receiver, value in zip(edge.inputs, edge.operands, strict=True):
            incoming.setdefault(receiver, []).append(value)
    copies = Copies(incoming)
    twins: dict[tuple[object, ...], Value] = {}
    for receiver, values in incoming.items():
        equal = copies.resolve(receiver)
        if equal.op is op or (equal.block and equal.block.parent_op is op):
            key = (receiver.op or receiver.block, *map(copies.resolve, values))
            equal = twins.setdefault(key, receiver)
        if receiver.use_count:
            receiver.replace_uses(equal)


def _possible_edges(op: Op, edges: Sequence[RegionEdge]) -> list[RegionEdge]:
    """A loop that is sure to make a trip does not hand its initial values to its results."""
    entering = [edge for edge in edges if edge.source is op]
    if len(entering) > 1:
        taken = first_edges(op, entering, list(map(constant_value, op.operands)))
        if all(edge.target for edge in taken):
            entering = taken
    return [*entering, *(edge for edge in edges if edge.source is not op)]


def _drop_unused(edges: Sequence[RegionEdge]) -> None:
    unused = dict.fromkeys(each for edge in edges for each in edge.inputs if not each.use_count)
    if not unused:
        return
    receivers: dict[tuple[Op, str], list[Sequence[Value]]] = {}
    for edge in edges:
        receivers.setdefault((edge.source, edge.field or ""), []).append(edge.inputs)
    # The values that one operand feeds can only go together.
    groups = [group for lists in receivers.values() for group in zip(*lists, strict=True)]
    while needed := [
        value
        for group in groups
        for value in group
        if value in unused and not all(other in unused for other in group)
    ]:
        for value in needed:
            unused.pop(value, None)
    for (source, field), (inputs, *_) in receivers.items():
        passed = zip(getattr(source, field), inputs, strict=True)
        kept = [value for value, receiver in passed if receiver not in unused]
        if len(kept) < len(inputs):
            setattr(source, field, kept)
    erase_values(unused)
