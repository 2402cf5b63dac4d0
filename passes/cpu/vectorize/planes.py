"""Plane ops, on vectors of 32 lanes, in the order that the cube dialect states.

Every live unit of a plane reaches such an op, so the lanes that are off are the absent ones.
"""

from collections.abc import Sequence
from typing import Any

from irkit.core import Value, constant_value
from irkit.core.builtin import FloatType, VectorType, i1, i64, index
from irkit.dialects import arith, cube, scf, vector
from irkit.dialects.cube import PLANE_DIM, Combiner
from irkit.passes.cpu.building import both, compare, constant, counting_loop, negated, zero_of
from irkit.passes.cpu.vectorize.group import Group
from irkit.passes.cpu.vectorize.masks import Mask, any_lane, lane_bits

_LANES = range(PLANE_DIM)
_MASK_TYPE = VectorType((PLANE_DIM,), i1)
_INTEGER_COMBINERS: dict[Combiner, Any] = {
    Combiner.add: arith.AddI,
    Combiner.mul: arith.MulI,
    Combiner.min: arith.MinSI,
    Combiner.max: arith.MaxSI,
    Combiner.umin: arith.MinUI,
    Combiner.umax: arith.MaxUI,
}
_FLOAT_COMBINERS: dict[Combiner, Any] = {
    Combiner.add: arith.AddF,
    Combiner.mul: arith.MulF,
    Combiner.min: arith.MinimumF,
    Combiner.max: arith.MaximumF,
}


def exchange(op: cube.PlaneOp, group: Group, mask: Mask) -> None:
    per_plane = PLANE_DIM // group.width
    masks = [on or constant(True, group.vector_type(i1)) for on in mask]
    (result,) = op.results
    pieces: list[Value] = []
    for start in group.parts[::per_plane]:
        parts = slice(start, start + per_plane)
        present = _joined(masks[parts], per_plane)
        operands = [_joined(group.vectors(each)[parts], per_plane) for each in op.operands]
        outcome = _exchange(op, present, *operands)
        pieces += [_piece(outcome, at, result, group) for at in range(len(masks[parts]))]
    group.define(result, pieces)


def _joined(parts: Sequence[Value], count: int) -> Value:
    """`count` parts end to end, with zeros for those past the end of the cube."""
    joined = [*parts, *(zero_of(parts[0].type) for _ in range(count - len(parts)))]
    while len(joined) > 1:
        lanes = range(2 * joined[0].type.element_count)
        pairs = zip(joined[::2], joined[1::2], strict=True)
        joined = [vector.Shuffle.build(low, high, lanes).result for low, high in pairs]
    return joined[0]


def _piece(outcome: Value, at: int, result: Value, group: Group) -> Value:
    if not isinstance(outcome.type, VectorType):
        return outcome
    if group.is_scalar(result):
        return vector.Extract.build(outcome, at * group.width).result
    return _picked(outcome, range(at * group.width, (at + 1) * group.width))


def _picked(lanes: Value, places: Sequence[int]) -> Value:
    return vector.Shuffle.build(lanes, lanes, places).result


def _exchange(op: cube.PlaneOp, present: Value, *operands: Value) -> Value:
    """A vector, or the scalar that all lanes get."""
    match op:
        case cube.PlaneReduce():
            return _reduce(op.kind, _filled(operands[0], present, op.kind))
        case cube.PlaneScan():
            return _scan(_filled(operands[0], present, Combiner.add), op.exclusive)
        case cube.PlaneVote() if op.kind is cube.Vote.any:
            return any_lane([both(present, operands[0])])
        case cube.PlaneVote():
            return negated(any_lane([both(present, negated(operands[0]))]))
        case cube.PlaneBallot():
            return lane_bits(both(present, operands[0]))
        case cube.PlaneElect():
            bits = lane_bits(present)
            lowest = arith.AndI(bits, arith.SubI(zero_of(bits.type), bits))
            word = vector.Broadcast(lowest, VectorType((1,), bits.type))
            return vector.Bitcast(word, _MASK_TYPE).result
        case cube.PlaneShuffle():
            return _shuffle(op, present, *operands)
    raise op.error("is a plane op that the CPU target does not know")


def _filled(values: Value, present: Value, kind: Combiner) -> Value:
    identity = constant(kind.identity(values.type.element_type), values.type)
    return arith.Select(present, values, identity).result


def _combine(kind: Combiner, first: Value, second: Value) -> Value:
    is_float = isinstance(first.type.element_type, FloatType)
    combined: Value = (_FLOAT_COMBINERS if is_float else _INTEGER_COMBINERS)[kind](
        first, second
    ).result
    return combined


def _reduce(kind: Combiner, values: Value) -> Value:
    for distance in cube.REDUCTION_DISTANCES:
        low, high = range(distance), range(distance, 2 * distance)
        values = _combine(kind, _picked(values, low), _picked(values, high))
    return vector.Extract.build(values, 0).result


def _scan(values: Value, is_exclusive: bool) -> Value:
    for distance in cube.SCAN_DISTANCES:
        earlier = _picked(values, [max(lane - distance, 0) for lane in _LANES])
        sums = _combine(Combiner.add, earlier, values)
        places = [lane if lane < distance else PLANE_DIM + lane for lane in _LANES]
        values = vector.Shuffle.build(values, sums, places).result
    if not is_exclusive:
        return values
    return vector.Shuffle.build(values, zero_of(values.type), [PLANE_DIM, *_LANES[:-1]]).result


def _shuffle(op: cube.PlaneShuffle, present: Value, values: Value, numbers: Value) -> Value:
    number = constant_value(op.number)
    if isinstance(number, int):
        sources = [op.kind.source(lane, number) for lane in _LANES]
        places = [source if source in _LANES else lane for lane, source in enumerate(sources)]
        return arith.Select(_picked(present, places), _picked(values, places), values).result
    lanes = constant(tuple(_LANES), VectorType((PLANE_DIM,), i64))
    combine = {"xor": arith.XOrI, "up": arith.SubI, "down": arith.AddI}.get(op.kind.name)
    wanted = combine(lanes, numbers).result if combine else numbers
    is_inside = both(present, compare("ult", wanted, constant(PLANE_DIM, lanes.type)))
    places_vector = arith.Select(is_inside, wanted, lanes).result
    source_bits = arith.ShRUI(
        vector.Broadcast(arith.ExtUI(lane_bits(present), i64), lanes.type), places_vector
    )
    is_present = arith.TruncI(source_bits, _MASK_TYPE)
    return _permuted(values, arith.Select(is_present, places_vector, lanes).result)


def _permuted(values: Value, places: Value) -> Value:
    """LLVM has no shuffle by lane numbers that are only known at run time."""
    places = arith.IndexCast(places, places.type.with_element(index)).result
    loop = counting_loop(_LANES, [values])
    with loop.body.entry:
        lane = loop.induction_variable
        value = vector.Extract.build(values, vector.Extract.build(places, lane))
        scf.Yield([vector.Insert.build(value, loop.carried[0], lane)])
    return loop.results[0]
