"""Sends launches on host arrays to a GPU, so that any test of kernels can run there.

As a plugin it does that for a whole run, on a real GPU or in the interpreter:

    PYTHONPATH=tests/gpu pytest -p rerouting --gpu=real tests/kernel/language
"""

import functools
from types import MethodType

import fake_driver
import pytest

import irkit.kernel as ik
from irkit.kernel import cuda
from irkit.kernel.arrays import Array, item_size
from irkit.kernel.cpu.launcher import CPULauncher
from irkit.kernel.cuda import driver
from irkit.kernel.cuda.devices import Device
from irkit.kernel.cuda.streams import LEGACY_STREAM


def has_gpu():
    try:
        Device.numbered(0)
    except (RuntimeError, OSError):
        return False
    return True


def byte_range(array):
    size = item_size(array.dtype)
    if 0 in array.shape:
        return array.address, array.address
    reaches = [
        (n - 1) * stride * size for n, stride in zip(array.shape, array.strides, strict=True)
    ]
    low, high = sum(min(each, 0) for each in reaches), sum(max(each, 0) for each in reaches)
    return array.address + low, array.address + high + size


def merged(ranges):
    """Arrays that overlap on the host must do so on the device."""
    blocks = []
    for start, end in sorted(ranges):
        if blocks and start <= blocks[-1][1]:
            blocks[-1][1] = max(blocks[-1][1], end)
        else:
            blocks.append([start, end])
    return blocks


def launch_on_copies(call, cube_count, grid_constants):
    arrays = [each for each in call.arguments if isinstance(each, Array)]
    device, copies = Device.numbered(0), []
    with device.current():
        for start, end in merged(map(byte_range, arrays)):
            memory = int(driver.call("cuMemAlloc", max(end - start, 1)))
            driver.call("cuMemcpyHtoDAsync", memory, start, end - start, LEGACY_STREAM)
            copies.append((start, end, memory))

    def moved(address):
        return next(base + address - low for low, high, base in copies if low <= address <= high)

    arguments = [
        each._replace(address=moved(each.address), device=0) if isinstance(each, Array) else each
        for each in call.arguments
    ]
    try:
        cuda.launch(call.specialization, cube_count, arguments, None, grid_constants=grid_constants)
    finally:
        with device.current():
            driver.call("cuStreamSynchronize", LEGACY_STREAM)
            for start, end in [byte_range(each) for each in arrays if not each.read_only]:
                driver.call("cuMemcpyDtoH", start, moved(start), end - start)
            for _, _, memory in copies:
                driver.call("cuMemFree", memory)


def reroute(patch, grid_constants=True):
    on_cpu = CPULauncher.launch

    def launch(launcher, call, cube_count):
        has_arrays = any(isinstance(each, Array) for each in call.arguments)
        on_gpu = functools.partial(launch_on_copies, grid_constants=grid_constants)
        (on_gpu if has_arrays else functools.partial(on_cpu, launcher))(call, cube_count)

    patch.setattr(CPULauncher, "launch", launch)
    patch.setattr(CPULauncher, "shortcut", lambda *arguments: arguments[-1])
    patch.setattr(ik.Kernel, "__getitem__", lambda kernel, grid: MethodType(kernel._launch, grid))


def pytest_addoption(parser):
    parser.addoption("--gpu", choices=["real", "sm_80", "sm_90"], default="real")
    parser.addoption("--no-grid-constants", action="store_true")


def pytest_configure(config):
    patch = pytest.MonkeyPatch()
    if config.option.gpu != "real":
        fake_driver.install(patch, int(config.option.gpu.removeprefix("sm_")))
    reroute(patch, not config.option.no_grid_constants)
