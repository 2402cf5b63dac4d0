"""The product of two 512 x 512 matrices: in irkit by 16 x 16 tiles in shared memory."""

from functools import partial

import irkit.kernel as ik

from .common import Launch, groups, normal, opencl, parallel_numba, warp_kernel, zeros

TILE = 16


def inputs(small):
    rows, depth, columns = (20, 37, 25) if small else (512, 512, 512)
    return normal(rows, depth), normal(depth, columns, seed=1), zeros(rows, columns)


def expected(a, b, c):
    return a @ b


@ik.kernel(fastmath=True)
def matmul(a, b, c):
    a_tile = ik.shared(ik.f32, (TILE, TILE))
    b_tile = ik.shared(ik.f32, (TILE, TILE))
    x, y = ik.UNIT_POS_X, ik.UNIT_POS_Y
    row, column = ik.ABSOLUTE_POS_Y, ik.ABSOLUTE_POS_X
    rows, depth = a.shape
    columns = b.shape[1]
    total = 0.0
    for start in range(0, depth, TILE):
        a_tile[y, x] = a[row, start + x] if row < rows and start + x < depth else 0.0
        b_tile[y, x] = b[start + y, column] if start + y < depth and column < columns else 0.0
        ik.sync_cube()
        for k in range(TILE):
            total += a_tile[y, k] * b_tile[k, x]
        ik.sync_cube()
    if row < rows and column < columns:
        c[row, column] = total


def with_irkit(a, b, c):
    rows, columns = c.shape
    return [Launch(matmul, (groups(columns, TILE), groups(rows, TILE)), (TILE, TILE), a, b, c)]


def with_numba(a, b, c):
    from numba import prange

    @parallel_numba
    def matmul(a, b, c):
        for row in prange(c.shape[0]):
            c[row] = 0
            for k in range(a.shape[1]):
                factor = a[row, k]
                for column in range(c.shape[1]):
                    c[row, column] += factor * b[k, column]

    return [partial(matmul, a, b, c)]


def with_pocl(a, b, c):
    source = """
    kernel void matmul(global const float *a, global const float *b, global float *c, int depth) {
        local float a_tile[16][16], b_tile[16][16];
        size_t x = get_local_id(0), y = get_local_id(1), columns = get_global_size(0);
        size_t row = get_global_id(1), column = get_global_id(0);
        float total = 0;
        for (int start = 0; start < depth; start += 16) {
            a_tile[y][x] = a[row * depth + start + x];
            b_tile[y][x] = b[(start + y) * columns + column];
            barrier(CLK_LOCAL_MEM_FENCE);
            #pragma unroll
            for (int k = 0; k < 16; k++) total += a_tile[y][k] * b_tile[k][x];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        c[row * columns + column] = total;
    }"""
    return [opencl(source, a.queue)("matmul", c.shape[::-1], (16, 16), a, b, c, len(b))]


def with_pocl_rows(a, b, c):
    source = """
    kernel void matmul(global const float *restrict a, global const float *restrict b,
                       global float *restrict c, int depth, int columns) {
        size_t row = get_global_id(0);
        for (int j = 0; j < columns; j++) c[row * columns + j] = 0;
        for (int k = 0; k < depth; k++)
            for (int j = 0; j < columns; j++)
                c[row * columns + j] += a[row * depth + k] * b[k * columns + j];
    }"""
    return [opencl(source, a.queue)("matmul", (len(c),), (1,), a, b, c, *b.shape)]


def with_taichi(a, b, c):
    import taichi as ti

    @ti.kernel
    def matmul():
        for row in range(c.shape[0]):
            for column in range(c.shape[1]):
                c[row, column] = 0.0
            for k in range(a.shape[1]):
                factor = a[row, k]
                for column in range(c.shape[1]):
                    # `+=` would be atomic.
                    c[row, column] = c[row, column] + factor * b[k, column]

    return [matmul]


def with_warp(a, b, c):
    import warp as wp

    @warp_kernel
    def matmul(a: wp.array2d[float], b: wp.array2d[float], c: wp.array2d[float]):
        row, column = wp.tid()
        total = wp.tile_zeros((TILE, TILE), dtype=float)
        for start in range(0, a.shape[1], TILE):
            a_tile = wp.tile_load(a, (TILE, TILE), offset=(row * TILE, start))
            b_tile = wp.tile_load(b, (TILE, TILE), offset=(start, column * TILE))
            wp.tile_matmul(a_tile, b_tile, total)
        wp.tile_store(c, total, offset=(row * TILE, column * TILE))

    tiles = [size // TILE for size in c.shape]
    return [partial(wp.launch_tiled, matmul, dim=tiles, inputs=[a, b, c], block_dim=1)]
