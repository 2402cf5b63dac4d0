"""The softmax of each row of a 1024 x 1024 matrix."""

import math
from functools import partial

import numpy as np

import irkit.kernel as ik

from .common import Launch, normal, opencl, parallel_numba, warp_kernel, warp_launch, zeros


def inputs(small):
    shape = (3, 300) if small else (1024, 1024)
    return normal(*shape), zeros(*shape)


def expected(x, y):
    powers = np.exp(x - x.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def add(first, second):
    return first + second


def over_cube(combine, value):
    tile = ik.shared(ik.f32, 256)
    unit = ik.UNIT_POS
    tile[unit] = value
    ik.sync_cube()
    step = 128
    while step > 0:
        if unit < step:
            tile[unit] = combine(tile[unit], tile[unit + step])
        ik.sync_cube()
        step //= 2
    return tile[0]


@ik.kernel(fastmath=True)
def softmax(x, y):
    row, width = ik.CUBE_POS, x.shape[1]
    peak = -math.inf
    for j in range(ik.UNIT_POS, width, ik.CUBE_DIM):
        peak = max(peak, x[row, j])
    peak = over_cube(max, peak)
    total = 0.0
    for j in range(ik.UNIT_POS, width, ik.CUBE_DIM):
        power = math.exp(x[row, j] - peak)
        y[row, j] = power
        total += power
    total = over_cube(add, total)
    for j in range(ik.UNIT_POS, width, ik.CUBE_DIM):
        y[row, j] /= total


def with_irkit(x, y):
    return [Launch(softmax, len(x), 256, x, y)]


def with_numba(x, y):
    from numba import float32, prange

    @parallel_numba
    def softmax(x, y):
        for row in prange(x.shape[0]):
            peak = x[row, 0]
            for j in range(x.shape[1]):
                peak = max(peak, x[row, j])
            total = float32(0)
            for j in range(x.shape[1]):
                power = math.exp(x[row, j] - peak)
                y[row, j] = power
                total += power
            for j in range(x.shape[1]):
                y[row, j] /= total

    return [partial(softmax, x, y)]


def with_pocl(x, y):
    source = """
    kernel void softmax(global const float *restrict x, global float *restrict y, int width) {
        x += get_global_id(0) * width;
        y += get_global_id(0) * width;
        float peak = x[0], total = 0;
        for (int j = 0; j < width; j++) peak = x[j] > peak ? x[j] : peak;
        for (int j = 0; j < width; j++) {
            y[j] = native_exp(x[j] - peak);
            total += y[j];
        }
        for (int j = 0; j < width; j++) y[j] /= total;
    }"""
    return [opencl(source, x.queue)("softmax", (len(x),), (1,), x, y, x.shape[1])]


def with_taichi(x, y):
    import taichi as ti

    @ti.kernel
    def softmax():
        for row in range(x.shape[0]):
            peak = x[row, 0]
            for j in range(x.shape[1]):
                peak = ti.max(peak, x[row, j])
            total = 0.0
            for j in range(x.shape[1]):
                power = ti.exp(x[row, j] - peak)
                y[row, j] = power
                total += power
            for j in range(x.shape[1]):
                y[row, j] = y[row, j] / total

    return [softmax]


def with_warp(x, y):
    import warp as wp

    @warp_kernel
    def softmax(x: wp.array2d[float], y: wp.array2d[float]):
        row = wp.tid()
        peak = x[row, 0]
        for j in range(x.shape[1]):
            peak = wp.max(peak, x[row, j])
        total = wp.float32(0)
        for j in range(x.shape[1]):
            power = wp.exp(x[row, j] - peak)
            y[row, j] = power
            total += power
        for j in range(x.shape[1]):
            y[row, j] = y[row, j] / total

    return [warp_launch(softmax, len(x), x, y)]
