"""What follows a dot."""

import enum
import functools
import operator
from types import ModuleType
from typing import Any

from irkit.core import IRError
from irkit.core.errors import suggestion
from irkit.kernel.dependencies import MISSING, is_library, stored_attribute
from irkit.kernel.frontend import arrays, prelude
from irkit.kernel.frontend.constants import adopt
from irkit.kernel.frontend.emission import call_prelude
from irkit.kernel.frontend.intrinsics.bits import count_ones
from irkit.kernel.frontend.numbers.arithmetic import binary, multiply
from irkit.kernel.frontend.values import (
    Array,
    Method,
    Range,
    Transient,
    describe,
    is_number,
    kind_of,
)
from irkit.kernel.language import Vector
from irkit.kernel.language.types import ScalarType


def attribute(owner: Any, name: str) -> Any:
    if isinstance(owner, Array):
        return _of_array(owner, name)
    if (members := _members(owner)) is not None:
        if name not in members:
            raise _missing(owner, name, members)
        return members[name]
    if is_library(owner if isinstance(owner, ModuleType | type) else type(owner)):
        # Nothing watches these for changes, so only a module's own names can be trusted.
        value = getattr(owner, name, MISSING) if isinstance(owner, ModuleType) else MISSING
    else:
        value = stored_attribute(owner, name)
    if value is MISSING:
        raise _missing(owner, name, dir(owner) if isinstance(owner, ModuleType) else ())
    return adopt(value)


def _of_array(array: Array, name: str) -> Any:
    if name in ("shape", "size"):
        shape = tuple(arrays.size_of(array, axis) for axis in range(array.rank))
        return shape if name == "shape" else functools.reduce(multiply, shape or (1,))
    members = {"ndim": array.rank, "dtype": array.kind.type}
    if name not in members:
        raise _missing(array, name, ["shape", "size", *members])
    return members[name]


def _members(owner: Any) -> dict[str, Any] | None:
    """The attributes of a value that the compiler knows the whole of."""
    match owner:
        case enum.Enum():
            return {"name": owner.name, "value": adopt(owner.value)}
        case tuple():
            return dict(zip(getattr(owner, "_fields", ()), owner, strict=False))
        case Vector():
            add = functools.partial(binary, operator.add)
            return {"sum": Method(lambda: functools.reduce(add, owner))}
        case Range():
            return {"start": owner.start, "stop": owner.stop, "step": owner.step}
        case ScalarType():
            return {"type": owner, "itemsize": max(owner.bits // 8, 1)}
        case Transient():
            return {}
    return _members_of_number(owner) if is_number(owner) else None


def _members_of_number(value: Any) -> dict[str, Any]:
    kind = kind_of(value)
    members: dict[str, Any] = {} if kind.weak else {"dtype": kind.type}
    if isinstance(value, int):
        members |= {"bit_count": Method(value.bit_count), "bit_length": Method(value.bit_length)}
    elif kind.type.is_integer:
        members["bit_count"] = Method(lambda: count_ones(call_prelude(prelude.magnitude, value)))
        members["bit_length"] = Method(lambda: call_prelude(prelude.bit_length, value))
    return members


def _missing(owner: Any, name: str, known: Any) -> IRError:
    message = f"{describe(owner)} has no attribute '{name}' that a kernel can read"
    return IRError(message + suggestion(name, known))
