"""Tuples, vectors, ranges and arrays as sequences: their lengths, items and order."""

import functools
import operator
from collections.abc import Sequence
from typing import Any

from irkit.core import IRError
from irkit.kernel.frontend import arrays, prelude
from irkit.kernel.frontend.emission import call_prelude
from irkit.kernel.frontend.kinds import promote
from irkit.kernel.frontend.numbers.arithmetic import add, multiply
from irkit.kernel.frontend.numbers.comparisons import holds
from irkit.kernel.frontend.numbers.conversions import as_kind, select
from irkit.kernel.frontend.numbers.logic import check
from irkit.kernel.frontend.values import (
    Array,
    Number,
    Numeric,
    Range,
    Stream,
    describe,
    is_number,
    kind_of,
    known_integer,
    refuse,
)
from irkit.kernel.language import Vector

_MOST_UNROLLED = 4096


def stream_of(value: Any) -> Stream:
    match value:
        case Stream():
            return value
        case tuple() | Vector():
            return Stream(len(value), value.__getitem__, is_unrolled=True)
        case Array():
            return Stream(arrays.size_of(value), lambda position: arrays.read(value, position))
        case Range():
            start, step = value.start, value.step
            return Stream(_trip_count(value), lambda position: add(start, multiply(position, step)))
    refuse("expected a range, a tuple, a vector or an array", value)


def _trip_count(numbers: Range) -> Numeric:
    parts = numbers.start, numbers.stop, numbers.step
    if any(isinstance(part, Number) for part in parts) or numbers.step == 0:
        count: Numeric = call_prelude(prelude.trip_count, *parts)
        return count
    start, stop, step = (known_integer(part, "a bound") for part in parts)
    return max(-((start - stop) // step), 0)


def items_of(value: Any) -> tuple[Any, ...]:
    """All the items, whose number must be known at compile time."""
    stream = stream_of(value)
    if isinstance(stream.count, Number):
        raise IRError(f"the length of {describe(value)} must be known at compile time here")
    if stream.count > _MOST_UNROLLED:
        raise IRError(f"{stream.count} items are too many to unroll; write a loop over a range")
    return tuple(map(stream.item, range(int(stream.count))))


def unpack(value: Any, count: int) -> tuple[Any, ...]:
    stream = stream_of(value)
    if not isinstance(stream.count, Number) and stream.count != count:
        raise IRError(f"expected {count} values to unpack, but there are {stream.count}")
    check(holds(operator.eq, stream.count, count), f"expected {count} values to unpack")
    return tuple(map(stream.item, range(count)))


def subscript(value: Any, key: Any, name: str) -> Any:
    if isinstance(value, Array):
        return arrays.read(value, key)
    if not isinstance(value, tuple | Vector):
        refuse("only an array, a tuple or a vector can be indexed", value)
    items = tuple(value)
    if isinstance(key, slice):
        return items[_known_slice(key)]
    index = arrays.as_array_index(key)
    if not isinstance(index, Number):
        if not -len(items) <= index < len(items):
            raise IRError(f"index {index} is out of bounds for {describe(value)}")
        return items[int(index)]
    if not items:
        raise IRError("an empty tuple cannot be indexed")
    return _picked(items, index, arrays.check_index(index, len(items), name))


def assign_item(target: Any, key: Any, value: Any) -> None:
    if not isinstance(target, Array):
        refuse("only an array's items can be assigned", target)
    place = arrays.locate(target, key)
    if isinstance(place, arrays.Element):
        place.store(value)
        return
    if place.rank != 1 or not isinstance(value, tuple | Vector) or len(value) < 2:
        raise IRError(
            f"cannot assign {describe(value)} to {describe(place)}; "
            "give an index for each axis, or assign a vector or tuple to a row"
        )
    fits = holds(operator.eq, arrays.size_of(place), len(value))
    check(fits, f"{len(value)} values do not match the length of what they are assigned to")
    for position, item in enumerate(value):
        assign_item(Array(place.buffer, place.present, target.name), position, item)


def _known_slice(key: slice) -> slice:
    bounds = [
        None if bound is None else known_integer(bound, "a bound of a tuple's slice")
        for bound in (key.start, key.stop, key.step)
    ]
    if bounds[2] == 0:
        raise IRError("slice step cannot be zero")
    return slice(*bounds)


def _picked(items: Sequence[Any], index: Number, present: Numeric) -> Any:
    """The item at a run-time index. Tuples are picked from part by part."""
    first = items[0]
    if all(map(is_number, items)):
        picked: Numeric = as_kind(first, functools.reduce(promote, map(kind_of, items)))
        for position, item in enumerate(items[1:], 1):
            picked = select(holds(operator.eq, index, position), item, picked)
        return picked if present is True else select(present, picked, False)
    are_alike = isinstance(first, tuple | Vector) and all(
        type(item) is type(first) and len(item) == len(first) for item in items
    )
    if not are_alike:
        raise IRError("a run-time index needs items that are all numbers, or tuples of one shape")
    parts = [_picked(column, index, present) for column in zip(*items, strict=True)]
    return Vector(*parts) if isinstance(first, Vector) else tuple.__new__(type(first), parts)
