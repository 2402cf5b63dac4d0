"""Atomic accesses."""

import functools
from typing import Any

from irkit.core import IRError
from irkit.dialects import cube
from irkit.kernel import language
from irkit.kernel.frontend import arrays
from irkit.kernel.frontend.intrinsics.registry import compiles
from irkit.kernel.frontend.numbers.conversions import to_stored
from irkit.kernel.frontend.values import Array, Number, refuse

_BITWISE = (cube.Update.and_, cube.Update.or_, cube.Update.xor)


def _element(array: Any, index: Any) -> arrays.Element:
    if not isinstance(array, Array) or array.kind.is_bool:
        refuse("an atomic needs an array of integers or floats", array)
    place = arrays.locate(array, index)
    if not isinstance(place, arrays.Element):
        raise IRError(f"an atomic needs an index for each axis of '{array.name}'")
    return place


def _ordering(name: Any, *forbidden: str) -> cube.Ordering:
    allowed = [each for each in cube.Ordering.__members__ if each not in forbidden]
    if not isinstance(name, str) or name not in allowed:
        refuse(f"the ordering must be one of {', '.join(map(repr, allowed))}", name)
    return cube.Ordering[name]


def _update(
    update: cube.Update, array: Any, index: Any, value: Any, *, ordering: Any = "monotonic"
) -> Number:
    element = _element(array, index)
    kind = element.kind
    is_unfit = update in _BITWISE or (kind.type.bits == 8 and update is not cube.Update.exchange)
    if kind.is_float and is_unfit:
        raise IRError(f"ik.atomic_{update.value} is not defined for {kind}")
    order, operand = _ordering(ordering), to_stored(value, kind)
    return element.access(lambda pointer: cube.AtomicRMW(order, pointer, operand, update))


for _kind in cube.Update:
    compiles(getattr(language, f"atomic_{_kind.value}"))(functools.partial(_update, _kind))


@compiles(language.atomic_compare_exchange)
def _compare_exchange(
    array: Any, index: Any, expected: Any, value: Any, *, ordering: Any = "monotonic"
) -> Number:
    element, order = _element(array, index), _ordering(ordering)
    operands = to_stored(expected, element.kind), to_stored(value, element.kind)
    return element.access(lambda pointer: cube.AtomicCompareExchange(order, pointer, *operands))


@compiles(language.atomic_load)
def _load(array: Any, index: Any, *, ordering: Any = "monotonic") -> Number:
    order = _ordering(ordering, "release", "acq_rel")
    return _element(array, index).access(functools.partial(cube.AtomicLoad, order))


@compiles(language.atomic_store)
def _store(array: Any, index: Any, value: Any, *, ordering: Any = "monotonic") -> None:
    order = _ordering(ordering, "acquire", "acq_rel")
    _element(array, index).store(value, functools.partial(cube.AtomicStore, order))


@compiles(language.spin_loop)
def _spin_loop() -> None:
    cube.SpinLoopHint()
