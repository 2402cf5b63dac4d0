"""A 5 x 5 filter, whose size every tool knows when compiling, over a padded 1024 x 1024 image."""

from functools import partial

import numpy as np

import irkit.kernel as ik

from .common import Launch, groups, normal, opencl, parallel_numba, warp_kernel, warp_launch, zeros

SIZE = 5


def inputs(small):
    height, width = (19, 70) if small else (1024, 1024)
    image = normal(height + SIZE - 1, width + SIZE - 1)
    return image, normal(SIZE, SIZE, seed=1), zeros(height, width)


def expected(image, weights, filtered):
    windows = np.lib.stride_tricks.sliding_window_view(image, weights.shape)
    return np.einsum("ijkl,kl->ij", windows, weights)


@ik.kernel(fastmath=True)
def convolve(image, weights, filtered):
    row, column = ik.ABSOLUTE_POS_Y, ik.ABSOLUTE_POS_X
    if row < filtered.shape[0] and column < filtered.shape[1]:
        total = 0.0
        for i in range(SIZE):
            for j in range(SIZE):
                total += image[row + i, column + j] * weights[i, j]
        filtered[row, column] = total


def with_irkit(image, weights, filtered):
    height, width = filtered.shape
    cubes = groups(width, 16), groups(height, 16)
    return [Launch(convolve, cubes, (16, 16), image, weights, filtered)]


def with_numba(image, weights, filtered):
    from numba import float32, prange

    @parallel_numba
    def convolve(image, weights, filtered):
        for row in prange(filtered.shape[0]):
            for column in range(filtered.shape[1]):
                total = float32(0)
                for i in range(SIZE):
                    for j in range(SIZE):
                        total += image[np.intp(row) + i, column + j] * weights[i, j]
                filtered[row, column] = total

    return [partial(convolve, image, weights, filtered)]


def with_pocl(image, weights, filtered):
    source = """
    kernel void convolve(global const float *restrict image, constant float *restrict weights,
                         global float *restrict filtered) {
        size_t row = get_global_id(1), column = get_global_id(0), width = get_global_size(0);
        float total = 0;
        #pragma unroll
        for (int i = 0; i < SIZE; i++)
            #pragma unroll
            for (int j = 0; j < SIZE; j++)
                total += image[(row + i) * (width + SIZE - 1) + column + j] * weights[i * SIZE + j];
        filtered[row * width + column] = total;
    }"""
    launch = opencl(f"#define SIZE {SIZE}\n{source}", image.queue)
    return [launch("convolve", filtered.shape[::-1], None, image, weights, filtered)]


def with_taichi(image, weights, filtered):
    import taichi as ti

    @ti.kernel
    def convolve():
        for row in range(filtered.shape[0]):
            for column in range(filtered.shape[1]):
                total = 0.0
                for i, j in ti.static(ti.ndrange(SIZE, SIZE)):
                    total += image[row + i, column + j] * weights[i, j]
                filtered[row, column] = total

    return [convolve]


def with_warp(image, weights, filtered):
    import warp as wp

    @warp_kernel
    def convolve(image: wp.array2d[float], weights: wp.array2d[float], filtered: wp.array2d[float]):
        row, column = wp.tid()
        total = wp.float32(0)
        for i in range(SIZE):
            for j in range(SIZE):
                total += image[row + i, column + j] * weights[i, j]
        filtered[row, column] = total

    return [warp_launch(convolve, filtered.shape, image, weights, filtered)]
