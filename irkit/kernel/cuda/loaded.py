"""A kernel's PTX, loaded on one GPU."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import weakref
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from irkit.kernel import cache
from irkit.kernel.arguments import Argument
from irkit.kernel.cuda import driver
from irkit.kernel.cuda.devices import Device
from irkit.kernel.cuda.packing import Words, pack_parameters
from irkit.kernel.cuda.streams import LEGACY_STREAM
from irkit.kernel.errors import refusal
from irkit.kernel.faults import fault_of
from irkit.kernel.grid import Triple
from irkit.kernel.locking import compiler_lock
from irkit.kernel.programs import Specialization

if TYPE_CHECKING:
    from irkit.passes.targets.description import KernelDescription

# The site plus one, the index and the size.
_FaultRecord = ctypes.c_int64 * 3


class LoadedKernel:
    """All methods need the device to be current."""

    def __init__(self, entry: cache.Entry, device: Device) -> None:
        self.description: KernelDescription = entry.facts["description"]
        self._device = device
        self._block: list[int] = entry.facts["block"]
        self._shared_bytes: int = entry.facts["dynamic_shared_bytes"]
        if self._shared_bytes > device.most_shared_bytes:
            raise refusal(
                f"the kernel '{self.description['name']}' needs {self._shared_bytes} bytes of "
                f"shared memory, and this GPU has {device.most_shared_bytes} for a cube"
            )
        module = driver.call("cuModuleLoadData", entry.code + b"\0")
        self._record = driver.call("cuMemAlloc", ctypes.sizeof(_FaultRecord))
        # At exit the driver frees everything itself, and may be gone already.
        weakref.finalize(self, device.discarded.append, (module, self._record)).atexit = False
        self._clear_record()
        name = self.description["entry"].encode()
        self._function = driver.call("cuModuleGetFunction", module, name)
        if self._shared_bytes:
            attributes = driver.bindings().CUfunction_attribute
            limit = attributes.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
            driver.call("cuFuncSetAttribute", self._function, limit, self._shared_bytes)

    @staticmethod
    def of(specialization: Specialization, device: Device, grid_constants: bool) -> LoadedKernel:
        key = device, grid_constants
        if key not in specialization.loaded:
            with compiler_lock:
                options = device.capability, grid_constants
                compile = functools.partial(_compile, specialization, *options)
                entry = cache.compiled(specialization, f"cuda {options}", compile)
            device.free_discarded()
            specialization.loaded[key] = LoadedKernel(entry, device)
        loaded: LoadedKernel = specialization.loaded[key]
        return loaded

    def enqueue(self, cube_count: Triple, arguments: Sequence[Argument], stream: int) -> None:
        with contextlib.ExitStack() as afterwards:

            def upload(words: Words) -> int:
                memory = driver.call("cuMemAllocAsync", ctypes.sizeof(words), stream)
                afterwards.callback(driver.call, "cuMemFreeAsync", memory, stream)
                # The driver has read pageable memory by the time that this returns.
                source = ctypes.addressof(words)
                driver.call("cuMemcpyHtoDAsync", memory, source, ctypes.sizeof(words), stream)
                return int(memory)

            slots = self.description["slots"]
            parameters = pack_parameters(slots, arguments, int(self._record), upload)
            table = (ctypes.c_void_p * len(parameters))(*map(ctypes.addressof, parameters))
            shape: list[Any] = [*cube_count, *self._block, self._shared_bytes]
            driver.call(
                "cuLaunchKernel", self._function, *shape, stream, ctypes.addressof(table), 0
            )
        if self.description["fault_sites"]:
            self._device.unread[self] = None

    def raise_fault(self) -> None:
        """If a launch has recorded one. None may be running."""
        record = _FaultRecord()
        driver.call("cuMemcpyDtoH", ctypes.addressof(record), self._record, ctypes.sizeof(record))
        site, index, size = record
        if site:
            self._clear_record()
            raise fault_of(self.description["fault_sites"][site - 1], index, size)

    def _clear_record(self) -> None:
        driver.call("cuMemsetD8Async", self._record, 0, ctypes.sizeof(_FaultRecord), LEGACY_STREAM)
        # The next launch may be on a stream that does not wait for this one.
        driver.call("cuStreamSynchronize", LEGACY_STREAM)


def _compile(specialization: Specialization, capability: int, grid_constants: bool) -> cache.Entry:
    from irkit.kernel.cuda.compiling import compile_for_device

    return compile_for_device(specialization, capability, grid_constants)
