"""y = a x + y, over 16M numbers."""

from functools import partial

import numpy as np

import irkit.kernel as ik

from .common import Launch, groups, normal, opencl, parallel_numba, warp_kernel, warp_launch


def inputs(small):
    count = 1000 if small else 1 << 24
    return np.float32(2.5), normal(count), normal(count, seed=1)


def expected(a, x, y):
    return a * x + y


@ik.kernel(fastmath=True)
def saxpy(a, x, y):
    i = ik.ABSOLUTE_POS
    if i < len(x):
        y[i] = a * x[i] + y[i]


def with_irkit(a, x, y):
    return [Launch(saxpy, groups(len(x), 256), 256, a, x, y)]


def with_numba(a, x, y):
    from numba import prange

    @parallel_numba
    def saxpy(a, x, y):
        for i in prange(len(x)):
            y[i] = a * x[i] + y[i]

    return [partial(saxpy, a, x, y)]


def with_pocl(a, x, y):
    source = """
    kernel void saxpy(float a, global const float *restrict x, global float *restrict y) {
        size_t i = get_global_id(0);
        y[i] = a * x[i] + y[i];
    }"""
    return [opencl(source, x.queue)("saxpy", x.shape, None, a, x, y)]


def with_taichi(a, x, y):
    import taichi as ti

    @ti.kernel
    def saxpy(a: ti.f32):
        for i in range(x.shape[0]):
            y[i] = a * x[i] + y[i]

    return [partial(saxpy, a)]


def with_warp(a, x, y):
    import warp as wp

    @warp_kernel
    def saxpy(a: float, x: wp.array[float], y: wp.array[float]):
        i = wp.tid()
        y[i] = a * x[i] + y[i]

    return [warp_launch(saxpy, x.shape, a, x, y)]
