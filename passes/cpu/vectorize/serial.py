"""Ops that have no vector form, such as atomics and `cube.print`, run for one lane at a time."""

from typing import Any

from irkit.core import Convergent, Op, Value
from irkit.dialects import cube, scf, vector
from irkit.passes.cpu.building import conditional, counting_loop, insert_copy, zero_of
from irkit.passes.cpu.vectorize.atomics import is_in_scratch, without_lock
from irkit.passes.cpu.vectorize.group import Group
from irkit.passes.cpu.vectorize.masks import Mask


def one_by_one(op: Op, group: Group, mask: Mask) -> None:
    for inner in op.walk():
        if Convergent in inner.interfaces or isinstance(inner, cube.Stopping | cube.Builtin):
            raise op.error(f"holds '{inner.name}', which must be in 'scf' loops and conditionals")
    outcomes = [_run_part(op, group, part, on) for part, on in enumerate(mask)]
    for result, pieces in zip(op.results, zip(*outcomes, strict=True), strict=False):
        if not result.use_count:
            continue
        if group.is_scalar(result):
            pieces = tuple(vector.Extract.build(piece, 0).result for piece in pieces)
        group.define(result, pieces)


def _run_part(op: Op, group: Group, part: int, on: Value | None) -> tuple[Value, ...]:
    results = op.results if op.is_used else ()
    starts = [zero_of(group.vector_type(result.type)) for result in results]
    lanes = counting_loop(range(group.width), starts)
    lane = lanes.induction_variable
    with lanes.body.entry:
        if on is None:
            values = _run_lane(op, group, part, lane)[: len(results)]
        else:
            test, block = conditional(vector.Extract.build(on, lane), [r.type for r in results])
            with block:
                scf.Yield(_run_lane(op, group, part, lane)[: len(results)])
            values = test.results
        pairs = zip(values, lanes.carried, strict=True)
        scf.Yield([vector.Insert.build(value, others, lane) for value, others in pairs])
    return lanes.results


def _run_lane(op: Op, group: Group, part: int, lane: Value) -> tuple[Value, ...]:
    used = dict.fromkeys(value for inner in op.walk() for value in inner.operands)
    own: dict[Any, Any] = {
        value: _in_lane(value, group, part, lane) for value in used if not _is_inside(value, op)
    }
    operands = [own[operand] for operand in op.operands]
    if isinstance(op, cube.Atomic) and is_in_scratch(op.pointer):
        return without_lock(op, *operands)
    return insert_copy(op, operands, others=own).results


def _is_inside(value: Value, op: Op) -> bool:
    holder = value.op or (value.block.parent_op if value.block else None)
    return holder is not None and op.contains(holder)


def _in_lane(value: Value, group: Group, part: int, lane: Value) -> Value:
    if group.stride(value) == 0:
        return group.pieces(value)[part]
    if isinstance(value.op, cube.Offset) and group.stride(value.op.pointer) == 0:
        # An offset is cheaper to take from a vector than a whole address is to put in one.
        count = vector.Extract.build(group.vectors(value.op.count)[part], lane)
        return cube.Offset(group.pieces(value.op.pointer)[part], count).result
    return vector.Extract.build(group.vectors(value)[part], lane).result
