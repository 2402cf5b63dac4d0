"""Launching kernels on NVIDIA's GPUs, through the package `cuda-bindings`."""

from collections.abc import Sequence
from typing import Any

from irkit.kernel.arguments import Argument, require_writable
from irkit.kernel.arrays import Array, UnsuitableError
from irkit.kernel.cuda.devices import Device, synchronize
from irkit.kernel.cuda.loaded import LoadedKernel
from irkit.kernel.cuda.streams import stream_handle
from irkit.kernel.dlpack import dlpack_array
from irkit.kernel.errors import refusal
from irkit.kernel.grid import Triple
from irkit.kernel.programs import Specialization

__all__ = ["device_array", "launch", "synchronize"]

_LARGEST_GRID = (2**31 - 1, 65535, 65535)


def device_array(value: Any, stream: Any) -> Array:
    """The owner of `value` makes `stream` wait for the work that it has queued."""
    if not hasattr(value, "__dlpack__"):
        raise UnsuitableError("is on a GPU, but lacks DLPack; `cupy.asarray` wraps it with no copy")
    return dlpack_array(value, stream=stream_handle(stream))


def launch(
    specialization: Specialization,
    cube_count: Triple,
    arguments: Sequence[Argument],
    stream: Any,
    *,
    grid_constants: bool = True,
) -> None:
    """Run where the arrays are. Without a `stream`, wait for the end and raise any fault."""
    number = next(each.device for each in arguments if isinstance(each, Array))
    assert number is not None
    device, handle = Device.numbered(number), stream_handle(stream)
    with device.current():
        kernel = LoadedKernel.of(specialization, device, grid_constants)
        require_writable(specialization.name, kernel.description["parameters"], arguments)
        if 0 in cube_count:
            return
        if any(count > most for count, most in zip(cube_count, _LARGEST_GRID, strict=True)):
            raise refusal(f"the cube count {cube_count} is beyond a GPU's, {_LARGEST_GRID}")
        kernel.enqueue(cube_count, arguments, handle)
        if stream is None:
            device.wait(handle)
        else:
            device.hold_until_done(handle, arguments)
