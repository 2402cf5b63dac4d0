"""What stands for a value that is not known until the kernel runs.

A weak number that is known is a Python number. A typed one is a `Number` that holds a constant.
"""

import enum
from collections.abc import Callable
from types import ModuleType
from typing import Any, NoReturn

import attrs

from irkit.core import IRError, Value, constant_value
from irkit.dialects import cube
from irkit.kernel.frontend.kinds import BOOL, FLOAT, INT, STORED_KINDS, Kind
from irkit.kernel.language import Vector
from irkit.kernel.language.markers import Named


@attrs.frozen(eq=False)
class Number:
    """`whole` is the float that an integer was rounded as, which spares converting it back."""

    kind: Kind
    value: Value
    whole: "Number | None" = None


Numeric = Number | float


@attrs.frozen(eq=False)
class Array:
    """`present` is false for a row that is out of bounds, where such accesses are ignored."""

    buffer: Value[cube.BufferType]
    present: Numeric = True
    name: str = ""

    @property
    def rank(self) -> int:
        return self.buffer.type.rank

    @property
    def kind(self) -> Kind:
        return STORED_KINDS[self.buffer.type.element_type]


@attrs.frozen(eq=False)
class Range:
    start: Numeric
    stop: Numeric
    step: Numeric


class Transient:
    """A value that must be used where it is made, and cannot be given a name."""

    description = ""


@attrs.frozen(eq=False)
class Stream(Transient):
    """The items of an iterable, by position. A loop over it is unrolled if `is_unrolled`."""

    count: Numeric
    item: Callable[[Any], Any]
    is_unrolled: bool = False
    description = "an iterator"


@attrs.frozen(eq=False)
class Text(Transient):
    """An f-string, as strings and numbers."""

    parts: tuple[str | Number, ...]
    description = "text that is made at run time"


@attrs.frozen(eq=False)
class Method(Transient):
    call: Callable[..., Any]
    description = "a method"


def number(kind: Kind, value: Value) -> Numeric:
    result = Number(kind, value)
    literal: float | None = known(result) if kind.weak else None
    return result if literal is None else literal


def is_number(value: Any) -> bool:
    return isinstance(value, Number | int | float)


def kind_of(value: Any) -> Kind:
    if isinstance(value, Number):
        return value.kind
    if not is_number(value):
        raise IRError(f"expected a number, not {describe(value)}")
    return BOOL if isinstance(value, bool) else INT if isinstance(value, int) else FLOAT


def known(value: Numeric) -> Any:
    """The Python number, if it is known at compile time; else None."""
    if not isinstance(value, Number):
        return value
    found = constant_value(value.value)
    if found is None or value.kind.is_float:
        return found
    return value.kind.type.nearest(found)


def known_integer(value: Any, what: str) -> int:
    if not is_number(value) or kind_of(value).is_float or known(value) is None:
        refuse(f"{what} must be an integer that is known at compile time", value)
    return int(known(value))


def refuse(rule: str, value: Any) -> NoReturn:
    raise IRError(f"{rule}, not {describe(value)}")


def describe(value: Any) -> str:
    match value:
        case Number():
            return f"a {'run-time' if known(value) is None else 'constant'} {value.kind}"
        case Array():
            return f"a {value.rank}-D array of {value.kind}"
        case Vector():
            return f"a vector of {len(value)}"
        case tuple():
            return f"a tuple of {len(value)}"
        case Range():
            return "a range"
        case Transient():
            return value.description
        case None | Named() | enum.Enum():
            return str(value)
        case int() if value.bit_length() > 256:
            return f"an int of {value.bit_length()} bits"
        case int() | float() | str():
            return f"the {type(value).__name__} {value!r}"
    if isinstance(value, ModuleType) or (callable(value) and hasattr(value, "__name__")):
        return f"'{value.__name__}'"
    return f"an object of the class '{type(value).__name__}'"
