"""Times kernels on an NVIDIA GPU. Needs `irkit[cuda]`, CuPy and numba-cuda.

    python tests/benchmarks/kernels_gpu.py

Three kernels are timed beside the same code in CUDA C (CuPy's RawKernel) and in numba-cuda, and
the others in irkit alone. Each result is checked first. Times are the GPU's, between two events.
"""

import statistics
import sys
from functools import partial
from pathlib import Path

import kernels
import numpy as np
from kernels.common import normal, zeros

import irkit.kernel as ik
from irkit.kernel import cuda as ik_cuda

sys.path.insert(0, str(Path(__file__).parent.parent / "gpu"))
import classic_kernels

REPEATS = 20
DEFAULT_STREAM = 0


def classic_launches(count=1 << 24, side=2048):
    """By name: the grid, the arguments, the sizes that C needs too, and the right result."""
    a, x, y = np.float32(2.5), normal(count), normal(count, seed=1)
    left, right = normal(side, side), normal(side, side, seed=1)
    line, square = ((count // 256,), (256,)), ((side // 16, side // 16), (16, 16))
    return {
        "saxpy": (line, (a, x, y), [count], a * x + y),
        "reduction": (line, (x, zeros(count // 256)), [count], x.reshape(-1, 256).sum(axis=1)),
        "matmul": (square, (left, right, zeros(side, side)), [side, side], left @ right),
    }


def numba_kernels():
    from numba import cuda, float32

    @cuda.jit
    def saxpy(a, x, y):
        i = cuda.grid(1)
        if i < len(y):
            y[i] = a * x[i] + y[i]

    @cuda.jit
    def reduction(x, out):
        tile = cuda.shared.array(256, float32)
        u, i = cuda.threadIdx.x, cuda.grid(1)
        tile[u] = x[i] if i < len(x) else float32(0)
        cuda.syncthreads()
        step = 128
        while step > 0:
            if u < step:
                tile[u] += tile[u + step]
            cuda.syncthreads()
            step //= 2
        if u == 0:
            out[cuda.blockIdx.x] = tile[0]

    @cuda.jit
    def matmul(a, b, c):
        left = cuda.shared.array((16, 16), float32)
        right = cuda.shared.array((16, 16), float32)
        x, y = cuda.threadIdx.x, cuda.threadIdx.y
        column, row = cuda.grid(2)
        total = float32(0)
        for start in range(0, a.shape[1], 16):
            left[y, x] = a[row, start + x]
            right[y, x] = b[start + y, column]
            cuda.syncthreads()
            for k in range(16):
                total += left[y, k] * right[k, x]
            cuda.syncthreads()
        c[row, column] = total

    return {"saxpy": saxpy, "reduction": reduction, "matmul": matmul}


def uploaded(cupy, values, copies):
    """`copies` keeps one array of the GPU for each of the host's."""
    for value in values:
        if isinstance(value, np.ndarray) and id(value) not in copies:
            copies[id(value)] = cupy.asarray(value)
    return [copies.get(id(value), value) for value in values]


def microseconds(cupy, steps):
    """The launches are queued ahead of the GPU, so that Python's time is left out."""
    spin = cupy.RawKernel(
        'extern "C" __global__ void spin(long long ticks) {'
        "long long start = clock64(); while (clock64() - start < ticks); }",
        "spin",
    )
    times = []
    for _ in range(REPEATS):
        start, end = cupy.cuda.Event(), cupy.cuda.Event()
        spin((1,), (1,), (np.int64(2_000_000 * len(steps)),))
        start.record()
        for step in steps:
            step()
        end.record()
        end.synchronize()
        times.append(1000 * cupy.cuda.get_elapsed_time(start, end))
    ik_cuda.synchronize()
    return statistics.median(times)


def measure(cupy, benchmark, steps, result, expected):
    for step in steps:
        step()
    cupy.cuda.Device().synchronize()
    kernels.check(benchmark, result.get(), expected)
    return f"{microseconds(cupy, steps):.1f}"


def compare_classics(cupy):
    print("| µs | irkit | irkit, unchecked | CUDA C | numba-cuda |\n|---|---|---|---|---|")
    with_numba = numba_kernels()
    for name, (grid, inputs, sizes, expected) in classic_launches().items():
        # Both peers fuse multiplication and addition by default.
        checked, unchecked = (
            ik.kernel(fastmath=True, bounds=bounds)(getattr(classic_kernels, name))[grid]
            for bounds in ("raise", "unchecked")
        )
        raw = cupy.RawKernel(classic_kernels.CUDA_C, name)
        cells = []
        for tool in (checked, unchecked, raw, with_numba[name][grid]):
            arguments = uploaded(cupy, inputs, {})
            if tool is raw:
                step = partial(raw, *grid, (*arguments, *map(np.int64, sizes)))
            elif tool in (checked, unchecked):
                step = partial(tool, *arguments, stream=DEFAULT_STREAM)
            else:
                step = partial(tool, *arguments)
            cells.append(measure(cupy, None, [step], arguments[-1], expected))
        print(f"| {name} | {' | '.join(cells)} |")


def time_suite(cupy):
    print("\n| µs | irkit |\n|---|---|")
    for name in kernels.TUNED + kernels.UNTUNED:
        benchmark, copies = kernels.load(name), {}
        inputs = benchmark.inputs(small=False)
        expected, launches = benchmark.expected(*inputs), benchmark.with_irkit(*inputs)
        steps = [
            partial(
                launch.kernel[launch.cube_count, launch.cube_dim],
                *uploaded(cupy, launch.arguments, copies),
                stream=DEFAULT_STREAM,
            )
            for launch in launches
        ]
        print(f"| {name} | {measure(cupy, benchmark, steps, copies[id(inputs[-1])], expected)} |")


if __name__ == "__main__":
    import cupy

    compare_classics(cupy)
    time_suite(cupy)
