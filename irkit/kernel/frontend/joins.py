"""What a variable is where paths meet.

A template is a value in which each part that differs between the paths is a `Slot`. `flatten`
gives the IR values that one path puts in the slots, and `instantiate` fills them on the far side.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

from irkit.core import Type, Value
from irkit.dialects import cube, ub
from irkit.kernel.fingerprints import fingerprint
from irkit.kernel.frontend.emission import constant, emission
from irkit.kernel.frontend.kinds import INT, Kind, promote
from irkit.kernel.frontend.numbers.conversions import converted
from irkit.kernel.frontend.values import (
    Array,
    Number,
    Range,
    describe,
    is_number,
    kind_of,
    known,
    number,
)
from irkit.kernel.language import Vector

Variables = dict[str, Any]

# A slot's variable, its place within that, and its type.
Key = tuple[str, tuple[int, ...], Type]


@attrs.frozen
class Slot:
    holds: Kind | cube.BufferType

    @property
    def type(self) -> Type:
        return self.holds.ir if isinstance(self.holds, Kind) else self.holds


@attrs.frozen
class Unusable:
    """A variable that is an error to read. `reason` follows its name in the message."""

    reason: str


UNBOUND = Unusable("may have no value here; assign it on every path before this")

# A value that nothing will read, which therefore joins with anything.
IRRELEVANT = Unusable(UNBOUND.reason)


def join(template: Any, value: Any) -> Any:
    if value is IRRELEVANT:
        return template
    if template is IRRELEVANT:
        return _loosened(value)
    if isinstance(template, Unusable) or is_same(template, value):
        return template
    if isinstance(value, Unusable):
        return value
    joined = _join_parts(template, value) if _parts(template) else _join_slots(template, value)
    if joined is None:
        return Unusable(f"is {_describe(template)} on one path and {_describe(value)} on another")
    return joined


def join_variables(templates: Variables, variables: Variables) -> Variables:
    return {name: join(each, variables.get(name, UNBOUND)) for name, each in templates.items()}


def is_same(first: Any, second: Any) -> bool:
    if first is second:
        return True
    if type(first) is not type(second):
        return False
    if isinstance(first, Number):
        return first.kind == second.kind and first.value is second.value
    if parts := _parts(first):
        return len(parts) == len(_parts(second)) and all(map(is_same, parts, _parts(second)))
    if isinstance(first, int | float | str | tuple):
        return fingerprint(first) == fingerprint(second)
    return isinstance(first, Slot) and first == second


def slot_keys(templates: Variables) -> list[Key]:
    return [key for key, _ in _slots(templates)]


def flatten(templates: Variables, variables: Variables) -> dict[Key, Value]:
    values = {}
    for key, slot in _slots(templates):
        name, place, _ = key
        if (value := variables[name]) is IRRELEVANT:
            continue
        for index in place:
            value = _parts(value)[index]
        holds = slot.holds
        values[key] = converted(value, holds) if isinstance(holds, Kind) else _view(value, holds)
    return values


def instantiate(templates: Variables, values: Mapping[Key, Value]) -> Variables:
    def filled(template: Any, name: str, place: tuple[int, ...]) -> Any:
        if isinstance(template, Slot):
            key = (name, place, template.type)
            value = values[key] if key in values else filler(template.type)
            return number(template.holds, value) if isinstance(template.holds, Kind) else value
        parts = [filled(part, name, (*place, n)) for n, part in enumerate(_parts(template))]
        return _rebuilt(template, parts) if parts else template

    return {name: filled(template, name, ()) for name, template in templates.items()}


def filler(type: Type) -> Value:
    """What a path puts in a slot that is not its own."""
    if isinstance(type, cube.BufferType):
        return emission().hoisted(type, lambda: ub.Poison(type))
    return constant(0, type)


def _slots(templates: Variables) -> Iterator[tuple[Key, Slot]]:
    def within(template: Any, name: str, place: tuple[int, ...]) -> Iterator[tuple[Key, Slot]]:
        if isinstance(template, Slot):
            yield (name, place, template.type), template
        for index, part in enumerate(_parts(template)):
            yield from within(part, name, (*place, index))

    for name, template in templates.items():
        yield from within(template, name, ())


def _parts(value: Any) -> tuple[Any, ...]:
    match value:
        case tuple() | Vector():
            return tuple(value)
        case Array():
            return value.buffer, value.present
        case Range():
            return value.start, value.stop, value.step
    return ()


def _rebuilt(model: Any, parts: Sequence[Any]) -> Any:
    if isinstance(model, tuple):
        return tuple.__new__(type(model), parts)
    return type(model)(*parts)


def _loosened(value: Any) -> Any:
    """The template of a value that may be defined where the far side cannot see it."""
    if parts := _parts(value):
        return _rebuilt(value, [_loosened(part) for part in parts])
    is_constant = is_number(value) and known(value) is not None
    return value if is_constant else _slot_for(value) or value


def _slot_for(value: Any) -> Slot | None:
    if isinstance(value, Slot):
        return value
    if isinstance(value, Value):
        return Slot(value.type)
    return Slot(kind_of(value)) if is_number(value) else None


def _join_parts(template: Any, value: Any) -> Any:
    if type(template) is not type(value) or len(_parts(template)) != len(_parts(value)):
        return None
    parts = list(map(join, _parts(template), _parts(value)))
    unusable = next((part for part in parts if isinstance(part, Unusable)), None)
    return unusable or _rebuilt(template, parts)


def _join_slots(template: Any, value: Any) -> Slot | None:
    first, second = _slot_for(template), _slot_for(value)
    match first and first.holds, second and second.holds:
        case Kind() as one, Kind() as other:
            return Slot(promote(one, other))
        case cube.BufferType() as one, cube.BufferType() as other:
            return _join_buffers(one, other)
    return None


def _join_buffers(one: cube.BufferType, other: cube.BufferType) -> Slot | None:
    if (one.element_type, one.rank, one.space) != (other.element_type, other.rank, other.space):
        return None
    shape = [a if a == b else None for a, b in zip(one.shape, other.shape, strict=True)]
    if one.contiguous != other.contiguous:
        shape[-1] = None
    contiguous = one.contiguous and other.contiguous
    return Slot(cube.BufferType(tuple(shape), one.element_type, contiguous, one.space))


def _view(buffer: Value, type: cube.BufferType) -> Value:
    """The whole buffer, as a type that says less about it."""
    for axis, size in enumerate(type.shape):
        is_strided = axis == type.rank - 1 and buffer.type.contiguous != type.contiguous
        if is_strided or buffer.type.shape[axis] != size:
            step = constant(1, INT.ir) if is_strided else None
            count = cube.Dim(buffer, axis).result
            buffer = cube.Slice.build(buffer, constant(0, INT.ir), count, step, axis).result
    return buffer


def _describe(template: Any) -> str:
    slot = _slot_for(template.buffer if isinstance(template, Array) else template)
    if slot is None:
        return describe(template)
    if isinstance(slot.holds, Kind):
        return "a number"
    return f"a {slot.holds.rank}-D {slot.holds.space.value} array of {slot.holds.element_type}"
