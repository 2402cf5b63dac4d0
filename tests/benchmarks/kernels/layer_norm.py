"""Layer normalization of 2,048 rows of 768 numbers."""

import math
from functools import partial

import numpy as np

import irkit.kernel as ik

from .common import Launch, normal, opencl, parallel_numba, warp_kernel, warp_launch, zeros

EPSILON = 1e-5


def inputs(small):
    rows, width = (3, 300) if small else (2048, 768)
    return normal(rows, width), normal(width, seed=1), normal(width, seed=2), zeros(rows, width)


def expected(x, gain, bias, y):
    deviation = np.sqrt(x.var(axis=1, keepdims=True) + EPSILON)
    return (x - x.mean(axis=1, keepdims=True)) / deviation * gain + bias


def cube_sum(value):
    plane_totals = ik.shared(ik.f32, 4)
    value = ik.plane_sum(value)
    if ik.UNIT_POS_PLANE == 0:
        plane_totals[ik.PLANE_POS] = value
    ik.sync_cube()
    return plane_totals[0] + plane_totals[1] + plane_totals[2] + plane_totals[3]


@ik.kernel(fastmath=True)
def layer_norm(x, gain, bias, y):
    row, width = ik.CUBE_POS, x.shape[1]
    total = 0.0
    for j in range(ik.UNIT_POS, width, ik.CUBE_DIM):
        total += x[row, j]
    mean = cube_sum(total) / width
    squares = 0.0
    for j in range(ik.UNIT_POS, width, ik.CUBE_DIM):
        squares += (x[row, j] - mean) ** 2
    scale = ik.rsqrt(cube_sum(squares) / width + EPSILON)
    for j in range(ik.UNIT_POS, width, ik.CUBE_DIM):
        y[row, j] = (x[row, j] - mean) * scale * gain[j] + bias[j]


def with_irkit(x, gain, bias, y):
    return [Launch(layer_norm, len(x), 128, x, gain, bias, y)]


def with_numba(x, gain, bias, y):
    from numba import float32, prange

    @parallel_numba
    def layer_norm(x, gain, bias, y):
        rows, width = x.shape
        for row in prange(rows):
            total = float32(0)
            for j in range(width):
                total += x[row, j]
            mean = total / float32(width)
            squares = float32(0)
            for j in range(width):
                squares += (x[row, j] - mean) * (x[row, j] - mean)
            scale = float32(1 / math.sqrt(squares / width + EPSILON))
            for j in range(width):
                y[row, j] = (x[row, j] - mean) * scale * gain[j] + bias[j]

    return [partial(layer_norm, x, gain, bias, y)]


def with_pocl(x, gain, bias, y):
    source = """
    kernel void layer_norm(global const float *x, global const float *gain,
                           global const float *bias, global float *restrict y,
                           int width, float epsilon) {
        x += get_global_id(0) * width;
        y += get_global_id(0) * width;
        float total = 0, squares = 0;
        for (int j = 0; j < width; j++) total += x[j];
        float mean = total / width;
        for (int j = 0; j < width; j++) squares += (x[j] - mean) * (x[j] - mean);
        float scale = rsqrt(squares / width + epsilon);
        for (int j = 0; j < width; j++) y[j] = (x[j] - mean) * scale * gain[j] + bias[j];
    }"""
    arguments = x, gain, bias, y, len(gain), np.float32(EPSILON)
    return [opencl(source, x.queue)("layer_norm", (len(x),), (1,), *arguments)]


def with_taichi(x, gain, bias, y):
    import taichi as ti

    rows, width = x.shape

    @ti.kernel
    def layer_norm():
        for row in range(rows):
            total = 0.0
            for j in range(width):
                total += x[row, j]
            mean = total / width
            squares = 0.0
            for j in range(width):
                squares += (x[row, j] - mean) ** 2
            scale = ti.rsqrt(squares / width + EPSILON)
            for j in range(width):
                y[row, j] = (x[row, j] - mean) * scale * gain[j] + bias[j]

    return [layer_norm]


def with_warp(x, gain, bias, y):
    import warp as wp

    vector, matrix = wp.array[float], wp.array2d[float]

    @warp_kernel
    def layer_norm(x: matrix, gain: vector, bias: vector, y: matrix):
        row = wp.tid()
        width = x.shape[1]
        total = wp.float32(0)
        for j in range(width):
            total += x[row, j]
        mean = total / float(width)
        squares = wp.float32(0)
        for j in range(width):
            squares += (x[row, j] - mean) * (x[row, j] - mean)
        scale = 1.0 / wp.sqrt(squares / float(width) + EPSILON)
        for j in range(width):
            y[row, j] = (x[row, j] - mean) * scale * gain[j] + bias[j]

    return [warp_launch(layer_norm, len(x), x, gain, bias, y)]
