"""The launcher's dealings with the driver, and with the owners of arrays."""

import gc
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import irkit
import irkit.kernel as ik
from irkit.kernel import cuda, dlpack
from irkit.kernel.cuda import driver


class DeviceArray:
    """An array of another library, in the memory of the fake GPU."""

    def __init__(self, gpu, values):
        values = np.asarray(values, np.int64)
        start = gpu.pointer_at(gpu.cuMemAlloc(values.nbytes))
        start.write(values.tobytes(), values.nbytes)
        self.values = np.frombuffer(start.allocation.data, np.int64).reshape(values.shape)
        self.streams = []

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, *, stream):
        self.streams.append(stream)
        capsule = self.values.__dlpack__()
        dlpack._Tensor.from_address(dlpack._contents(capsule, b"dltensor")).device_type = 2
        return capsule


def add_to_corner(matrix, amount):
    matrix[1, ik.ABSOLUTE_POS] += amount


@pytest.fixture
def add():
    return ik.kernel(add_to_corner)


@pytest.fixture
def matrix(fake_gpu):
    return DeviceArray(fake_gpu, [[1, 2], [3, 4]])


def test_a_launch_works_in_place_and_waits(fake_gpu, add, matrix):
    add[1, 2](matrix, 10)
    allocations = len(fake_gpu.memory)
    add[1, 2](matrix, -1)
    assert matrix.values.tolist() == [[1, 2], [12, 13]]
    assert matrix.streams == [1, 1]
    assert (len(fake_gpu.modules), len(fake_gpu.memory), fake_gpu.contexts) == (1, allocations, [])


@pytest.mark.parametrize(
    "stream",
    [
        77,
        SimpleNamespace(ptr=77),
        SimpleNamespace(cuda_stream=77),
        SimpleNamespace(__cuda_stream__=lambda: (0, 77)),
    ],
)
def test_a_launch_on_a_stream_returns_at_once(fake_gpu, add, matrix, stream):
    references = sys.getrefcount(matrix.values)
    add[1, 2](matrix, 10, stream=stream)
    assert sys.getrefcount(matrix.values) > references
    assert (matrix.values[1].tolist(), matrix.streams) == ([3, 4], [77])
    cuda.synchronize()
    assert sys.getrefcount(matrix.values) <= references + 1
    assert (matrix.values[1].tolist(), fake_gpu.events) == ([13, 14], {})


def test_a_fault_on_a_stream_surfaces_once_at_the_next_wait(add, matrix):
    add[2, 2](matrix, 1, stream=5)
    with pytest.raises(IndexError, match="index 2 is out of bounds for axis 1 of 'matrix'"):
        cuda.synchronize()
    cuda.synchronize()
    add[2, 2](matrix, 1, stream=5)
    with pytest.raises(IndexError):
        add[1, 1](matrix, 1)


def test_a_kernel_that_is_gone_is_unloaded(fake_gpu, matrix):
    for _ in range(3):
        ik.kernel(add_to_corner)[1, 2](matrix, 1)
        gc.collect()
    assert len(fake_gpu.modules) == 1


def test_no_cubes_do_nothing(add, matrix):
    add[(4, 0), 2](matrix, 1)
    assert matrix.values[1].tolist() == [3, 4]


def test_refusals(add, matrix):
    @ik.kernel
    def greedy(x):
        tile = ik.shared(ik.i64, 20_000)
        tile[x[0, 0]] = 1
        ik.sync_cube()
        x[0, 0] = tile[1]

    with pytest.raises(irkit.IRError, match="needs 160000 bytes of shared memory"):
        greedy[1, 1](matrix)
    with pytest.raises(irkit.IRError, match="beyond a GPU's"):
        add[(1, 70_000), 1](matrix, 1)
    with pytest.raises(irkit.IRError, match="on GPU 0 and on the host"):
        add[1, 1](matrix, np.zeros(1))
    with pytest.raises(irkit.IRError, match="`stream` is a CUDA stream"):
        add[1, 1](matrix, 1, stream="fast")


def test_the_errors_of_the_driver(monkeypatch):
    real = pytest.importorskip("cuda.bindings.driver")
    with pytest.raises(driver.CudaError, match="cuMemAlloc failed with CUDA_ERROR_OUT_OF_MEMORY"):
        driver.require_success("cuMemAlloc", real.CUresult.CUDA_ERROR_OUT_OF_MEMORY)
    monkeypatch.setitem(sys.modules, "cuda.bindings", None)
    with pytest.raises(driver.CudaError, match=r"irkit\[cuda\]"):
        driver.bindings.__wrapped__()


@pytest.mark.gpu
def test_cupy_arrays_on_a_stream(add):
    cupy = pytest.importorskip("cupy")
    with cupy.cuda.Stream(non_blocking=True) as stream:
        matrix = cupy.arange(4).reshape(2, 2) * 2
        add[1, 2](matrix, 1)
        add[1, 2](matrix, 10, stream=stream)
    cuda.synchronize()
    assert matrix.tolist() == [[0, 2], [15, 17]]


@pytest.mark.gpu
def test_torch_tensors(add):
    matrix = pytest.importorskip("torch").arange(4, device="cuda").reshape(2, 2).T
    add[1, 2](matrix, 10)
    assert matrix.tolist() == [[0, 2], [11, 13]]
