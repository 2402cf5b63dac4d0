"""A vector times a matrix of 128K compressed rows, each with 0 to 31 entries in random columns."""

from functools import partial

import numpy as np

import irkit.kernel as ik

from .common import (
    Launch,
    groups,
    integers,
    normal,
    opencl,
    parallel_numba,
    warp_kernel,
    warp_launch,
    zeros,
)


def inputs(small):
    rows = 300 if small else 1 << 17
    starts = np.cumsum([0, *integers(32, rows)], dtype=np.int32)
    columns = integers(rows, starts[-1], seed=1)
    return starts, columns, normal(len(columns), seed=2), normal(rows, seed=3), zeros(rows)


def expected(starts, columns, values, x, y):
    rows = np.repeat(np.arange(len(y)), np.diff(starts))
    return np.bincount(rows, values * x[columns], len(y))


@ik.kernel(fastmath=True)
def multiply(starts, columns, values, x, y):
    row = ik.ABSOLUTE_POS
    if row < len(y):
        total = 0.0
        for entry in range(starts[row], starts[row + 1]):
            total += values[entry] * x[columns[entry]]
        y[row] = total


def with_irkit(starts, columns, values, x, y):
    return [Launch(multiply, groups(len(y), 256), 256, starts, columns, values, x, y)]


def with_numba(starts, columns, values, x, y):
    from numba import float32, prange

    @parallel_numba
    def multiply(starts, columns, values, x, y):
        for row in prange(len(y)):
            total = float32(0)
            for entry in range(starts[row], starts[row + 1]):
                total += values[entry] * x[columns[entry]]
            y[row] = total

    return [partial(multiply, starts, columns, values, x, y)]


def with_pocl(starts, columns, values, x, y):
    source = """
    kernel void multiply(global const int *starts, global const int *columns,
                         global const float *values, global const float *x,
                         global float *restrict y) {
        size_t row = get_global_id(0);
        float total = 0;
        for (int entry = starts[row]; entry < starts[row + 1]; entry++)
            total += values[entry] * x[columns[entry]];
        y[row] = total;
    }"""
    return [opencl(source, x.queue)("multiply", y.shape, None, starts, columns, values, x, y)]


def with_taichi(starts, columns, values, x, y):
    import taichi as ti

    @ti.kernel
    def multiply():
        for row in range(y.shape[0]):
            total = 0.0
            for entry in range(starts[row], starts[row + 1]):
                total += values[entry] * x[columns[entry]]
            y[row] = total

    return [multiply]


def with_warp(starts, columns, values, x, y):
    import warp as wp

    indices, numbers = wp.array[int], wp.array[float]

    @warp_kernel
    def multiply(starts: indices, columns: indices, values: numbers, x: numbers, y: numbers):
        row = wp.tid()
        total = wp.float32(0)
        for entry in range(starts[row], starts[row + 1]):
            total += values[entry] * x[columns[entry]]
        y[row] = total

    return [warp_launch(multiply, y.shape, starts, columns, values, x, y)]
