"""Loads and stores for a group of units."""

from collections.abc import Sequence

from irkit.core import Value
from irkit.core.builtin import IntegerAttr, VectorType, i64
from irkit.core.evaluation import stored
from irkit.dialects import cube, scf, vector
from irkit.passes.cpu.building import conditional, constant, offset
from irkit.passes.cpu.dialect import Load, Prefetch, Store
from irkit.passes.cpu.layout import CACHE_LINE
from irkit.passes.cpu.streams import STREAM
from irkit.passes.cpu.vectorize.group import Group
from irkit.passes.cpu.vectorize.masks import Mask, any_lane, first_lane

# Up to this stride, loading all the elements in between and dropping them beats a gather.
_LONGEST_DENSE_STRIDE = 4


def _prefetch(op: cube.Load | cube.Store, group: Group) -> None:
    distance = op.attributes.get(STREAM)
    if not isinstance(distance, IntegerAttr) or group.stride(op.pointer) != 1:
        return
    size = stored(op.pointer.type.pointee).byte_size()
    for start in range(0, group.layout.units * size, CACHE_LINE):
        part, lane = divmod(start // size, group.width)
        ahead = constant(lane + distance.value // size)
        Prefetch(offset(group.pieces(op.pointer)[part], ahead))


def load(op: cube.Load, group: Group, mask: Mask) -> None:
    _prefetch(op, group)
    stride = group.stride(op.pointer)
    type = group.vector_type(op.result.type)
    is_dense = stride is not None and -1 <= stride <= _LONGEST_DENSE_STRIDE
    pieces = []
    for part, on in enumerate(mask):
        if stride == 1:
            pieces.append(Load(group.pieces(op.pointer)[part], type, on).result)
        elif stride == -1:
            start = offset(group.pieces(op.pointer)[part], constant(1 - group.width))
            pieces.append(_reversed(Load(start, type, on and _reversed(on)).result))
        elif stride and is_dense and on is None:
            pieces.append(_load_every(stride, group.pieces(op.pointer)[part], group))
        elif stride and on is None:
            pieces.append(_load_each(_lane_pointers(op.pointer, group, part), type))
        else:
            pieces.append(Load(group.vectors(op.pointer)[part], type, on).result)
    group.define(op.result, pieces)


def _reversed(lanes: Value) -> Value:
    return vector.Shuffle.build(lanes, lanes, range(lanes.type.element_count)[::-1]).result


def _load_every(stride: int, first: Value, group: Group) -> Value:
    """Two loads between the first and the last lane, so that neither passes the array's ends."""
    half = stride * group.width // 2
    type = VectorType((half,), first.type.pointee)
    skipped = stride - 1
    low, high = Load(first, type), Load(offset(first, constant(half - skipped)), type)
    places = [lane * stride for lane in range(group.width)]
    picked = [place if place < half else place + skipped for place in places]
    return vector.Shuffle.build(low, high, picked).result


def _lane_pointers(pointer: Value, group: Group, part: int) -> list[Value]:
    """With a known stride, an access for each lane is faster than a gather or a scatter."""
    first, stride = group.pieces(pointer)[part], group.uniformity[pointer].stride
    return [offset(first, constant(i64.normalize(lane * stride))) for lane in range(group.width)]


def _load_each(pointers: Sequence[Value], type: VectorType) -> Value:
    lanes = vector.Broadcast(cube.Load(pointers[0]), type).result
    for lane, pointer in enumerate(pointers[1:], 1):
        lanes = vector.Insert.build(cube.Load(pointer), lanes, lane).result
    return lanes


def store(op: cube.Store, group: Group, mask: Mask) -> None:
    if group.is_uniform(op.pointer) and group.is_uniform(op.value):
        cube.Store(group.pieces(op.pointer)[0], group.pieces(op.value)[0])
        return
    _prefetch(op, group)
    stride = group.stride(op.pointer)
    for part, on in enumerate(mask):
        if stride == 0:
            _store_one_lane(op, group, part, on)
            continue
        pointer, value = group.pieces(op.pointer)[part], group.vectors(op.value)[part]
        if stride == 1:
            Store(pointer, value, on)
        elif stride == -1:
            Store(
                offset(pointer, constant(1 - group.width)), _reversed(value), on and _reversed(on)
            )
        elif stride and on is None:
            for lane, each in enumerate(_lane_pointers(op.pointer, group, part)):
                cube.Store(each, vector.Extract.build(value, lane))
        else:
            Store(group.vectors(op.pointer)[part], value, on)


def _store_one_lane(op: cube.Store, group: Group, part: int, on: Value | None) -> None:
    """All lanes have one address, so without a race only one is on, or all store the same."""
    pointer = group.pieces(op.pointer)[part]
    is_uniform = group.stride(op.value) == 0
    value = (group.pieces if is_uniform else group.vectors)(op.value)[part]
    if on is None:
        cube.Store(pointer, value if is_uniform else vector.Extract.build(value, 0))
        return
    with conditional(any_lane([on]))[1]:
        cube.Store(pointer, value if is_uniform else vector.Extract.build(value, first_lane(on)))
        scf.Yield()
