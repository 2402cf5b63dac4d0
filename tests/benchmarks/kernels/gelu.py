"""GELU in its tanh form, over 1M numbers."""

import math
from functools import partial

import numpy as np

import irkit.kernel as ik

from .common import Launch, groups, normal, opencl, parallel_numba, warp_kernel, warp_launch, zeros


def inputs(small):
    count = 1000 if small else 1 << 20
    return normal(count), zeros(count)


def expected(x, y):
    return 0.5 * x * (1 + np.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))


@ik.kernel(fastmath=True)
def gelu(x, y):
    i = ik.ABSOLUTE_POS
    if i < len(x):
        v = x[i]
        y[i] = 0.5 * v * (1.0 + math.tanh(0.7978845608 * (v + 0.044715 * v * v * v)))


def with_irkit(x, y):
    return [Launch(gelu, groups(len(x), 256), 256, x, y)]


def with_numba(x, y):
    from numba import prange

    # Plain literals would make the arithmetic f64.
    half, one, scale, cubic = np.float32([0.5, 1, 0.7978845608, 0.044715])

    @parallel_numba
    def gelu(x, y):
        for i in prange(len(x)):
            v = x[i]
            y[i] = half * v * (one + math.tanh(scale * (v + cubic * v * v * v)))

    return [partial(gelu, x, y)]


def with_pocl(x, y):
    source = """
    kernel void gelu(global const float *restrict x, global float *restrict y) {
        size_t i = get_global_id(0);
        float v = x[i];
        y[i] = 0.5f * v * (1.0f + tanh(0.7978845608f * (v + 0.044715f * v * v * v)));
    }"""
    return [opencl(source, x.queue)("gelu", x.shape, None, x, y)]


def with_taichi(x, y):
    import taichi as ti

    @ti.kernel
    def gelu():
        for i in range(x.shape[0]):
            v = x[i]
            y[i] = 0.5 * v * (1.0 + ti.tanh(0.7978845608 * (v + 0.044715 * v * v * v)))

    return [gelu]


def with_warp(x, y):
    import warp as wp

    @warp_kernel
    def gelu(x: wp.array[float], y: wp.array[float]):
        i = wp.tid()
        v = x[i]
        y[i] = 0.5 * v * (1.0 + wp.tanh(0.7978845608 * (v + 0.044715 * v * v * v)))

    return [warp_launch(gelu, x.shape, x, y)]
