"""Python values as arguments and results, for the interpreter and for native code alike."""

from __future__ import annotations

import numbers
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from irkit.core.builtin import FloatType, IntegerType, IntegralType, VectorType, i1
from irkit.core.errors import IRError, plural
from irkit.core.interpret.memory import Allocation, Pointer
from irkit.core.interpret.values import POISON
from irkit.core.ir.attribute import Type, TypeInterface
from irkit.core.ir.interface import attach

_FLOAT_DTYPES = {
    "f16": "float16",
    "bf16": "bfloat16",
    "f32": "float32",
    "f64": "float64",
    "f8E4M3FN": "float8_e4m3fn",
    "f8E5M2": "float8_e5m2",
}


class ArgumentError(IRError, TypeError, ValueError):
    """A call from Python whose arguments do not suit the function."""


class HostType(TypeInterface):
    """A type whose values Python can pass and receive. Without it, they pass unchanged."""

    @abstractmethod
    def from_python(self, value: Any) -> Any:
        """The value as `evaluate` takes it. Raises `IRError` if it does not suit the type."""

    def to_python(self, value: Any) -> Any:
        """The inverse, for a value that is not poison."""
        return value

    def native_arguments(self, value: Any) -> Sequence[Any]:
        """For native code, a value for each type that this one is lowered to.

        A pointer is given as its address.
        """
        return (self.from_python(value),)

    def from_native(self, values: Sequence[Any], arguments: Sequence[Any]) -> Any:
        """The Python result, from a value for each type that this one is lowered to.

        `arguments` are those of the call, whose memory the result may be a view of.
        """
        return self.to_python(values[0])


def from_python(value: Any, type: Type) -> Any:
    host = HostType.of(type)
    return value if host is None or value is POISON else host.from_python(value)


def to_python(value: Any, type: Type) -> Any:
    host = HostType.of(type)
    return value if host is None or value is POISON else host.to_python(value)


def require_argument_count(name: str, types: Sequence[Type], arguments: Sequence[Any]) -> None:
    if len(arguments) != len(types):
        raise ArgumentError(f"@{name} takes {plural(len(types), 'argument')}, not {len(arguments)}")


def argument_error(name: str, number: int, error: IRError) -> ArgumentError:
    return ArgumentError(f"argument {number + 1} of @{name}: {error.diagnostics[0].message}")


def packed_results(results: Sequence[Any]) -> Any:
    """What a call returns: None, the one result, or a tuple."""
    if len(results) == 1:
        return results[0]
    return tuple(results) or None


def _integer_from_python(type: IntegralType, value: Any) -> int:
    is_numpy_bool = getattr(getattr(value, "dtype", None), "kind", "") == "b" and not value.ndim
    if not isinstance(value, numbers.Integral) and not is_numpy_bool:
        raise IRError(f"expected an integer for {type}, but got {value!r}")
    is_signed = isinstance(type, IntegerType) and type.is_signed
    if not type.minimum <= int(value) <= (type.maximum if is_signed else type.mask):
        raise IRError(f"{value} does not fit in {type}")
    return type.normalize(int(value))


def _float_from_python(type: FloatType, value: Any) -> float:
    if isinstance(value, numbers.Integral):
        return type.normalize(int(value))
    is_ml_scalar = getattr(getattr(value, "dtype", None), "name", "") in _FLOAT_DTYPES.values()
    if not isinstance(value, numbers.Real) and not (is_ml_scalar and not value.ndim):
        raise IRError(f"expected a float for {type}, but got {value!r}")
    return type.normalize(float(value))


def _vector_from_python(type: VectorType, value: Any) -> tuple[Any, ...]:
    if not hasattr(value, "__len__") or len(value) != type.element_count:
        raise IRError(f"expected {type.element_count} numbers for {type}, but got {value!r}")
    return tuple([from_python(lane, type.element_type) for lane in value])


attach(
    HostType,
    IntegralType,
    from_python=_integer_from_python,
    to_python=lambda type, value: bool(value) if type is i1 else value,
)
attach(HostType, FloatType, from_python=_float_from_python)
attach(
    HostType,
    VectorType,
    from_python=_vector_from_python,
    to_python=lambda type, lanes: tuple([to_python(lane, type.element_type) for lane in lanes]),
)


def dtype_names(element: Type) -> tuple[str, ...]:
    """The NumPy dtypes whose arrays can hold `element`; a signless integer takes either sign."""
    if isinstance(element, FloatType) and element.name in _FLOAT_DTYPES:
        return (_FLOAT_DTYPES[element.name],)
    if element is i1:
        return ("bool",)
    if not isinstance(element, IntegralType) or element.bit_width not in (8, 16, 32, 64):
        return ()
    signed, unsigned = f"int{element.bit_width}", f"uint{element.bit_width}"
    if element.is_unsigned:
        return (unsigned,)
    return (
        (signed,) if isinstance(element, IntegerType) and element.is_signed else (signed, unsigned)
    )


def check_array(array: Any, element: Type) -> None:
    """Require a NumPy array of `element`s that native code can address."""
    import numpy

    if not isinstance(array, numpy.ndarray):
        raise IRError(f"expected a NumPy array, but got {type(array).__name__}")
    names = dtype_names(element)
    if not names:
        raise IRError(f"no NumPy array holds {element}")
    if array.dtype.name not in names or not array.dtype.isnative:
        raise IRError(f"expected an array of {' or '.join(names)}, but got one of {array.dtype}")
    if not array.flags.aligned:
        raise IRError("the array's elements are not aligned in memory")


def array_pointer(array: Any) -> Pointer:
    """The interpreter's pointer to the first element of a checked array. Nothing is copied."""
    import ctypes

    from numpy.lib.array_utils import byte_bounds

    low, high = byte_bounds(array) if array.size else (array.ctypes.data,) * 2
    window = (ctypes.c_ubyte * (high - low)).from_address(low)
    window.owner = array  # type: ignore[attr-defined]
    data = memoryview(window).cast("B") if array.size else memoryview(bytearray())
    allocation = Allocation(data if array.flags.writeable else data.toreadonly(), "argument")
    return Pointer(allocation, array.ctypes.data - low)
