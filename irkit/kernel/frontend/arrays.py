"""Elements, rows and slices of arrays, under the three ways of treating bounds."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import attrs

from irkit.core import IRError, Value
from irkit.dialects import arith, cube, scf
from irkit.dialects.meaning.flags import IntPredicate
from irkit.kernel.frontend import prelude
from irkit.kernel.frontend.emission import call_prelude, emission, emitting, folded
from irkit.kernel.frontend.kinds import BOOL, INT, Kind
from irkit.kernel.frontend.numbers.arithmetic import add, subtract
from irkit.kernel.frontend.numbers.comparisons import extremum, holds
from irkit.kernel.frontend.numbers.conversions import (
    as_index,
    cast,
    converted,
    from_stored,
    select,
    to_stored,
)
from irkit.kernel.frontend.numbers.intervals import interval, lies_within
from irkit.kernel.frontend.numbers.logic import both, check
from irkit.kernel.frontend.values import Array, Number, Numeric, is_number, kind_of, number, refuse


@attrs.frozen
class Element:
    """The place of one number. It is not touched unless `present`."""

    pointer: Value
    kind: Kind
    present: Numeric

    def access(self, build: Callable[[Value], Any]) -> Number:
        """The result of the op that `build` makes of the pointer, or 0 if there is no element."""
        if self.present is True:
            return from_stored(build(self.pointer).result, self.kind)
        guard = scf.If.build(converted(self.present, BOOL), [self.kind.ir])
        with emitting(guard.then_region.entry):
            scf.Yield([from_stored(build(self.pointer).result, self.kind).value])
        with emitting(guard.else_region.entry):
            scf.Yield([converted(0, self.kind)])
        return Number(self.kind, guard.outputs[0])

    def load(self) -> Number:
        return self.access(cube.Load)

    def store(self, value: Any, build: Callable[[Value, Value], Any] = cube.Store) -> None:
        if not is_number(value):
            refuse("an element of an array holds a number", value)
        stored = to_stored(value, self.kind)
        if self.present is True:
            build(self.pointer, stored)
            return
        with emitting(scf.If.build(converted(self.present, BOOL)).then_region.entry):
            build(self.pointer, stored)
            scf.Yield()


def size_of(array: Array, axis: int = 0) -> Numeric:
    if axis >= array.rank:
        raise IRError("a 0-D array has no length")
    if (size := array.buffer.type.shape[axis]) is not None:
        return size
    op = array.buffer.op
    if isinstance(op, cube.Slice) and op.axis == axis and isinstance(op.count.op, arith.Constant):
        return number(INT, op.count)
    return Number(INT, cube.Dim(array.buffer, axis).result)


def locate(array: Array, key: Any) -> Element | Array:
    """What `array[key]` names: an element, or a view."""
    keys = _one_for_each_axis(array, key if isinstance(key, tuple) else (key,))
    present = array.present
    indices = {}
    for axis, each in enumerate(keys):
        if not isinstance(each, slice):
            indices[axis] = index = as_array_index(each)
            present = both(present, check_index(index, size_of(array, axis), array.name, axis))
    if len(indices) == array.rank:
        address = cube.Address(array.buffer, [converted(index, INT) for index in indices.values()])
        return Element(address.result, array.kind, present)
    # From the last axis to the first, so that dropping one does not renumber the rest.
    for axis, each in reversed(list(enumerate(keys))):
        if axis in indices:
            array = Array(cube.Row.build(array.buffer, converted(indices[axis], INT), axis).result)
        else:
            array = _sliced(array, axis, each)
    return Array(array.buffer, present)


def read(array: Array, key: Any) -> Number | Array:
    place = locate(array, key)
    return place.load() if isinstance(place, Element) else place


def as_array_index(key: Any) -> Numeric:
    if is_number(key) and kind_of(key).is_bool:
        refuse("an index must be an integer", key)
    index = as_index(key, "an index")
    return index if isinstance(index, Number) else _saturated(index)


def check_index(index: Numeric, size: Numeric, name: str, axis: int = 0) -> Numeric:
    """Whether an access may go ahead, after any check that the bounds option asks for."""
    bounds = emission().bounds
    if bounds == "unchecked" or lies_within(index, 0, interval(size)[0] - 1):
        return True
    operands = converted(index, INT), converted(size, INT)
    if bounds == "ignore":
        return number(BOOL, folded(arith.CmpI(IntPredicate.ult, *operands)))
    cube.CheckIndex(*operands, name, axis)
    return True


def _one_for_each_axis(array: Array, keys: Sequence[Any]) -> list[Any]:
    given = [key for key in keys if key is not Ellipsis]
    if len(given) > array.rank:
        raise IRError(f"'{array.name}' is {array.rank}-D, but has {len(given)} indices here")
    if len(keys) - len(given) > 1:
        raise IRError("an index can have only one '...'")
    gap = next((place for place, key in enumerate(keys) if key is Ellipsis), len(given))
    return [*given[:gap], *[slice(None)] * (array.rank - len(given)), *given[gap:]]


def _saturated(value: Any) -> Numeric:
    """An integer as the nearest i64."""
    low, high = INT.limits
    if not isinstance(value, Number):
        return int(min(max(value, low), high))
    return cast(value if lies_within(value, low, high) else extremum(operator.lt, value, high), INT)


def _sliced(array: Array, axis: int, part: slice) -> Array:
    """Bounds are clamped, and negative ones count from the end, as in Python."""
    if part == slice(None):
        return array
    given = (part.start, part.stop, 1 if part.step is None else part.step)
    for bound in given:
        if bound is not None:
            as_index(bound, "a bound of a slice")
    start, stop, step = (None if bound is None else _saturated(bound) for bound in given)
    assert step is not None
    check(step, "slice step cannot be zero")
    size = size_of(array, axis)
    is_forward = holds(operator.ge, step, 0)
    lowest = select(is_forward, 0, -1)
    highest = add(size, lowest)
    clamped = functools.partial(_clamped, size=size, lowest=lowest)
    start = select(is_forward, lowest, highest) if start is None else clamped(start)
    stop = select(is_forward, highest, lowest) if stop is None else clamped(stop)
    is_dense = step == 1
    if is_dense:
        count = extremum(operator.gt, subtract(stop, start), 0)
    else:
        count = call_prelude(prelude.trip_count, start, stop, step)
    operands = converted(start, INT), converted(count, INT)
    stride = None if is_dense else converted(step, INT)
    return Array(cube.Slice.build(array.buffer, *operands, stride, axis).result)


def _clamped(bound: Numeric, size: Numeric, lowest: Numeric) -> Numeric:
    from_start = extremum(operator.lt, bound, add(size, lowest))
    if interval(bound)[0] >= 0:
        return from_start
    from_end = extremum(operator.gt, add(bound, size), lowest)
    return select(holds(operator.lt, bound, 0), from_end, from_start)
