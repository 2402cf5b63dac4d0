"""The sum of 4M numbers: in irkit by a tree in shared memory, in the peers by plain loops too."""

from functools import partial

import numpy as np

import irkit.kernel as ik

from .common import (
    Launch,
    groups,
    integers,
    opencl,
    parallel_numba,
    warp_kernel,
    warp_launch,
    zeros,
)

CHUNK = 4096


def inputs(small):
    # Small whole numbers have the same sum in every order.
    return integers(4, 1000 if small else 1 << 22).astype(np.float32), zeros(1)


def expected(x, total):
    return x.sum(keepdims=True)


@ik.kernel(fastmath=True)
def block_sum(x, sums):
    tile = ik.shared(ik.f32, 256)
    unit = ik.UNIT_POS
    tile[unit] = x[ik.ABSOLUTE_POS] if len(x) > ik.ABSOLUTE_POS else 0.0
    ik.sync_cube()
    step = 128
    while step > 0:
        if unit < step:
            tile[unit] += tile[unit + step]
        ik.sync_cube()
        step //= 2
    if unit == 0:
        sums[ik.CUBE_POS] = tile[0]


def with_irkit(x, total):
    launches = []
    while len(x) > 256:
        sums = zeros(groups(len(x), 256))
        launches.append(Launch(block_sum, len(sums), 256, x, sums))
        x = sums
    return [*launches, Launch(block_sum, 1, 256, x, total)]


def with_numba(x, total):
    from numba import float32, prange

    @parallel_numba
    def add_up(x, total):
        running = float32(0)
        for i in prange(len(x)):
            running += x[i]
        total[0] = running

    return [partial(add_up, x, total)]


def with_pocl(x, total):
    import pyopencl.array

    source = """
    kernel void add_up(global const float *restrict x, int count, global float *restrict sums) {
        size_t chunk = get_global_id(0);
        float running = 0;
        for (int i = 0; i < count; i++) running += x[chunk * count + i];
        sums[chunk] = running;
    }"""
    launch = opencl(source, x.queue)
    sums = pyopencl.array.empty(x.queue, len(x) // CHUNK, np.float32)
    return [
        launch("add_up", sums.shape, (1,), x, CHUNK, sums),
        launch("add_up", (1,), (1,), sums, len(sums), total),
    ]


def with_taichi(x, total):
    import taichi as ti

    @ti.kernel
    def add_up():
        total[0] = 0.0
        for chunk in range(x.shape[0] // CHUNK):
            running = 0.0
            for i in range(CHUNK):
                running += x[chunk * CHUNK + i]
            total[0] += running

    return [add_up]


def with_warp(x, total):
    import warp as wp

    @warp_kernel
    def add_up(x: wp.array[float], total: wp.array[float]):
        start = wp.tid() * CHUNK
        running = wp.float32(0)
        for i in range(CHUNK):
            running += x[start + i]
        wp.atomic_add(total, 0, running)

    return [total.zero_, warp_launch(add_up, len(x) // CHUNK, x, total)]
