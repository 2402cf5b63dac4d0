"""Memrefs as NumPy arrays, in calls from Python."""

from typing import Any

from irkit.core import IRError, UndefinedBehavior, attach
from irkit.core.builtin import MemRefType
from irkit.core.evaluation import HostType, array_pointer, check_array, dtype_names
from irkit.dialects.memref.dialect import may_be_equal
from irkit.dialects.memref.geometry import Geometry
from irkit.dialects.memref.value import MemRefValue, fitted


def _geometry_of(array: Any, type: MemRefType) -> Geometry:
    check_array(array, type.element_type)
    if not may_be_equal(array.shape, type.shape):
        raise IRError(f"expected an array that fits {type}, but got the shape {array.shape}")
    strides = tuple([stride // array.itemsize for stride in array.strides])
    geometry = fitted(Geometry(type.strided_layout().offset or 0, array.shape, strides), type)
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


def _to_python(type: MemRefType, value: MemRefValue) -> Any:
    import numpy

    allocation, size = value.pointer.allocation, value.element_size
    if allocation is None or not allocation.is_live:
        raise UndefinedBehavior("use after free: the memory of the returned memref is gone")
    if 0 in value.sizes:
        return numpy.empty(value.sizes, _dtype(type))
    start = value.pointer.offset + value.offset * size
    strides = [stride * size for stride in value.strides]
    try:
        array = numpy.ndarray(value.sizes, _dtype(type), allocation.data, start, strides)
    except ValueError:
        raise allocation.problem("out of bounds: the returned memref exceeds its memory") from None
    return array.copy() if allocation.kind == "global" else array


attach(
    HostType,
    MemRefType,
    from_python=_from_python,
    to_python=_to_python,
    native_arguments=_native_arguments,
)
