"""Python's built-in functions of sequences."""

import operator
from typing import Any

import attrs

from irkit.kernel.dependencies import MISSING
from irkit.kernel.frontend.intrinsics.registry import compiles
from irkit.kernel.frontend.kinds import INT
from irkit.kernel.frontend.numbers.arithmetic import add, subtract
from irkit.kernel.frontend.numbers.comparisons import extremum, holds
from irkit.kernel.frontend.numbers.conversions import as_index
from irkit.kernel.frontend.numbers.intervals import interval, may_equal
from irkit.kernel.frontend.numbers.logic import check, truth
from irkit.kernel.frontend.sequences import items_of, stream_of
from irkit.kernel.frontend.values import Number, Numeric, Range, Stream, known_integer, refuse


@compiles(range)
def _range(first: Any, stop: Any = MISSING, step: Any = 1, /) -> Range:
    given = (0, first, step) if stop is MISSING else (first, stop, step)
    numbers = Range(*map(_range_argument, given))
    if may_equal(numbers.step, 0):
        check(numbers.step, "range() arg 3 must not be zero")
    return numbers


def _range_argument(value: Any) -> Numeric:
    index = as_index(value, "an argument of range")
    if isinstance(index, Number) and interval(value)[1] > INT.type.maximum:
        check(holds(operator.ge, index, 0), "an argument of range() is beyond the range of i64")
    return index


@compiles(len)
def _len(value: Any, /) -> Numeric:
    if isinstance(value, Stream):
        refuse("len needs an array, a tuple, a vector or a range", value)
    return stream_of(value).count


compiles(tuple)(lambda items=(), /: items_of(items))


@compiles(reversed)
def _reversed(value: Any, /) -> Stream:
    stream = stream_of(value)
    last = subtract(stream.count, 1)
    return attrs.evolve(stream, item=lambda position: stream.item(subtract(last, position)))


@compiles(enumerate)
def _enumerate(iterable: Any, start: Any = 0) -> Stream:
    stream, first = stream_of(iterable), as_index(start, "the start of enumerate")
    return attrs.evolve(stream, item=lambda position: (add(first, position), stream.item(position)))


@compiles(zip)
def _zip(first: Any, /, *others: Any, strict: Any = False) -> Stream:
    streams = [stream_of(each) for each in (first, *others)]
    counts = [stream.count for stream in streams]
    if known_integer(truth(strict), "'strict'"):
        for other in counts[1:]:
            check(holds(operator.eq, counts[0], other), "zip() arguments differ in length")
    count = extremum(operator.lt, *counts)
    is_unrolled = any(stream.is_unrolled for stream in streams)
    if is_unrolled:
        known_integer(count, "the length of what is zipped with a tuple")
    return Stream(
        count, lambda position: tuple(each.item(position) for each in streams), is_unrolled
    )
