"""A stand-in for `cuda.bindings.driver` whose GPU is the interpreter.

It assembles each module with ptxas, and runs the lowered IR that the PTX was made from. Work on a
stream is put off until somebody waits for it.
"""

# The methods have the driver's names.
# ruff: noqa: N802

import collections
import ctypes
import functools
import itertools
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

import irkit.dialects.math.libm  # noqa: F401
from irkit.core.evaluation import Allocation, Pointer, stored
from irkit.dialects.nvvm.grid import run_grid
from irkit.kernel.cuda import compiling, devices, driver
from irkit.testing.tools import require_tool

MOST_SHARED_BYTES = 99 * 1024

# By their PTX. They outlive a driver, as the disk cache does.
lowered_modules = {}


def nvidia_tool(name):
    """NVIDIA's packages on PyPI keep their programs off the PATH."""
    folders = os.pathsep.join(os.path.join(each, "nvidia", "cu13", "bin") for each in sys.path)
    return shutil.which(name, path=folders) or require_tool(name)


def assemble(ptx, architecture):
    """What ptxas says of the resources that `ptx` uses."""
    command = [nvidia_tool("ptxas"), "-v", "-arch", architecture, "-o", "/dev/null", "-"]
    finished = subprocess.run(command, input=ptx, capture_output=True, encoding="utf-8")
    assert finished.returncode == 0, finished.stderr + ptx
    return finished.stderr


def install(patch, capability=90):
    def remember(module, *options):
        code = compile_for_gpu(module, *options)
        lowered_modules[code] = module
        return code

    compile_for_gpu = compiling.compile_for_gpu
    device = FakeDevice(capability)
    patch.setattr(compiling, "compile_for_gpu", remember)
    patch.setattr(driver, "bindings", functools.cache(lambda: bindings_for(device)))
    patch.setattr(devices, "_devices", {})
    return device


def bindings_for(device):
    real = pytest.importorskip("cuda.bindings.driver")

    def with_status(name):
        def call(*arguments):
            # The first line of a binding's documentation is its signature.
            parameters = getattr(real, name).__doc__.splitlines()[0].partition("(")[2]
            assert len(arguments) == (0 if parameters == ")" else parameters.count(",") + 1)
            assert device.contexts or name.startswith(("cuInit", "cuDevice", "cuCtxPush"))
            result = getattr(device, name)(*arguments)
            if name == "cuEventQuery" and not result:
                return (real.CUresult.CUDA_ERROR_NOT_READY,)
            return real.CUresult.CUDA_SUCCESS, *(
                [] if result is None or result is True else [result]
            )

        return call

    functions = {name: with_status(name) for name in dir(device) if name.startswith("cu")}
    enums = {name: value for name, value in vars(real).items() if name.startswith("CU")}
    return SimpleNamespace(**functions, **enums)


class FakeDevice:
    def __init__(self, capability):
        self.capability = capability
        self.contexts = []
        self.memory = {}
        self.queues = collections.defaultdict(collections.deque)
        self.events = {}
        self.modules = []
        self._numbers = itertools.count(100)

    def pointer_at(self, address):
        for start, allocation in self.memory.items():
            if start <= address <= start + len(allocation.data):
                return Pointer(allocation, address - start)
        return Pointer(None, address)

    def cuInit(self, flags):
        assert flags == 0

    def cuDeviceGet(self, number):
        return f"device {number}"

    def cuDevicePrimaryCtxRetain(self, device):
        return f"context of {device}"

    def cuDeviceGetAttribute(self, attribute, device):
        answers = {
            "COMPUTE_CAPABILITY_MAJOR": self.capability // 10,
            "COMPUTE_CAPABILITY_MINOR": self.capability % 10,
            "MAX_SHARED_MEMORY_PER_BLOCK_OPTIN": MOST_SHARED_BYTES,
        }
        return answers[attribute.name.removeprefix("CU_DEVICE_ATTRIBUTE_")]

    def cuCtxPushCurrent(self, context):
        self.contexts.append(context)

    def cuCtxPopCurrent(self):
        return self.contexts.pop()

    def cuMemAlloc(self, size):
        data = bytearray(size + 1)
        address = ctypes.addressof(ctypes.c_char.from_buffer(data))
        self.memory[address] = Allocation(memoryview(data)[:size], "argument", written=False)
        return address

    def cuMemFree(self, address):
        self.memory.pop(address).is_live = False

    def cuMemAllocAsync(self, size, stream):
        return self.cuMemAlloc(size)

    def cuMemFreeAsync(self, address, stream):
        self.queues[stream].append(lambda: self.cuMemFree(address))

    def _write(self, address, data, stream):
        self.queues[stream].append(lambda: self.pointer_at(address).write(data, len(data)))

    def cuMemcpyHtoDAsync(self, target, source, size, stream):
        self._write(target, ctypes.string_at(source, size), stream)

    def cuMemsetD8Async(self, target, byte, size, stream):
        self._write(target, bytes([byte]) * size, stream)

    def cuMemcpyDtoH(self, target, source, size):
        ctypes.memmove(target, self.pointer_at(source).read(size), size)

    def cuStreamSynchronize(self, stream):
        while self.queues[stream]:
            self.queues[stream].popleft()()

    def cuEventCreate(self, flags):
        return next(self._numbers)

    def cuEventRecord(self, event, stream):
        self.events[event] = stream
        self.queues[stream].append(lambda: self.events.update({event: None}))

    def cuEventQuery(self, event):
        return self.events[event] is None

    def cuEventSynchronize(self, event):
        while (stream := self.events[event]) is not None:
            self.queues[stream].popleft()()

    def cuEventDestroy(self, event):
        del self.events[event]

    def cuModuleLoadData(self, image):
        assert image.endswith(b"\0")
        ptx = image[:-1].decode()
        assemble(ptx, f"sm_{self.capability}")
        self.modules.append(ptx)
        return ptx

    def cuModuleUnload(self, ptx):
        self.modules.remove(ptx)

    def cuModuleGetFunction(self, ptx, name):
        assert f".entry {name.decode()}(" in ptx
        return SimpleNamespace(op=lowered_modules[ptx].lookup(name.decode()), shared=48 * 1024)

    def cuFuncSetAttribute(self, function, attribute, value):
        assert attribute.name == "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES"
        function.shared = value

    def cuLaunchKernel(self, function, *rest):
        grid, block, (shared, stream, table, extra) = rest[:3], rest[3:6], rest[6:]
        assert shared <= function.shared and min(grid) > 0 and block[2] <= 64 and extra == 0
        assert block == function.op.attributes["nvvm.maxntid"].values
        places = (ctypes.c_void_p * len(function.op.arguments)).from_address(table)
        arguments = list(map(self._parameter, places, function.op.arg_attrs))
        launch = functools.partial(run_grid, function.op, grid, block, arguments)
        self.queues[stream].append(lambda: launch(self.pointer_at, shared))

    def _parameter(self, place, attributes):
        if type := attributes.entries.get("llvm.byval"):
            copy = ctypes.string_at(place, stored(type).byte_size())
            return Pointer(Allocation(memoryview(copy), "argument"))
        return self.pointer_at(ctypes.c_uint64.from_address(place).value)
