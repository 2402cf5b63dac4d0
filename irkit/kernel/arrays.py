"""An array argument, whichever library it comes from."""

from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy

from irkit.kernel.language.types import SCALAR_TYPES

# `dtype.name` is computed in Python each time, and takes longer than a launch.
_dtype_names: dict[type, str] = {}


class UnsuitableError(Exception):
    """What is wrong with an argument. Whoever catches it knows the argument's name."""


class Array(NamedTuple):
    """`strides` count elements. The memory lives as long as `owner`."""

    address: int
    dtype: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    read_only: bool
    owner: Any
    # The number of the CUDA device that holds the memory, if one does.
    device: int | None = None

    @property
    def is_contiguous(self) -> bool:
        """Whether the innermost stride is 1, or does not matter."""
        return not self.shape or self.shape[-1] <= 1 or self.strides[-1] == 1

    def to_numpy(self) -> Any:
        """A view of an array in the host's memory."""
        if isinstance(self.owner, numpy.ndarray):
            return self.owner
        size = item_size(self.dtype)
        interface = {
            "version": 3,
            "data": (self.address, self.read_only),
            "typestr": f"=u{size}",
            "shape": self.shape,
            "strides": tuple(stride * size for stride in self.strides),
        }
        exporter = SimpleNamespace(__array_interface__=interface, owner=self.owner)
        return numpy.asarray(exporter).view(SCALAR_TYPES[self.dtype].dtype)


def item_size(dtype: str) -> int:
    return (SCALAR_TYPES[dtype].bits + 7) // 8


def supported_name(dtype: Any) -> str:
    if dtype.type not in _dtype_names:
        if dtype.name not in SCALAR_TYPES:
            raise unsupported_dtype(str(dtype))
        _dtype_names[dtype.type] = dtype.name
    return _dtype_names[dtype.type]


def unsupported_dtype(name: str) -> UnsuitableError:
    return UnsuitableError(f"has the dtype {name}; kernels take {', '.join(SCALAR_TYPES)}")


def numpy_array(array: Any) -> Array:
    dtype = supported_name(array.dtype)
    if not array.dtype.isnative:
        raise UnsuitableError(f"has the dtype {array.dtype}, in another machine's byte order")
    if not array.flags.aligned:
        raise UnsuitableError("has elements that are not aligned in memory")
    address, read_only = array.__array_interface__["data"]
    strides = tuple([stride // array.itemsize for stride in array.strides])
    return Array(address, dtype, array.shape, strides, read_only, array)
