"""Ops that have no vector form, such as atomics and `cube.print`, run for one lane at a time."""

from collections.abc import Callable, Sequence

from irkit.core import Convergent, Op, Value
from irkit.dialects import cube, meaning, scf, vector
from irkit.passes.cpu.building import conditional, counting_loop, insert_copy, zero_of
from irkit.passes.cpu.vectorize.atomics import in_one_exchange, is_in_scratch, without_lock
from irkit.passes.cpu.vectorize.group import Group
from irkit.passes.cpu.vectorize.masks import Mask, any_lane

_Update = cube.AtomicRMW | cube.AtomicFetchAdd
# Builds the op for the lane of that number, and gives its results.
_LaneBuilder = Callable[[Value], Sequence[Value]]
_MOST_ADDRESS_OPS = 4


def one_by_one(op: Op, group: Group, mask: Mask) -> None:
    for inner in op.walk():
        if Convergent in inner.interfaces or isinstance(inner, cube.Stopping | cube.Builtin):
            raise op.error(f"holds '{inner.name}', which must be in 'scf' loops and conditionals")
    outcomes = [_Part(op, group, part, on).run() for part, on in enumerate(mask)]
    for result, pieces in zip(op.results, zip(*outcomes, strict=True), strict=False):
        if group.is_scalar(result):
            pieces = tuple(vector.Extract.build(piece, 0).result for piece in pieces)
        group.define(result, pieces)


class _Part:
    """One op for the lanes of one part. Its results are vectors, or none if they are unused."""

    def __init__(self, op: Op, group: Group, part: int, on: Value | None) -> None:
        self._op = op
        self._group = group
        self._part = part
        self._on = on
        self._types = [result.type for result in op.results] if op.is_used else []
        self._is_private = isinstance(op, cube.Atomic) and is_in_scratch(op.pointer)

    def run(self) -> Sequence[Value]:
        op, group = self._op, self._group
        if self._is_private and self._on is None and not self._types:
            return self._run_unrolled()
        takes_locks = not self._is_private and group.width > 1
        if isinstance(op, _Update) and takes_locks and group.stride(op.pointer) == 0:
            return self._run_combined(op)
        return self._for_each_lane(self._run_lane)

    def _run_unrolled(self) -> Sequence[Value]:
        """With all operands taken before the first store, LLVM loads indices as scalars."""
        op = self._op
        assert isinstance(op, cube.Atomic)
        lanes = range(self._group.width)
        for operands in [[self._in_lane(each, lane) for each in op.operands] for lane in lanes]:
            without_lock(op, *operands)
        return ()

    def _run_combined(self, op: _Update) -> Sequence[Value]:
        """All lanes update one address, which takes one locked instruction for all of them."""

        def update_copy(copy: Value) -> Sequence[Value]:
            return self._for_each_lane(
                lambda lane: without_lock(op, copy, self._in_lane(op.value, lane))
            )

        pointer = self._group.pieces(op.pointer)[self._part]
        if self._on is None:
            return in_one_exchange(op, pointer, update_copy)
        types = [self._group.vector_type(type) for type in self._types]
        test, block = conditional(any_lane([self._on]), types)
        with block:
            scf.Yield(in_one_exchange(op, pointer, update_copy))
        return test.results

    def _for_each_lane(self, build: _LaneBuilder) -> Sequence[Value]:
        starts = [zero_of(self._group.vector_type(type)) for type in self._types]
        lanes = counting_loop(range(self._group.width), starts)
        lane = lanes.induction_variable
        with lanes.body.entry:
            if self._on is None:
                values = build(lane)[: len(starts)]
            else:
                test, block = conditional(vector.Extract.build(self._on, lane), self._types)
                with block:
                    scf.Yield(build(lane)[: len(starts)])
                values = test.results
            pairs = zip(values, lanes.carried, strict=True)
            scf.Yield([vector.Insert.build(value, others, lane) for value, others in pairs])
        return lanes.results

    def _run_lane(self, lane: Value) -> Sequence[Value]:
        op = self._op
        used = dict.fromkeys(value for inner in op.walk() for value in inner.operands)
        own = {value: self._in_lane(value, lane) for value in used if not _is_inside(value, op)}
        operands = [own[operand] for operand in op.operands]
        if isinstance(op, cube.Atomic) and self._is_private:
            return without_lock(op, *operands)
        return insert_copy(op, operands, others=own).results

    def _in_lane(self, value: Value, lane: Value | int, depth: int = _MOST_ADDRESS_OPS) -> Value:
        if self._group.stride(value) == 0:
            return self._group.pieces(value)[self._part]
        # A narrow index is cheaper to take from a vector than a whole address is to put in one.
        if depth and isinstance(value.op, cube.Offset | meaning.Cast):
            operands = [self._in_lane(each, lane, depth - 1) for each in value.op.operands]
            return insert_copy(value.op, operands).results[0]
        return vector.Extract.build(self._group.vectors(value)[self._part], lane).result


def _is_inside(value: Value, op: Op) -> bool:
    holder = value.op or (value.block.parent_op if value.block else None)
    return holder is not None and op.contains(holder)
