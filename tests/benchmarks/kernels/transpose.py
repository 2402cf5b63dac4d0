"""The transpose of a 2048 x 2048 matrix, by tiles."""

from functools import partial

import irkit.kernel as ik

from .common import Launch, groups, normal, opencl, parallel_numba, warp_kernel, warp_launch, zeros

TILE = 32


def inputs(small):
    rows, columns = (45, 70) if small else (2048, 2048)
    return normal(rows, columns), zeros(columns, rows)


def expected(a, b):
    return a.T


@ik.kernel(fastmath=True)
def transpose(a, b):
    # The spare column avoids bank conflicts on a GPU.
    tile = ik.shared(ik.f32, (TILE, TILE + 1))
    top, left = ik.CUBE_POS_Y * TILE, ik.CUBE_POS_X * TILE
    x = ik.UNIT_POS_X
    for y in range(ik.UNIT_POS_Y, TILE, ik.CUBE_DIM_Y):
        if top + y < a.shape[0] and left + x < a.shape[1]:
            tile[y, x] = a[top + y, left + x]
    ik.sync_cube()
    for y in range(ik.UNIT_POS_Y, TILE, ik.CUBE_DIM_Y):
        if left + y < b.shape[0] and top + x < b.shape[1]:
            b[left + y, top + x] = tile[x, y]


def with_irkit(a, b):
    rows, columns = a.shape
    return [Launch(transpose, (groups(columns, TILE), groups(rows, TILE)), (TILE, 8), a, b)]


def with_numba(a, b):
    from numba import prange

    @parallel_numba
    def transpose(a, b):
        for band in prange(a.shape[0] // TILE):
            top = band * TILE
            for left in range(0, a.shape[1], TILE):
                for column in range(left, left + TILE):
                    for row in range(top, top + TILE):
                        b[column, row] = a[row, column]

    return [partial(transpose, a, b)]


def with_pocl(a, b):
    source = """
    kernel void transpose(global const float *restrict a, global float *restrict b) {
        local float tile[32][33];
        size_t x = get_local_id(0), y = get_local_id(1);
        size_t top = get_group_id(1) * 32, left = get_group_id(0) * 32;
        tile[y][x] = a[(top + y) * get_global_size(0) + left + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        b[(left + y) * get_global_size(1) + top + x] = tile[x][y];
    }"""
    return [opencl(source, a.queue)("transpose", b.shape, (32, 32), a, b)]


def with_taichi(a, b):
    import taichi as ti

    @ti.kernel
    def transpose():
        for band, stripe in ti.ndrange(a.shape[0] // TILE, a.shape[1] // TILE):
            for column in range(stripe * TILE, (stripe + 1) * TILE):
                for row in range(band * TILE, (band + 1) * TILE):
                    b[column, row] = a[row, column]

    return [transpose]


def with_warp(a, b):
    import warp as wp

    @warp_kernel
    def transpose(a: wp.array2d[float], b: wp.array2d[float]):
        band, stripe = wp.tid()
        tile = wp.tile_load(a, (TILE, TILE), offset=(band * TILE, stripe * TILE))
        wp.tile_store(b, wp.tile_transpose(tile), offset=(stripe * TILE, band * TILE))

    return [warp_launch(transpose, [size // TILE for size in a.shape], a, b)]
