"""Memrefs as NumPy arrays, in calls from Python."""

from collections.abc import Sequence
from typing import Any

from irkit.core import IRError, UndefinedBehavior, attach
from irkit.core.builtin import MemRefType, StridedLayout, UnrankedMemRefType
from irkit.core.evaluation import HostType, array_pointer, check_array, dtype_names, stored
from irkit.dialects.memref.dialect import may_be_equal
from irkit.dialects.memref.geometry import Geometry
from irkit.dialects.memref.value import MemRefValue, fitted


def _geometry_of(array: Any, type: MemRefType) -> Geometry:
    check_array(array, type.element_type)
    if not may_be_equal(array.shape, type.shape):
        raise IRError(f"expected an array that fits {type}, but got the shape {array.shape}")
    strides = tuple([stride // array.itemsize for stride in array.strides])
    offset = type.strided_layout().offset if type.layout else 0
    geometry = fitted(Geometry(offset or 0, array.shape, strides), type)
    if geometry is None:
        wanted = f"the layout {type.layout}" if type.layout else "contiguous rows"
        raise IRError(
            f"expected an array with {wanted} for {type}, but its strides are {list(strides)}"
        )
    return geometry


def _from_python(type: MemRefType, array: Any) -> MemRefValue:
    geometry = _geometry_of(array, type)
    pointer = array_pointer(array).advanced(-geometry.offset * array.itemsize)
    return MemRefValue(pointer, geometry, array.itemsize)


def _native_arguments(type: MemRefType, array: Any) -> tuple[int, ...]:
    geometry = _geometry_of(array, type)
    # Nothing was allocated, so a `memref.dealloc` cannot free NumPy's memory.
    return (0, array.ctypes.data - geometry.offset * array.itemsize, *geometry.numbers)


def _dtype(type: MemRefType) -> Any:
    import numpy

    names = dtype_names(type.element_type)
    if not names:
        raise IRError(f"no NumPy array holds {type.element_type}")
    try:
        return numpy.dtype(names[0])
    except TypeError:
        raise IRError(f"NumPy holds {type.element_type} once ml_dtypes is imported") from None


def _array_in(buffer: Any, start: int, geometry: Geometry, type: MemRefType) -> Any:
    """The elements as an array that shares `buffer`, in which the memref's is `start` bytes in."""
    import numpy

    dtype = _dtype(type)
    if 0 in geometry.sizes:
        return numpy.empty(geometry.sizes, dtype)
    first = start + geometry.offset * dtype.itemsize
    strides = [stride * dtype.itemsize for stride in geometry.strides]
    try:
        return numpy.ndarray(geometry.sizes, dtype, buffer, first, strides)
    except ValueError:
        raise UndefinedBehavior("out of bounds: the returned memref exceeds its memory") from None


def _to_python(type: MemRefType, value: MemRefValue) -> Any:
    allocation = value.pointer.allocation
    if allocation is None or not allocation.is_live:
        raise UndefinedBehavior("use after free: the memory of the returned memref is gone")
    array = _array_in(allocation.data, value.pointer.offset, value.geometry, type)
    return array.copy() if allocation.kind == "global" else array


def _from_native(type: MemRefType, values: Sequence[int], arguments: Sequence[Any]) -> Any:
    from irkit.dialects.memref.native_memory import HeapBlock, argument_holding, window

    allocated, aligned, *numbers = values
    geometry = Geometry.from_numbers(numbers)
    size = stored(type.element_type).byte_size()
    low, high = (aligned + position * size for position in geometry.bounds())
    owner = HeapBlock.at(allocated) if allocated else argument_holding(low, arguments)
    array = _array_in(window(low, high, owner), aligned - low, geometry, type)
    # What is neither is a global, which may be constant and ends with the compiled code.
    return array.copy() if owner is None else array


def _with_rank(type: UnrankedMemRefType, rank: int) -> MemRefType:
    unknown = (None,) * rank
    return MemRefType(unknown, type.element_type, StridedLayout(unknown, None))


def _unranked_from_python(type: UnrankedMemRefType, array: Any) -> MemRefValue:
    check_array(array, type.element_type)
    return _from_python(_with_rank(type, array.ndim), array)


attach(
    HostType,
    UnrankedMemRefType,
    from_python=_unranked_from_python,
    to_python=lambda type, value: _to_python(_with_rank(type, len(value.sizes)), value),
)
attach(
    HostType,
    MemRefType,
    from_python=_from_python,
    to_python=_to_python,
    native_arguments=_native_arguments,
    from_native=_from_native,
)
