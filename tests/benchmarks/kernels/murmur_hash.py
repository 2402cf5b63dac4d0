"""The 32-bit MurmurHash3 of each of 256K records of 8 words."""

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


def inputs(small):
    count = 300 if small else 1 << 18
    return integers(1 << 32, count, 8, dtype=np.uint32), zeros(count, dtype=np.uint32)


def rotated(word, bits):
    return (word << bits) | (word >> (32 - bits))


def absorbed(state, word):
    word = rotated(word * 0xCC9E2D51, 15) * 0x1B873593
    return rotated(state ^ word, 13) * 5 + 0xE6546B64


def finished(state, byte_count):
    state = state ^ byte_count
    state = (state ^ (state >> 16)) * 0x85EBCA6B
    state = (state ^ (state >> 13)) * 0xC2B2AE35
    return state ^ (state >> 16)


def expected(records, hashes):
    state = np.zeros_like(hashes)
    for words in records.T:
        state = absorbed(state, words)
    return finished(state, 4 * records.shape[1])


@ik.kernel(fastmath=True)
def hash_records(records, hashes):
    i = ik.ABSOLUTE_POS
    if i < len(records):
        state = ik.u32(0)
        for j in range(records.shape[1]):
            state = absorbed(state, records[i, j])
        hashes[i] = finished(state, 4 * records.shape[1])


def with_irkit(records, hashes):
    return [Launch(hash_records, groups(len(records), 256), 256, records, hashes)]


def with_numba(records, hashes):
    from numba import prange, uint32

    # Numba widens every result to 64 bits, hence the casts.
    @parallel_numba
    def hash_records(records, hashes):
        for i in prange(len(records)):
            state = uint32(0)
            for j in range(records.shape[1]):
                word = uint32(records[i, j] * 0xCC9E2D51)
                state = uint32(state ^ uint32(((word << 15) | (word >> 17)) * 0x1B873593))
                state = uint32(((state << 13) | (state >> 19)) * 5 + 0xE6546B64)
            state = uint32(state ^ (4 * records.shape[1]))
            state = uint32((state ^ (state >> 16)) * 0x85EBCA6B)
            state = uint32((state ^ (state >> 13)) * 0xC2B2AE35)
            hashes[i] = state ^ (state >> 16)

    return [partial(hash_records, records, hashes)]


def with_pocl(records, hashes):
    source = """
    kernel void hash_records(global const uint *records, int width, global uint *restrict hashes) {
        size_t i = get_global_id(0);
        uint state = 0;
        for (int j = 0; j < width; j++) {
            state ^= rotate(records[i * width + j] * 0xCC9E2D51, 15u) * 0x1B873593;
            state = rotate(state, 13u) * 5 + 0xE6546B64;
        }
        state ^= 4 * width;
        state = (state ^ (state >> 16)) * 0x85EBCA6B;
        state = (state ^ (state >> 13)) * 0xC2B2AE35;
        hashes[i] = state ^ (state >> 16);
    }"""
    launch = opencl(source, records.queue)
    return [launch("hash_records", hashes.shape, None, records, records.shape[1], hashes)]


def with_taichi(records, hashes):
    import taichi as ti

    count, width = records.shape

    @ti.kernel
    def hash_records():
        for i in range(count):
            state = ti.u32(0)
            for j in range(width):
                word = records[i, j] * ti.u32(0xCC9E2D51)
                state ^= ((word << 15) | (word >> 17)) * ti.u32(0x1B873593)
                state = ((state << 13) | (state >> 19)) * ti.u32(5) + ti.u32(0xE6546B64)
            state ^= ti.u32(4 * width)
            state = (state ^ (state >> 16)) * ti.u32(0x85EBCA6B)
            state = (state ^ (state >> 13)) * ti.u32(0xC2B2AE35)
            hashes[i] = state ^ (state >> 16)

    return [hash_records]


def with_warp(records, hashes):
    import warp as wp

    u32 = wp.uint32

    @warp_kernel
    def hash_records(records: wp.array2d[u32], hashes: wp.array[u32]):
        i = wp.tid()
        state = u32(0)
        for j in range(records.shape[1]):
            word = records[i, j] * u32(0xCC9E2D51)
            state = state ^ (((word << u32(15)) | (word >> u32(17))) * u32(0x1B873593))
            state = ((state << u32(13)) | (state >> u32(19))) * u32(5) + u32(0xE6546B64)
        state = state ^ u32(4 * records.shape[1])
        state = (state ^ (state >> u32(16))) * u32(0x85EBCA6B)
        state = (state ^ (state >> u32(13))) * u32(0xC2B2AE35)
        hashes[i] = state ^ (state >> u32(16))

    return [warp_launch(hash_records, hashes.shape, records, hashes)]
