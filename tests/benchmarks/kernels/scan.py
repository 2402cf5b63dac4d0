"""The running sums of 4M integers."""

from functools import partial

import numpy as np

import irkit.kernel as ik

from .common import Launch, groups, integers, opencl, parallel_numba, zeros

CHUNKS = 64


def inputs(small):
    count = 1000 if small else 1 << 22
    return integers(100, count), zeros(count, dtype=np.int32)


def expected(x, sums):
    return np.cumsum(x)


@ik.kernel(fastmath=True)
def scan_cubes(x, sums, cube_totals):
    plane_totals = ik.shared(ik.i32, 8)
    i = ik.ABSOLUTE_POS
    running = ik.plane_inclusive_sum(x[i] if i < len(x) else 0)
    if ik.UNIT_POS_PLANE == ik.PLANE_DIM - 1:
        plane_totals[ik.PLANE_POS] = running
    ik.sync_cube()
    for plane in range(ik.PLANE_POS):
        running += plane_totals[plane]
    if i < len(x):
        sums[i] = running
    if ik.UNIT_POS == ik.CUBE_DIM - 1:
        cube_totals[ik.CUBE_POS] = running


@ik.kernel(fastmath=True)
def add_earlier_cubes(sums, cube_sums):
    i = ik.ABSOLUTE_POS
    if ik.CUBE_POS > 0 and i < len(sums):
        sums[i] += cube_sums[ik.CUBE_POS - 1]


def with_irkit(x, sums):
    cubes = groups(len(x), 256)
    cube_totals, cube_sums = zeros(cubes, dtype=np.int32), zeros(cubes, dtype=np.int32)
    launches = [Launch(scan_cubes, cubes, 256, x, sums, cube_totals)]
    if cubes > 1:
        launches += with_irkit(cube_totals, cube_sums)
        launches.append(Launch(add_earlier_cubes, cubes, 256, sums, cube_sums))
    return launches


def with_numba(x, sums):
    from numba import prange

    @parallel_numba
    def scan(x, sums, totals):
        for chunk in prange(CHUNKS):
            totals[chunk] = x[chunk].sum()
        for chunk in prange(CHUNKS):
            running = totals[:chunk].sum()
            for i in range(x.shape[1]):
                running += x[chunk, i]
                sums[chunk, i] = running

    totals = zeros(CHUNKS, dtype=np.int32)
    return [partial(scan, x.reshape(CHUNKS, -1), sums.reshape(CHUNKS, -1), totals)]


def with_pocl(x, sums):
    import pyopencl.array

    source = """
    kernel void add_up(global const int *restrict x, int count, global int *restrict totals) {
        size_t chunk = get_global_id(0);
        int running = 0;
        for (int i = 0; i < count; i++) running += x[chunk * count + i];
        totals[chunk] = running;
    }
    kernel void scan(global const int *restrict x, int count, global const int *restrict totals,
                     global int *restrict sums) {
        size_t chunk = get_global_id(0);
        int running = 0;
        for (int i = 0; i < chunk; i++) running += totals[i];
        for (int i = 0; i < count; i++) {
            running += x[chunk * count + i];
            sums[chunk * count + i] = running;
        }
    }"""
    launch = opencl(source, x.queue)
    totals = pyopencl.array.empty(x.queue, CHUNKS, np.int32)
    count = len(x) // CHUNKS
    return [
        launch("add_up", (CHUNKS,), (1,), x, count, totals),
        launch("scan", (CHUNKS,), (1,), x, count, totals, sums),
    ]


def with_taichi(x, sums):
    import taichi as ti

    totals = ti.field(ti.i32, CHUNKS)
    count = x.shape[0] // CHUNKS

    @ti.kernel
    def scan():
        ti.loop_config(block_dim=1)
        for chunk in range(CHUNKS):
            running = 0
            for i in range(count):
                running += x[chunk * count + i]
            totals[chunk] = running
        ti.loop_config(block_dim=1)
        for chunk in range(CHUNKS):
            running = 0
            for earlier in range(chunk):
                running += totals[earlier]
            for i in range(count):
                running += x[chunk * count + i]
                sums[chunk * count + i] = running

    return [scan]


def with_warp(x, sums):
    import warp as wp

    return [partial(wp.utils.array_scan, x, sums)]
