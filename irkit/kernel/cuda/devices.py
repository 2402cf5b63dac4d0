"""A GPU, and the launches on it that nobody has waited for yet."""

from __future__ import annotations

import contextlib
import threading
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from irkit.kernel.cuda import driver

if TYPE_CHECKING:
    from irkit.kernel.cuda.loaded import LoadedKernel

_devices: dict[int, Device] = {}


class Device:
    """It works in the primary context, which CuPy and PyTorch use too."""

    def __init__(self, number: int) -> None:
        driver.call("cuInit", 0)
        self._handle = driver.call("cuDeviceGet", number)
        self._context = driver.call("cuDevicePrimaryCtxRetain", self._handle)
        major = self._attribute("COMPUTE_CAPABILITY_MAJOR")
        self.capability = 10 * major + self._attribute("COMPUTE_CAPABILITY_MINOR")
        self.most_shared_bytes = self._attribute("MAX_SHARED_MEMORY_PER_BLOCK_OPTIN")
        # The kernels that have been launched since their fault records were read, in order.
        self.unread: dict[LoadedKernel, None] = {}
        # The modules and fault records of kernels that are gone. A finalizer cannot take the lock.
        self.discarded: list[tuple[Any, Any]] = []
        self._running: deque[tuple[Any, object]] = deque()
        # One launch at a time, so that each thread gets the fault of its own.
        self._lock = threading.RLock()

    @staticmethod
    def numbered(number: int) -> Device:
        return _devices.get(number) or _devices.setdefault(number, Device(number))

    def _attribute(self, name: str) -> int:
        attribute = getattr(driver.bindings().CUdevice_attribute, f"CU_DEVICE_ATTRIBUTE_{name}")
        return int(driver.call("cuDeviceGetAttribute", attribute, self._handle))

    @contextlib.contextmanager
    def current(self) -> Iterator[None]:
        """The other methods need this. The thread gets its own context back afterwards."""
        with self._lock:
            driver.call("cuCtxPushCurrent", self._context)
            try:
                yield
            finally:
                driver.call("cuCtxPopCurrent")

    def hold_until_done(self, stream: int, owners: object) -> None:
        """Keep `owners` alive until the work that is now on `stream` is over."""
        self._release_finished()
        flags = driver.bindings().CUevent_flags.CU_EVENT_DISABLE_TIMING
        event = driver.call("cuEventCreate", flags.value)
        driver.call("cuEventRecord", event, stream)
        self._running.append((event, owners))

    def wait(self, stream: int | None = None) -> None:
        """Wait for `stream` and all launches before, and raise the first fault not yet raised."""
        if stream is not None:
            driver.call("cuStreamSynchronize", stream)
        self._wait_for_running()
        while self.unread:
            kernel = next(iter(self.unread))
            del self.unread[kernel]
            kernel.raise_fault()

    def free_discarded(self) -> None:
        if self.discarded:
            self._wait_for_running()
        while self.discarded:
            module, record = self.discarded.pop()
            driver.call("cuModuleUnload", module)
            driver.call("cuMemFree", record)

    def _wait_for_running(self) -> None:
        for event, _ in self._running:
            driver.call("cuEventSynchronize", event)
        self._release_finished()

    def _release_finished(self) -> None:
        while self._running and driver.has_happened(self._running[0][0]):
            driver.call("cuEventDestroy", self._running.popleft()[0])


def synchronize() -> None:
    """Wait for the launches that were given a stream, and raise a fault if one had any."""
    for device in list(_devices.values()):
        with device.current():
            device.wait()
