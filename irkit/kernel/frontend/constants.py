"""Python objects on their way into a kernel: globals, closure values, defaults and `Const`s."""

import collections.abc
import functools
import operator
import sys
from typing import Any

from irkit.core import IRError
from irkit.dialects import cube
from irkit.kernel.frontend.emission import constant, emission
from irkit.kernel.frontend.kinds import BOOL, FLOAT, INT, Kind
from irkit.kernel.frontend.numbers.arithmetic import add, binary, multiply
from irkit.kernel.frontend.values import Number, Numeric, Range, refuse
from irkit.kernel.language import PLANE_DIM, Vector
from irkit.kernel.language.positions import Position
from irkit.kernel.language.types import SCALAR_TYPES, ScalarType

_MUTABLE = (collections.abc.MutableSequence, collections.abc.Mapping, collections.abc.MutableSet)
_ABSTRACT = ("generic", "number", "integer", "signedinteger", "unsignedinteger", "floating")


def adopt(value: Any) -> Any:
    """The value as the compiler holds it."""
    match value:
        case Position():
            return _position(value.name.lower())
        case tuple():
            return tuple.__new__(type(value), map(adopt, value))
        case Vector():
            return value.mapped(adopt)
        case range():
            return Range(value.start, value.stop, value.step)
    if isinstance(value, _MUTABLE):
        name = type(value).__name__
        raise IRError(f"a {name} can change unnoticed, so a kernel cannot use one; use a tuple")
    numpy = sys.modules.get("numpy")
    return _adopt_from_numpy(value, numpy) if numpy else value


def as_type(value: Any) -> Kind:
    """The typed kind that a type stands for. Python's own do as they do in NumPy."""
    if isinstance(value, ScalarType):
        return Kind(value)
    for python_type, kind in ((bool, BOOL), (int, INT), (float, FLOAT)):
        if value is python_type:
            return Kind(kind.type)
    refuse("expected a type such as ik.f32", value)


def _adopt_from_numpy(value: Any, numpy: Any) -> Any:
    if isinstance(value, numpy.ndarray):
        raise IRError("an array must be an argument of the kernel, and not a constant")
    if isinstance(value, numpy.generic):
        kind = Kind(_scalar_type(value.dtype))
        return Number(kind, constant(value.item(), kind.ir))
    is_class = isinstance(value, type) and issubclass(value, numpy.generic)
    if isinstance(value, numpy.dtype) or (is_class and value.__name__ not in _ABSTRACT):
        return _scalar_type(numpy.dtype(value))
    return value


def _scalar_type(dtype: Any) -> ScalarType[Any]:
    if dtype.name not in SCALAR_TYPES:
        raise IRError(f"kernels do not have the type {dtype.name}")
    return SCALAR_TYPES[dtype.name]


def _position(name: str) -> Numeric:
    quantity, axis = (name[:-2], name[-2:]) if name[-2] == "_" else (name, "")
    match quantity:
        case "absolute_pos":
            start = multiply(_position(f"cube_pos{axis}"), _position(f"cube_dim{axis}"))
            return add(start, _position(f"unit_pos{axis}"))
        case "plane_pos":
            return binary(operator.floordiv, _position("unit_pos"), PLANE_DIM)
        case "unit_pos_plane":
            return binary(operator.mod, _position("unit_pos"), PLANE_DIM)
        case "cube_dim" | "cube_count" if not axis:
            return functools.reduce(multiply, [_position(f"{name}_{each}") for each in "xyz"])
        case "cube_dim":
            return emission().kernel.cube_dim["xyz".index(axis[1])]
    which = cube.BuiltinName[name]
    return Number(INT, emission().hoisted(which, lambda: cube.Builtin(which)))
