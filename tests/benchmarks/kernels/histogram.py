"""How often each value occurs in 4M bytes, counted in private bins that are merged at the end."""

from functools import partial

import numpy as np

import irkit.kernel as ik

from .common import Launch, integers, opencl, parallel_numba, warp_kernel, warp_launch, zeros

BINS = 256
CHUNKS = 16


def inputs(small):
    return integers(BINS, 5000 if small else 1 << 22, dtype=np.uint8), zeros(BINS, dtype=np.int32)


def expected(x, counts):
    return np.bincount(x, minlength=BINS)


@ik.kernel
def clear(counts):
    counts[ik.UNIT_POS] = 0


@ik.kernel(fastmath=True)
def histogram(x, counts):
    bins = ik.shared(ik.i32, BINS)
    bins[ik.UNIT_POS] = 0
    ik.sync_cube()
    for i in range(ik.ABSOLUTE_POS, len(x), ik.CUBE_COUNT * ik.CUBE_DIM):
        ik.atomic_add(bins, x[i], 1)
    ik.sync_cube()
    ik.atomic_add(counts, ik.UNIT_POS, bins[ik.UNIT_POS])


def with_irkit(x, counts):
    return [Launch(clear, 1, BINS, counts), Launch(histogram, CHUNKS, BINS, x, counts)]


def with_numba(x, counts):
    from numba import prange

    @parallel_numba
    def histogram(chunks, bins, counts):
        for chunk in prange(CHUNKS):
            bins[chunk] = 0
            for value in chunks[chunk]:
                bins[chunk, value] += 1
        counts[:] = bins.sum(axis=0)

    return [partial(histogram, x.reshape(CHUNKS, -1), zeros(CHUNKS, BINS, dtype=np.int32), counts)]


def with_pocl(x, counts):
    source = """
    kernel void clear(global int *counts) { counts[get_global_id(0)] = 0; }
    kernel void histogram(global const uchar *restrict x, int count, global int *counts) {
        int bins[256] = {0};
        x += get_global_id(0) * count;
        for (int i = 0; i < count; i++) bins[x[i]]++;
        for (int i = 0; i < 256; i++) atomic_add(&counts[i], bins[i]);
    }"""
    launch = opencl(source, x.queue)
    return [
        launch("clear", (BINS,), None, counts),
        launch("histogram", (CHUNKS,), (1,), x, len(x) // CHUNKS, counts),
    ]


def with_taichi(x, counts):
    import taichi as ti

    bins = ti.field(ti.i32, (CHUNKS, BINS))
    count = x.shape[0] // CHUNKS

    @ti.kernel
    def histogram():
        for value in range(BINS):
            counts[value] = 0
        ti.loop_config(block_dim=1)
        for chunk in range(CHUNKS):
            for value in range(BINS):
                bins[chunk, value] = 0
            for i in range(count):
                value = ti.i32(x[chunk * count + i])
                # `+=` would be atomic.
                bins[chunk, value] = bins[chunk, value] + 1
            for value in range(BINS):
                counts[value] += bins[chunk, value]

    return [histogram]


def with_warp(x, counts):
    import warp as wp

    @warp_kernel
    def histogram(x: wp.array[wp.uint8], counts: wp.array[int]):
        wp.atomic_add(counts, int(x[wp.tid()]), 1)

    return [counts.zero_, warp_launch(histogram, x.shape, x, counts)]
