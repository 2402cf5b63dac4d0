"""Plane ops. Each keeps its value's kind, but bools are counted as weak integers."""

import functools
from typing import Any

from irkit.core import IRError, Value
from irkit.dialects import cube
from irkit.kernel import language
from irkit.kernel.frontend.intrinsics.registry import compiles
from irkit.kernel.frontend.kinds import BOOL, INT, Kind
from irkit.kernel.frontend.numbers.conversions import as_index, as_kind, converted
from irkit.kernel.frontend.numbers.logic import truth
from irkit.kernel.frontend.operators import elementwise
from irkit.kernel.frontend.values import Number, kind_of

_UNSIGNED = {cube.Combiner.min: cube.Combiner.umin, cube.Combiner.max: cube.Combiner.umax}


def _computed(value: Any) -> Number:
    kind = kind_of(value)
    if kind.is_float and kind.type.bits == 8:
        raise IRError(f"a plane cannot combine {kind}; cast it to a wider float first")
    return as_kind(value, INT if kind.is_bool else kind)


def _reduce(combiner: cube.Combiner, value: Any) -> Any:
    def of_number(each: Any) -> Number:
        operand = _computed(each)
        is_unsigned = operand.kind.type.kind == "unsigned"
        chosen = _UNSIGNED.get(combiner, combiner) if is_unsigned else combiner
        return Number(operand.kind, cube.PlaneReduce(chosen, operand.value).result)

    return elementwise(of_number, value)


def _scan(exclusive: bool, value: Any) -> Any:
    def of_number(each: Any) -> Number:
        operand = _computed(each)
        return Number(operand.kind, cube.PlaneScan(operand.value, exclusive).result)

    return elementwise(of_number, value)


def _shuffle(shuffle: cube.Shuffle, value: Any, lane: Any) -> Any:
    source = converted(as_index(lane, "a lane"), INT)

    def of_number(each: Any) -> Number:
        kind = kind_of(each)
        return Number(kind, cube.PlaneShuffle(shuffle, converted(each, kind), source).result)

    return elementwise(of_number, value)


def _bit(condition: Any) -> Value:
    return converted(truth(condition), BOOL)


def _vote(vote: cube.Vote, condition: Any) -> Number:
    return Number(BOOL, cube.PlaneVote(vote, _bit(condition)).result)


@compiles(language.plane_ballot)
def _ballot(condition: Any) -> Number:
    return Number(Kind(language.u32), cube.PlaneBallot(_bit(condition)).result)


@compiles(language.plane_elect)
def _elect() -> Number:
    return Number(BOOL, cube.PlaneElect().result)


compiles(language.plane_sum)(functools.partial(_reduce, cube.Combiner.add))
compiles(language.plane_prod)(functools.partial(_reduce, cube.Combiner.mul))
compiles(language.plane_min)(functools.partial(_reduce, cube.Combiner.min))
compiles(language.plane_max)(functools.partial(_reduce, cube.Combiner.max))
compiles(language.plane_inclusive_sum)(functools.partial(_scan, False))
compiles(language.plane_exclusive_sum)(functools.partial(_scan, True))
compiles(language.plane_all)(functools.partial(_vote, cube.Vote.all))
compiles(language.plane_any)(functools.partial(_vote, cube.Vote.any))
compiles(language.plane_broadcast)(functools.partial(_shuffle, cube.Shuffle.index))
compiles(language.plane_shuffle)(functools.partial(_shuffle, cube.Shuffle.index))
compiles(language.plane_shuffle_xor)(lambda value, mask: _shuffle(cube.Shuffle.xor, value, mask))
compiles(language.plane_shuffle_up)(lambda value, delta: _shuffle(cube.Shuffle.up, value, delta))
compiles(language.plane_shuffle_down)(
    lambda value, delta: _shuffle(cube.Shuffle.down, value, delta)
)
