"""Ops in which the live units of a plane exchange values. None of them orders memory.

A plane is 32 consecutive units of a cube, and a unit's lane is its place among them. A lane is
absent if its unit has stopped, or lies past the end of the cube. Every target combines values in
the order that is stated here, so floats come out with the same bits.
"""

import enum
import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from irkit.core import Convergent, Operand, Result, Type, TypeConstraint, infer, prop
from irkit.core.builtin import I1, I32, I64, FloatType, IntegerType
from irkit.core.evaluation import Evaluation, normalize
from irkit.dialects.cube.dialect import FP8_TYPES, cube, extremum, is_scalar
from irkit.dialects.cube.running import Meeting

PLANE_DIM = 32
REDUCTION_DISTANCES = (16, 8, 4, 2, 1)
SCAN_DISTANCES = (1, 2, 4, 8, 16)

# The operands of each live lane.
Lanes = Mapping[int, Sequence[Any]]


def _is_computed(type: Type) -> bool:
    if isinstance(type, IntegerType):
        return type.is_signless and type.width > 1
    return is_scalar(type) and isinstance(type, FloatType) and type not in FP8_TYPES


Computed = Annotated[Any, TypeConstraint("a signless integer, f16, bf16, f32 or f64", _is_computed)]
Scalar = Annotated[Any, TypeConstraint("a number", is_scalar)]


class PlaneOp(Convergent):
    """Every live unit of the plane must reach it."""

    def evaluate(self, *operands: Any) -> Evaluation:
        return (yield Meeting(self, operands))

    def exchange(self, lanes: Lanes) -> dict[int, Any]:
        """The result in each live lane."""
        raise NotImplementedError


class Combiner(enum.Enum):
    """`min` and `max` are signed. On floats they give NaN for any NaN, and -0 is below +0."""

    add = "add"
    mul = "mul"
    min = "min"
    max = "max"
    umin = "umin"
    umax = "umax"

    def identity(self, type: Any) -> int | float:
        """What an absent lane counts as. For a sum of floats that is +0."""
        if isinstance(type, FloatType):
            return {"add": 0.0, "mul": 1.0, "min": math.inf, "max": -math.inf}[self.name]
        limits = {"min": type.maximum, "max": type.minimum, "umin": -1, "umax": 0}
        identity: int = {"add": 0, "mul": 1, **limits}[self.name]
        return identity

    def combine(self, first: Any, second: Any, type: Any) -> Any:
        if self is Combiner.add:
            return normalize(first + second, type)
        if self is Combiner.mul:
            return normalize(first * second, type)
        choose = min if self in (Combiner.min, Combiner.umin) else max
        if self in (Combiner.umin, Combiner.umax):
            return choose(first, second, key=type.unsigned)
        return extremum(choose, first, second)


def _filled(lanes: Lanes, absent: Any) -> list[Any]:
    return [lanes[lane][0] if lane in lanes else absent for lane in range(PLANE_DIM)]


class PlaneReduce(
    PlaneOp, dialect=cube, name="plane_reduce", syntax="{kind} {value} : {value.type}"
):
    """Gives every lane the combination of all.

    Absent lanes hold the identity. For d = 16, 8, 4, 2, 1, each lane i takes v[i] op v[i ^ d].
    """

    kind: Combiner
    value: Operand[Computed]
    result: Result = infer("value")

    def check(self) -> None:
        if isinstance(self.value.type, FloatType) and self.kind in (Combiner.umin, Combiner.umax):
            raise self.error(f"takes integers for '{self.kind.name}', not {self.value.type}")

    def exchange(self, lanes: Lanes) -> dict[int, Any]:
        type = self.value.type
        values = _filled(lanes, self.kind.identity(type))
        for distance in REDUCTION_DISTANCES:
            pairs = zip(values[:distance], values[distance:], strict=True)
            values = [self.kind.combine(low, high, type) for low, high in pairs]
        return dict.fromkeys(lanes, values[0])


class PlaneScan(
    PlaneOp,
    dialect=cube,
    name="plane_scan",
    syntax="{value}{? {exclusive:exclusive}} : {value.type}",
):
    """The sum of the lanes up to this one, or with `exclusive`, of those before it.

    Absent lanes hold 0. For d = 1, 2, 4, 8, 16, each lane i >= d takes v[i - d] + v[i]. The
    exclusive sum is what lane i - 1 then holds, be it absent or not, and 0 in lane 0.
    """

    value: Operand[Computed]
    result: Result = infer("value")
    exclusive: bool = prop(default=False)

    def exchange(self, lanes: Lanes) -> dict[int, Any]:
        type = self.value.type
        zero = Combiner.add.identity(type)
        values = _filled(lanes, zero)
        for distance in SCAN_DISTANCES:
            pairs = zip(values, values[distance:], strict=False)
            values[distance:] = [Combiner.add.combine(low, high, type) for low, high in pairs]
        sums = [zero, *values] if self.exclusive else values
        return {lane: sums[lane] for lane in lanes}


class Vote(enum.Enum):
    all = "all"
    any = "any"


class PlaneVote(PlaneOp, dialect=cube, name="plane_vote", syntax="{kind} {condition}"):
    """Whether a condition holds in all live lanes, or in any."""

    kind: Vote
    condition: Operand[I1]
    result: Result[I1] = infer()

    def exchange(self, lanes: Lanes) -> dict[int, Any]:
        count = all if self.kind is Vote.all else any
        return dict.fromkeys(lanes, count(condition for (condition,) in lanes.values()))


class PlaneBallot(PlaneOp, dialect=cube, name="plane_ballot", syntax="{condition}"):
    """One bit for each live lane in which a condition holds. Lane 0 has the lowest."""

    condition: Operand[I1]
    result: Result[I32] = infer()

    def exchange(self, lanes: Lanes) -> dict[int, Any]:
        bits = sum(1 << lane for lane, (condition,) in lanes.items() if condition)
        return dict.fromkeys(lanes, bits)


class PlaneElect(PlaneOp, dialect=cube, name="plane_elect", syntax=""):
    """True in the first live lane alone."""

    result: Result[I1] = infer()

    def exchange(self, lanes: Lanes) -> dict[int, Any]:
        first = min(lanes)
        return {lane: lane == first for lane in lanes}


class Shuffle(enum.Enum):
    """Lane i reads the lane n, i ^ n, i - n or i + n. A broadcast is `index`."""

    index = "index"
    xor = "xor"
    up = "up"
    down = "down"

    def source(self, lane: int, number: int) -> int:
        sources = {"index": number, "xor": lane ^ number, "up": lane - number}
        return sources.get(self.name, lane + number)


class PlaneShuffle(
    PlaneOp, dialect=cube, name="plane_shuffle", syntax="{kind} {value}, {number} : {value.type}"
):
    """The value of another lane; the unit's own if that lane is absent or outside 0 to 31."""

    kind: Shuffle
    value: Operand[Scalar]
    number: Operand[I64]
    result: Result = infer("value")

    def exchange(self, lanes: Lanes) -> dict[int, Any]:
        results = {}
        for lane, own in lanes.items():
            results[lane] = lanes.get(self.kind.source(lane, own[1]), own)[0]
        return results
