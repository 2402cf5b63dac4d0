"""Canonical patterns: lanes are followed to their source, and constant masks are dropped."""

from typing import Any

from irkit.core import POISON, Replacement, Value, canonical, constant_value
from irkit.core.builtin import VectorType
from irkit.dialects.vector.arithmetic import Bitcast
from irkit.dialects.vector.construction import Broadcast, FromElements, ToElements
from irkit.dialects.vector.lanes import POISON_LANE, Extract, Insert, Shuffle
from irkit.dialects.vector.memory import Gather, Load, MaskedLoad, MaskedStore, Scatter, Store
from irkit.dialects.vector.reduction import Mask, Reduction

# A long chain of insertions would otherwise be walked once for each lane that is read.
_MOST_STEPS = 64


def _uniform(mask: Value) -> bool | None:
    """Whether the lanes of a constant mask are on, if they all agree."""
    lanes = set(constant_value(mask) or ())
    return bool(lanes.pop()) if len(lanes) == 1 and POISON not in lanes else None


def _constant_lane(position: Any, type: VectorType) -> int | None:
    lane = constant_value(position) if isinstance(position, Value) else None
    return lane if isinstance(lane, int) and 0 <= lane < type.element_count else None


@canonical
def same_type_is_identity(op: Broadcast | Bitcast | Extract) -> Replacement:
    return op.source if op.source.type is op.result.type else None


@canonical
def extract_at_constant(op: Extract) -> Replacement:
    lane = _constant_lane(op.position, op.source.type)
    return None if lane is None else Extract.build(op.source, lane)


@canonical
def insert_at_constant(op: Insert) -> Replacement:
    if op.position is None:
        return op.value
    lane = _constant_lane(op.position, op.dest.type)
    return None if lane is None else Insert.build(op.value, op.dest, lane)


@canonical
def extract_of_broadcast(op: Extract) -> Replacement:
    match op.source:
        case Value(Broadcast(scalar)) if scalar.type is op.result.type:
            return scalar
        case _:
            return None


@canonical
def follow_lane(op: Extract) -> Replacement:
    source, lane = op.source, op.position
    if not isinstance(lane, int) or lane == POISON_LANE:
        return None
    for _ in range(_MOST_STEPS):
        match source.op:
            case FromElements(elements):
                return elements[lane]
            case Insert(value, position=int(written)) if written == lane:
                return value
            case Insert(_, dest, position=int()):
                source = dest
            case Shuffle(first, second, mask) if mask[lane] != POISON_LANE:
                count = first.type.element_count
                lane = mask[lane]
                source, lane = (first, lane) if lane < count else (second, lane - count)
            case _:
                break
    return None if source is op.source else Extract.build(source, lane)


@canonical
def elements_of_elements(op: ToElements) -> Replacement:
    match op.source:
        case Value(FromElements(elements)):
            return elements
        case Value(Broadcast(scalar)) if scalar.type is op.source.type.element_type:
            return [scalar] * len(op.elements)
        case _:
            return None


@canonical
def rebuild_whole(op: FromElements) -> Replacement:
    first = op.elements[0]
    if isinstance(first.op, ToElements) and first.op.elements == op.elements:
        return first.op.source
    return Broadcast(first, op.result.type) if len(set(op.elements)) == 1 else None


@canonical
def shuffle_in_place(op: Shuffle) -> Replacement:
    for source, start in ((op.first, 0), (op.second, op.first.type.element_count)):
        if op.mask == tuple(range(start, start + source.type.element_count)):
            return source
    return None


@canonical
def load_no_lane(op: MaskedLoad | Gather) -> Replacement:
    return op.pass_thru if _uniform(op.mask) is False else None


@canonical
def store_no_lane(op: MaskedStore | Scatter) -> Replacement:
    return () if _uniform(op.mask) is False else None


@canonical
def access_every_lane(op: MaskedLoad | MaskedStore) -> Replacement:
    if not _uniform(op.mask) or not op.has_unit_stride:
        return None
    if isinstance(op, MaskedLoad):
        return Load(op.base, op.indices, op.result.type, alignment=op.alignment)
    return Store(op.value, op.base, op.indices, alignment=op.alignment)


@canonical
def reduce_every_lane(op: Mask) -> Replacement:
    if not _uniform(op.mask):
        return None
    inner = op.reduction
    return Reduction(inner.kind, inner.source, inner.accumulator, fastmath=inner.fastmath)
