"""Reading a DLPack tensor. NumPy's own reader knows neither devices, nor bf16 and fp8."""

import ctypes
import math
from typing import Any

from irkit.kernel.arrays import Array, UnsuitableError, item_size, unsupported_dtype
from irkit.kernel.language.types import SCALAR_TYPES

_CUDA_DEVICES = (2, 13)  # Device memory and managed memory.
_HOST_DEVICES = (1, 3)  # Plain memory and pinned memory.
_READ_ONLY, _IS_COPY = 1, 2
_SIZED_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_BYTE_KINDS = {6: "bool", 10: "float8_e4m3fn", 12: "float8_e5m2"}

_is_named = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_IsValid", ctypes.pythonapi)
)
_contents = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("rank", ctypes.c_int32),
        ("kind", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class _VersionedTensor(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("manager", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", _Tensor),
    )


def dlpack_array(value: Any, **options: Any) -> Array:
    """`options` go to `__dlpack__`. The capsule is not consumed, so it frees the tensor itself."""
    capsule = _export(value, options)
    flags = 0
    if _is_named(capsule, b"dltensor_versioned"):
        versioned = _VersionedTensor.from_address(_contents(capsule, b"dltensor_versioned"))
        tensor, flags = versioned.tensor, versioned.flags
    else:
        tensor = _Tensor.from_address(_contents(capsule, b"dltensor"))
    if tensor.device_type not in (*_HOST_DEVICES, *_CUDA_DEVICES):
        raise UnsuitableError(f"is on a device of DLPack's type {tensor.device_type}")
    dtype = _dtype_name(tensor)
    address = tensor.data + tensor.byte_offset
    if address % item_size(dtype):
        raise UnsuitableError("has elements that are not aligned in memory")
    shape = tuple(tensor.shape[: tensor.rank])
    if tensor.strides:
        strides = tuple(tensor.strides[: tensor.rank])
    else:
        strides = tuple(math.prod(shape[axis + 1 :]) for axis in range(tensor.rank))
    # What is written to a copy would be lost.
    read_only = bool(flags & (_READ_ONLY | _IS_COPY))
    device = tensor.device_id if tensor.device_type in _CUDA_DEVICES else None
    return Array(address, dtype, shape, strides, read_only, capsule, device)


def is_on_gpu(value: Any) -> bool:
    if not hasattr(value, "__dlpack_device__"):
        return hasattr(value, "__cuda_array_interface__")
    try:
        return value.__dlpack_device__()[0] in _CUDA_DEVICES
    except ValueError as error:
        raise _unshared(error) from None


def _unshared(reason: object) -> UnsuitableError:
    return UnsuitableError(f"cannot be shared through DLPack: {reason}")


def _export(value: Any, options: dict[str, Any]) -> Any:
    # PyTorch would hand over the memory, and say nothing of the sign.
    if hasattr(value, "is_neg") and value.is_neg():
        raise _unshared("it is negated only when read; pass its `resolve_neg()`")
    try:
        try:
            return value.__dlpack__(max_version=(1, 1), **options)
        except TypeError:  # It is older than DLPack 1.0.
            return value.__dlpack__(**options)
    except (BufferError, RuntimeError) as error:
        raise _unshared(error) from None


def _dtype_name(tensor: _Tensor) -> str:
    name = f"number {tensor.kind} of DLPack"
    if tensor.kind in _SIZED_KINDS:
        name = f"{_SIZED_KINDS[tensor.kind]}{tensor.bits}"
    elif tensor.bits == 8:
        name = _BYTE_KINDS.get(tensor.kind, name)
    if tensor.lanes != 1:
        name = f"{name} x {tensor.lanes}"
    if name not in SCALAR_TYPES:
        raise unsupported_dtype(name)
    return name
