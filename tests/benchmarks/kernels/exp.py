"""The exponential of 1M numbers."""

import math
from functools import partial

import numpy as np

import irkit.kernel as ik

from .common import Launch, groups, normal, opencl, parallel_numba, warp_kernel, warp_launch, zeros


def inputs(small):
    count = 1000 if small else 1 << 20
    return normal(count), zeros(count)


def expected(x, y):
    return np.exp(x)


@ik.kernel(fastmath=True)
def exponential(x, y):
    i = ik.ABSOLUTE_POS
    if i < len(x):
        y[i] = math.exp(x[i])


def with_irkit(x, y):
    return [Launch(exponential, groups(len(x), 256), 256, x, y)]


def with_numba(x, y):
    from numba import prange

    @parallel_numba
    def exponential(x, y):
        for i in prange(len(x)):
            y[i] = math.exp(x[i])

    return [partial(exponential, x, y)]


def with_pocl(x, y, function="exp"):
    source = f"""
    kernel void exponential(global const float *restrict x, global float *restrict y) {{
        size_t i = get_global_id(0);
        y[i] = {function}(x[i]);
    }}"""
    return [opencl(source, x.queue)("exponential", x.shape, None, x, y)]


def with_pocl_native(x, y):
    return with_pocl(x, y, "native_exp")


def with_taichi(x, y):
    import taichi as ti

    @ti.kernel
    def exponential():
        for i in range(x.shape[0]):
            y[i] = ti.exp(x[i])

    return [exponential]


def with_warp(x, y):
    import warp as wp

    @warp_kernel
    def exponential(x: wp.array[float], y: wp.array[float]):
        i = wp.tid()
        y[i] = wp.exp(x[i])

    return [warp_launch(exponential, x.shape, x, y)]
