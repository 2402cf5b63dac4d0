"""The mean of each inner point of a 1024 x 1024 grid and its four neighbours."""

from functools import partial

import numpy as np

import irkit.kernel as ik

from .common import Launch, groups, normal, opencl, parallel_numba, warp_kernel, warp_launch, zeros


def inputs(small):
    shape = (27, 100) if small else (1024, 1024)
    return normal(*shape), zeros(*shape)


def expected(a, b):
    total = a[1:-1, 1:-1] + a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:]
    return np.pad(0.2 * total, 1)


@ik.kernel(fastmath=True)
def stencil(a, b):
    i, j = ik.ABSOLUTE_POS_Y, ik.ABSOLUTE_POS_X
    if 0 < i < a.shape[0] - 1 and 0 < j < a.shape[1] - 1:
        b[i, j] = 0.2 * (a[i, j] + a[i - 1, j] + a[i + 1, j] + a[i, j - 1] + a[i, j + 1])


def with_irkit(a, b):
    height, width = a.shape
    return [Launch(stencil, (groups(width, 256), height), (256, 1), a, b)]


def with_numba(a, b):
    from numba import float32, prange

    @parallel_numba
    def stencil(a, b):
        for i in prange(1, a.shape[0] - 1):
            for j in range(1, a.shape[1] - 1):
                total = a[i, j] + a[i - 1, j] + a[i + 1, j] + a[i, j - 1] + a[i, j + 1]
                b[i, j] = float32(0.2) * total

    return [partial(stencil, a, b)]


def with_pocl(a, b):
    source = """
    kernel void stencil(global const float *restrict a, global float *restrict b) {
        size_t i = get_global_id(1), j = get_global_id(0), width = get_global_size(0);
        size_t at = i * width + j;
        if (0 < i && i < get_global_size(1) - 1 && 0 < j && j < width - 1)
            b[at] = 0.2f * (a[at] + a[at - width] + a[at + width] + a[at - 1] + a[at + 1]);
    }"""
    return [opencl(source, a.queue)("stencil", a.shape[::-1], (256, 1), a, b)]


def with_taichi(a, b):
    import taichi as ti

    @ti.kernel
    def stencil():
        for i in range(1, a.shape[0] - 1):
            for j in range(1, a.shape[1] - 1):
                b[i, j] = 0.2 * (a[i, j] + a[i - 1, j] + a[i + 1, j] + a[i, j - 1] + a[i, j + 1])

    return [stencil]


def with_warp(a, b):
    import warp as wp

    @warp_kernel
    def stencil(a: wp.array2d[float], b: wp.array2d[float]):
        i = wp.tid() + 1
        for j in range(1, a.shape[1] - 1):
            b[i, j] = 0.2 * (a[i, j] + a[i - 1, j] + a[i + 1, j] + a[i, j - 1] + a[i, j + 1])

    return [warp_launch(stencil, len(a) - 2, a, b)]
