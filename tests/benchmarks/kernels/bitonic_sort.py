"""Sorting each of 256 rows of 1,024 integers by a bitonic network."""

from functools import partial

import numpy as np

import irkit.kernel as ik

from .common import Launch, integers, opencl, parallel_numba, warp_kernel, warp_launch, zeros

WIDTH = 1024


def inputs(small):
    rows = 2 if small else 256
    return integers(1 << 30, rows, WIDTH), zeros(rows, WIDTH, dtype=np.int32)


def expected(keys, ordered):
    return np.sort(keys)


@ik.kernel(fastmath=True)
def sort_rows(keys, ordered):
    tile = ik.shared(ik.i32, WIDTH)
    row, unit = ik.CUBE_POS, ik.UNIT_POS
    for i in range(unit, WIDTH, ik.CUBE_DIM):
        tile[i] = keys[row, i]
    ik.sync_cube()
    run = 2
    while run <= WIDTH:
        gap = run // 2
        while gap > 0:
            i = 2 * unit - (unit & (gap - 1))
            first, second = tile[i], tile[i + gap]
            if (first > second) == (i & run == 0):
                tile[i], tile[i + gap] = second, first
            ik.sync_cube()
            gap //= 2
        run *= 2
    for i in range(unit, WIDTH, ik.CUBE_DIM):
        ordered[row, i] = tile[i]


def with_irkit(keys, ordered):
    return [Launch(sort_rows, len(keys), WIDTH // 2, keys, ordered)]


# The peers take the least and the greatest, since a branch on the keys would be mispredicted.
def with_numba(keys, ordered):
    from numba import prange

    @parallel_numba
    def sort_rows(keys, ordered):
        for row in prange(len(keys)):
            tile = ordered[row]
            for i in range(WIDTH):
                tile[i] = keys[row, i]
            run = 2
            while run <= WIDTH:
                gap = run // 2
                while gap > 0:
                    for pair in range(WIDTH // 2):
                        i = 2 * pair - (pair & (gap - 1))
                        low, high = min(tile[i], tile[i + gap]), max(tile[i], tile[i + gap])
                        tile[i], tile[i + gap] = (high, low) if i & run else (low, high)
                    gap //= 2
                run *= 2

    return [partial(sort_rows, keys, ordered)]


def with_pocl(keys, ordered):
    source = """
    kernel void sort_rows(global const int *restrict keys, global int *restrict ordered) {
        local int tile[WIDTH];
        int unit = get_local_id(0), at = get_group_id(0) * WIDTH + unit;
        tile[unit] = keys[at];
        tile[unit + WIDTH / 2] = keys[at + WIDTH / 2];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int run = 2; run <= WIDTH; run *= 2)
            for (int gap = run / 2; gap > 0; gap /= 2) {
                int i = 2 * unit - (unit & (gap - 1));
                int low = min(tile[i], tile[i + gap]), high = max(tile[i], tile[i + gap]);
                tile[i] = i & run ? high : low;
                tile[i + gap] = i & run ? low : high;
                barrier(CLK_LOCAL_MEM_FENCE);
            }
        ordered[at] = tile[unit];
        ordered[at + WIDTH / 2] = tile[unit + WIDTH / 2];
    }"""
    launch = opencl(f"#define WIDTH {WIDTH}\n{source}", keys.queue)
    return [launch("sort_rows", (keys.size // 2,), (WIDTH // 2,), keys, ordered)]


def with_taichi(keys, ordered):
    import taichi as ti

    @ti.kernel
    def sort_rows():
        ti.loop_config(block_dim=1)
        for row in range(keys.shape[0]):
            for i in range(WIDTH):
                ordered[row, i] = keys[row, i]
            run = 2
            while run <= WIDTH:
                gap = run // 2
                while gap > 0:
                    for pair in range(WIDTH // 2):
                        i = 2 * pair - (pair & (gap - 1))
                        first, second = ordered[row, i], ordered[row, i + gap]
                        low, high = ti.min(first, second), ti.max(first, second)
                        ordered[row, i] = ti.select(i & run, high, low)
                        ordered[row, i + gap] = ti.select(i & run, low, high)
                    gap //= 2
                run *= 2

    return [sort_rows]


def with_warp(keys, ordered):
    import warp as wp

    @warp_kernel
    def sort_rows(ordered: wp.array2d[int]):
        tile = ordered[wp.tid()]
        run = wp.int32(2)
        while run <= WIDTH:
            gap = run // 2
            while gap > 0:
                for pair in range(WIDTH // 2):
                    i = 2 * pair - (pair & (gap - 1))
                    low = wp.min(tile[i], tile[i + gap])
                    high = wp.max(tile[i], tile[i + gap])
                    tile[i] = wp.where(i & run, high, low)
                    tile[i + gap] = wp.where(i & run, low, high)
                gap = gap // 2
            run *= 2

    return [partial(wp.copy, ordered, keys), warp_launch(sort_rows, len(keys), ordered)]
