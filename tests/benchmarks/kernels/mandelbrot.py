"""Escape times of 1024 x 1024 points, up to 256 steps."""

from functools import partial

import numpy as np

import irkit.kernel as ik

from .common import Launch, groups, opencl, parallel_numba, warp_kernel, warp_launch, zeros

# At the set's edge, fusing a multiplication with an addition changes the count.
SHARE_THAT_MAY_DIFFER = 0.005
LIMIT = 256


def inputs(small):
    size = 56 if small else 1024
    return np.float32(3 / size), zeros(size, size, dtype=np.int32)


def expected(pitch, counts):
    rows, columns = np.indices(counts.shape, np.float32).reshape(2, -1)
    c = (columns * pitch - 2) + 1j * (rows * pitch - 1.5)
    z = np.zeros_like(c)
    inside = np.arange(c.size)
    result = np.zeros(c.size, np.int32)
    for _ in range(LIMIT):
        result[inside] += 1
        z = z * z + c
        stays = z.real**2 + z.imag**2 <= 4
        z, c, inside = z[stays], c[stays], inside[stays]
    return result.reshape(counts.shape)


@ik.kernel(fastmath=True)
def mandelbrot(pitch, counts):
    row, column = ik.ABSOLUTE_POS_Y, ik.ABSOLUTE_POS_X
    if row < counts.shape[0] and column < counts.shape[1]:
        real, imaginary = column * pitch - 2.0, row * pitch - 1.5
        x, y, steps = 0.0, 0.0, 0
        while steps < LIMIT and x * x + y * y <= 4.0:
            x, y = x * x - y * y + real, 2.0 * x * y + imaginary
            steps += 1
        counts[row, column] = steps


def with_irkit(pitch, counts):
    height, width = counts.shape
    return [Launch(mandelbrot, (groups(width, 16), groups(height, 16)), (16, 16), pitch, counts)]


def with_numba(pitch, counts):
    from numba import float32, prange

    @parallel_numba
    def mandelbrot(pitch, counts):
        for row in prange(counts.shape[0]):
            for column in range(counts.shape[1]):
                real = float32(column) * pitch - float32(2)
                imaginary = float32(row) * pitch - float32(1.5)
                x, y, steps = float32(0), float32(0), 0
                while steps < LIMIT and x * x + y * y <= float32(4):
                    x, y = x * x - y * y + real, float32(2) * x * y + imaginary
                    steps += 1
                counts[row, column] = steps

    return [partial(mandelbrot, pitch, counts)]


def with_pocl(pitch, counts):
    source = """
    kernel void mandelbrot(float pitch, int limit, global int *counts) {
        int row = get_global_id(1), column = get_global_id(0), steps = 0;
        float real = column * pitch - 2.0f, imaginary = row * pitch - 1.5f, x = 0, y = 0;
        while (steps < limit && x * x + y * y <= 4.0f) {
            float next_x = x * x - y * y + real;
            y = 2.0f * x * y + imaginary;
            x = next_x;
            steps++;
        }
        counts[row * get_global_size(0) + column] = steps;
    }"""
    launch = opencl(source, counts.queue)
    return [launch("mandelbrot", counts.shape[::-1], (16, 16), pitch, LIMIT, counts)]


def with_taichi(pitch, counts):
    import taichi as ti

    @ti.kernel
    def mandelbrot(pitch: ti.f32):
        for row, column in counts:
            real, imaginary = column * pitch - 2.0, row * pitch - 1.5
            x, y, steps = 0.0, 0.0, 0
            while steps < LIMIT and x * x + y * y <= 4.0:
                x, y = x * x - y * y + real, 2.0 * x * y + imaginary
                steps += 1
            counts[row, column] = steps

    return [partial(mandelbrot, pitch)]


def with_warp(pitch, counts):
    import warp as wp

    @warp_kernel
    def mandelbrot(pitch: float, counts: wp.array2d[int]):
        row, column = wp.tid()
        real = float(column) * pitch - 2.0
        imaginary = float(row) * pitch - 1.5
        x = wp.float32(0)
        y = wp.float32(0)
        steps = wp.int32(0)
        while steps < LIMIT and x * x + y * y <= 4.0:
            next_x = x * x - y * y + real
            y = 2.0 * x * y + imaginary
            x = next_x
            steps += 1
        counts[row, column] = steps

    return [warp_launch(mandelbrot, counts.shape, pitch, counts)]
