"""Pointers from outside: NumPy arrays in calls from Python, and samples for checking passes."""

from typing import Any

from irkit.core import IRError, attach
from irkit.core.builtin import scalar_type
from irkit.core.checking.sampling import SampledType, Sampler
from irkit.core.evaluation import Allocation, HostType, Pointer, array_pointer, check_array, stored
from irkit.dialects.cube.pointers import PointerType

# Above the small integers that are sampled most, so that those are in bounds.
_SAMPLED_LENGTH = 9


def _checked(type: PointerType, array: Any) -> Any:
    check_array(array, scalar_type(type.pointee))
    if not array.flags.c_contiguous:
        raise IRError(f"expected a contiguous array for {type}, but this one is strided")
    return array


def _sample(type: PointerType, sampler: Sampler) -> Pointer:
    layout = stored(type.pointee)
    start = Pointer(Allocation.fresh(_SAMPLED_LENGTH * layout.byte_size(), "argument"))
    for number in range(_SAMPLED_LENGTH):
        layout.store(start.advanced(number * layout.byte_size()), sampler.sample(type.pointee))
    return start


def _observe(type: PointerType, pointer: Pointer) -> Any:
    allocation, layout = pointer.allocation, stored(type.pointee)
    if allocation is None or not allocation.is_live:
        return pointer.offset
    starts = range(0, len(allocation.data) - layout.byte_size() + 1, layout.byte_size())
    values = [layout.load(Pointer(allocation, start)) for start in starts]
    sampled = SampledType.of(type.pointee)
    return pointer.offset, tuple(map(sampled.observe, values) if sampled else values)


attach(
    HostType,
    PointerType,
    from_python=lambda type, array: array_pointer(_checked(type, array)),
    to_python=lambda type, pointer: pointer.address,
    from_native=lambda type, values, arguments: values[0],
    native_arguments=lambda type, array: (_checked(type, array).ctypes.data,),
)
attach(SampledType, PointerType, sample=_sample, observe=_observe)
