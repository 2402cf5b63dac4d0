"""Plane ops as shuffles and votes, in the order that the cube dialect fixes.

Every thread of the warp runs them, so the member mask depends on the cube's size alone. A thread
that is not active passes on the identity.
"""

from collections.abc import Callable
from typing import Any

from irkit.core import Value, ValueLike, as_value
from irkit.core.builtin import FloatType, IntegerType, i1, i32, i64
from irkit.dialects import arith, cube, llvm, nvvm
from irkit.passes.cpu.building import both, compare, constant, negated, unit_position

_WORD_BITS = 32
_INTEGER_OPS: dict[str, Callable[..., Any]] = {
    "add": arith.AddI,
    "mul": arith.MulI,
    "min": arith.MinSI,
    "max": arith.MaxSI,
    "umin": arith.MinUI,
    "umax": arith.MaxUI,
}
_FLOAT_OPS: dict[str, Callable[..., Any]] = {
    "add": arith.AddF,
    "mul": arith.MulF,
    "min": arith.MinimumF,
    "max": arith.MaximumF,
}


def _word(number: int) -> Value:
    return constant(i32.normalize(number), i32)


def _select(condition: ValueLike, chosen: ValueLike, otherwise: ValueLike) -> Value:
    return arith.Select(condition, chosen, otherwise).result


def _combine(kind: cube.Combiner, first: Value, second: Value) -> Value:
    ops = _FLOAT_OPS if isinstance(first.type, FloatType) else _INTEGER_OPS
    return as_value(ops[kind.name](first, second))


class Warp:
    """Builds ops for the running thread's warp. Without `active`, all of its threads are."""

    def __init__(self, kernel: cube.Kernel, active: Value | None = None) -> None:
        self._active = active
        rest = kernel.unit_count % cube.PLANE_DIM
        self._is_whole = rest == 0
        self.members = _word(-1)
        if rest:
            is_last = compare("uge", unit_position(), constant(kernel.unit_count - rest))
            self.members = _select(is_last, _word((1 << rest) - 1), self.members)

    def lower(self, op: cube.PlaneOp) -> Value:
        match op:
            case cube.PlaneReduce():
                return self._reduce(op.kind, op.value)
            case cube.PlaneScan():
                return self._scan(op.value, op.exclusive)
            case cube.PlaneVote(kind=cube.Vote.any):
                return self._vote(nvvm.VoteKind.any, op.condition)
            case cube.PlaneVote():
                return negated(self._vote(nvvm.VoteKind.any, negated(op.condition)))
            case cube.PlaneBallot():
                return self._vote(nvvm.VoteKind.ballot, op.condition)
            case cube.PlaneElect():
                present = self._present()
                lowest = arith.AndI(present, arith.SubI(_word(0), present))
                return compare("eq", lowest, arith.ShLI(_word(1), nvvm.LaneId()))
            case cube.PlaneShuffle():
                return self._shuffle(op.kind, op.value, op.number)
        raise op.error("has no lowering for a GPU")

    def _or_else(self, value: Value, number: Any) -> Value:
        if self._active is None:
            return value
        return _select(self._active, value, constant(number, value.type))

    def _vote(self, kind: nvvm.VoteKind, condition: Value) -> Value:
        type = i32 if kind is nvvm.VoteKind.ballot else i1
        return nvvm.Vote(self.members, self._or_else(condition, False), kind, type).result

    def _present(self) -> Value:
        if self._active is None:
            return self.members
        return self._vote(nvvm.VoteKind.ballot, constant(True, i1))

    def _reduce(self, kind: cube.Combiner, value: Value) -> Value:
        identity = kind.identity(value.type)
        value = self._or_else(value, identity)
        for distance in cube.REDUCTION_DISTANCES:
            other = self._exchange(nvvm.ShuffleKind.bfly, value, _word(distance))
            if not self._is_whole:
                exists = _has_lane(self.members, arith.XOrI(nvvm.LaneId(), _word(distance)))
                other = _select(exists, other, constant(identity, value.type))
            value = _combine(kind, value, other)
        # Threads that do not exist pass nothing on, and only lane 0 never needs them to.
        return value if self._is_whole else self._exchange(nvvm.ShuffleKind.idx, value, _word(0))

    def _scan(self, value: Value, exclusive: bool) -> Value:
        lane = nvvm.LaneId()
        value = self._or_else(value, 0)
        for distance in map(_word, cube.SCAN_DISTANCES):
            earlier = self._exchange(nvvm.ShuffleKind.up, value, distance)
            total = _combine(cube.Combiner.add, earlier, value)
            value = _select(compare("uge", lane, distance), total, value)
        if not exclusive:
            return value
        earlier = self._exchange(nvvm.ShuffleKind.up, value, _word(1))
        return _select(compare("eq", lane, _word(0)), constant(0, value.type), earlier)

    def _shuffle(self, kind: cube.Shuffle, value: Value, number: Value) -> Value:
        lane = arith.ExtUI(nvvm.LaneId(), i64).result
        source = number = self._or_else(number, 0)
        if kind is not cube.Shuffle.index:
            step: Any = {"xor": arith.XOrI, "up": arith.SubI, "down": arith.AddI}[kind.name]
            source = step(lane, number).result
        is_lane = compare("ult", source, constant(cube.PLANE_DIM))
        is_present = both(is_lane, _has_lane(self._present(), arith.TruncI(source, i32)))
        chosen = arith.TruncI(_select(is_present, source, lane), i32)
        return self._exchange(nvvm.ShuffleKind.idx, value, chosen.result)

    def _exchange(self, kind: nvvm.ShuffleKind, value: Value, offset: Value) -> Value:
        """A shuffle moves 32 bits, so a wider number goes word by word."""
        type = value.type
        bits = IntegerType(type.bit_width)
        wide = IntegerType(-(-bits.width // _WORD_BITS) * _WORD_BITS)
        is_float = isinstance(type, FloatType)
        packed = cube.Cast(arith.Bitcast(value, bits) if is_float else value, wide)
        # An inactive thread may hold poison.
        frozen = llvm.Freeze(packed)
        clamp = _word(0 if kind is nvvm.ShuffleKind.up else cube.PLANE_DIM - 1)
        joined = constant(0, wide)
        for start in range(0, wide.width, _WORD_BITS):
            shift = constant(start, wide)
            word = cube.Cast(arith.ShRUI(frozen, shift), i32)
            moved = nvvm.Shuffle(self.members, word, offset, clamp, kind).result
            widened = moved if wide is i32 else arith.ExtUI(moved, wide).result
            joined = arith.OrI(joined, arith.ShLI(widened, shift)).result
        if is_float:
            return arith.Bitcast(cube.Cast(joined, bits), type).result
        return cube.Cast(joined, type).result


def _has_lane(mask: Value, lane: ValueLike) -> Value:
    return arith.TruncI(arith.ShRUI(mask, lane), i1).result
