"""What the benchmark kernels share: inputs, and each tool's way to compile and launch."""

from functools import partial

import numpy as np


def normal(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape, np.float32)


def integers(end, *shape, dtype=np.int32, seed=0):
    return np.random.default_rng(seed).integers(0, end, shape, dtype)


def zeros(*shape, dtype=np.float32):
    return np.zeros(shape, dtype)


def groups(count, size):
    return (count + size - 1) // size


class Launch:
    """A launch of an irkit kernel, kept in parts so that it can be run on another target."""

    def __init__(self, kernel, cube_count, cube_dim, *arguments):
        self.kernel = kernel
        self.cube_count = cube_count
        self.cube_dim = cube_dim
        self.arguments = arguments

    def __call__(self):
        self.kernel[self.cube_count, self.cube_dim](*self.arguments)


def parallel_numba(function):
    import numba

    return numba.njit(parallel=True, fastmath=True, error_model="numpy")(function)


def opencl(source, queue):
    """Build a program, and give a function that prepares a launch of one of its kernels."""
    import pyopencl as cl

    program = cl.Program(queue.context, source).build("-cl-fast-relaxed-math")

    def prepare(name, global_size, local_size, *arguments):
        kernel = cl.Kernel(program, name)
        kernel.set_args(*map(opencl_argument, arguments))
        # Setting an argument does not keep its buffer alive.
        kernel.arguments = arguments
        return partial(cl.enqueue_nd_range_kernel, queue, kernel, global_size, local_size)

    return prepare


def opencl_argument(value):
    if isinstance(value, int):
        return np.int32(value)
    return value if isinstance(value, np.generic) else value.data


def warp_kernel(function):
    import warp as wp

    options = {"fast_math": True, "enable_backward": False}
    return wp.kernel(function, module="unique", module_options=options)


def warp_launch(kernel, dim, *arguments):
    import warp as wp

    return wp.launch(kernel, dim, arguments, record_cmd=True).launch
