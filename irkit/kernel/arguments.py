"""What a kernel can be given: arrays and numbers."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy

from irkit.kernel.arrays import Array, UnsuitableError, numpy_array, supported_name
from irkit.kernel.errors import refusal
from irkit.kernel.signature import WEAK_DTYPES, ArrayParameter, ScalarParameter

if TYPE_CHECKING:
    from irkit.passes.targets.description import Parameter, Slot

# An `Array`, a NumPy scalar, or a bool, int or float.
Argument = Any


def argument_error(kernel: str, parameter: str, problem: object) -> Exception:
    return refusal(f"argument '{parameter}' of the kernel '{kernel}' {problem}")


def read_argument(value: Any, stream: Any = None) -> Argument:
    """Nothing is copied. `stream` is the one on which an array of a device must be ready."""
    if isinstance(value, numpy.ndarray):
        if type(value) is not numpy.ndarray and isinstance(value, numpy.ma.MaskedArray):
            raise UnsuitableError("is a masked array, and its mask would be ignored")
        return numpy_array(numpy.asarray(value))
    if isinstance(value, numpy.generic):
        supported_name(value.dtype)
        return value
    if isinstance(value, bool):
        return value
    if isinstance(value, float):
        return float(value)
    if isinstance(value, int):
        if not -(1 << 63) <= value < 1 << 63:
            raise UnsuitableError("does not fit in a signed 64-bit integer")
        return int(value)
    return _foreign_array(value, stream)


def _foreign_array(value: Any, stream: Any) -> Array:
    from irkit.kernel.dlpack import dlpack_array, is_on_gpu

    if is_on_gpu(value):
        from irkit.kernel.cuda import device_array

        return device_array(value, stream)
    # A buffer comes first, since it always says whether it is read-only.
    try:
        return numpy_array(numpy.asarray(memoryview(value)))
    except (TypeError, ValueError, BufferError):
        if hasattr(value, "__dlpack__"):
            return dlpack_array(value)
    raise UnsuitableError(
        f"is a {type(value).__name__}; a kernel takes arrays and numbers, "
        "and other values for a parameter annotated `ik.Const`"
    )


def parameter_for(argument: Argument) -> ArrayParameter | ScalarParameter:
    if isinstance(argument, Array):
        return ArrayParameter(argument.dtype, len(argument.shape), argument.is_contiguous)
    if isinstance(argument, numpy.generic):
        return ScalarParameter(supported_name(argument.dtype))
    return ScalarParameter(WEAK_DTYPES[type(argument).__name__], weak=True)


def require_writable(
    kernel: str, parameters: Sequence[Parameter], arguments: Sequence[Argument]
) -> None:
    for parameter, argument in zip(parameters, arguments, strict=True):
        if parameter["written"] and argument.read_only:
            problem = "is read-only, and the kernel writes to it"
            raise argument_error(kernel, parameter["name"], problem)


def slot_value(slot: Slot, cube_count: Sequence[int], arguments: Sequence[Argument]) -> int:
    """The number that a launch puts in `slot`; of a scalar, its bits."""
    if slot["kind"] == "cube_count":
        return cube_count[slot["axis"]]
    argument = arguments[slot["parameter"]]
    if slot["kind"] == "scalar":
        return int.from_bytes(numpy.asarray(argument).tobytes(), sys.byteorder)
    array: Array = argument
    if slot["kind"] == "address":
        return array.address
    return {"size": array.shape, "stride": array.strides}[slot["kind"]][slot["axis"]]
