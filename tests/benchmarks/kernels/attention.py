"""One head of attention, over 1,024 positions of 64 features."""

import math
from functools import partial

import numpy as np

import irkit.kernel as ik

from .common import Launch, groups, normal, opencl, parallel_numba, warp_kernel, warp_launch, zeros

FEATURES = 64
SCALE = 1 / math.sqrt(FEATURES)


def inputs(small):
    count = 20 if small else 1024
    queries, keys, values = normal(3, count, FEATURES)
    return queries, keys, values, zeros(count, FEATURES)


def expected(queries, keys, values, mixed):
    scores = SCALE * queries @ keys.T
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True) @ values


@ik.kernel(fastmath=True)
def attend(queries, keys, values, mixed):
    """A unit for each query, with a running softmax, so that no scores are stored."""
    i = ik.ABSOLUTE_POS
    if i >= len(queries):
        return
    query = ik.local(ik.f32, FEATURES)
    mix = ik.local(ik.f32, FEATURES)
    for d in range(FEATURES):
        query[d] = queries[i, d] * SCALE
        mix[d] = 0.0
    peak, total = -math.inf, 0.0
    for j in range(len(keys)):
        score = 0.0
        for d in range(FEATURES):
            score += query[d] * keys[j, d]
        new_peak = max(peak, score)
        fade, weight = math.exp(peak - new_peak), math.exp(score - new_peak)
        for d in range(FEATURES):
            mix[d] = mix[d] * fade + weight * values[j, d]
        peak, total = new_peak, total * fade + weight
    for d in range(FEATURES):
        mixed[i, d] = mix[d] / total


def with_irkit(queries, keys, values, mixed):
    return [Launch(attend, groups(len(queries), 64), 64, queries, keys, values, mixed)]


# The peers store a query's scores, which halves the number of exponentials.
def with_numba(queries, keys, values, mixed):
    from numba import float32, prange

    @parallel_numba
    def attend(queries, keys, values, mixed):
        for i in prange(len(queries)):
            scores = np.empty(len(keys), np.float32)
            for j in range(len(keys)):
                score = float32(0)
                for d in range(FEATURES):
                    score += queries[i, d] * keys[j, d]
                scores[j] = score * float32(SCALE)
            peak, total = scores.max(), float32(0)
            mixed[i] = 0
            for j in range(len(keys)):
                weight = math.exp(scores[j] - peak)
                total += weight
                for d in range(FEATURES):
                    mixed[i, d] += weight * values[j, d]
            for d in range(FEATURES):
                mixed[i, d] /= total

    return [partial(attend, queries, keys, values, mixed)]


def with_pocl(queries, keys, values, mixed):
    source = """
    kernel void attend(global const float *queries, global const float *keys,
                       global const float *values, global float *restrict mixed, float scale) {
        size_t i = get_global_id(0);
        float scores[COUNT], mix[FEATURES] = {0}, peak = -FLT_MAX, total = 0;
        for (int j = 0; j < COUNT; j++) {
            float score = 0;
            for (int d = 0; d < FEATURES; d++)
                score += queries[i * FEATURES + d] * keys[j * FEATURES + d];
            scores[j] = score * scale;
            peak = scores[j] > peak ? scores[j] : peak;
        }
        for (int j = 0; j < COUNT; j++) {
            scores[j] = native_exp(scores[j] - peak);
            total += scores[j];
        }
        for (int j = 0; j < COUNT; j++)
            for (int d = 0; d < FEATURES; d++) mix[d] += scores[j] * values[j * FEATURES + d];
        for (int d = 0; d < FEATURES; d++) mixed[i * FEATURES + d] = mix[d] / total;
    }"""
    sizes = f"#define COUNT {len(keys)}\n#define FEATURES {FEATURES}\n"
    arguments = queries, keys, values, mixed, np.float32(SCALE)
    return [opencl(sizes + source, keys.queue)("attend", (len(queries),), (1,), *arguments)]


def with_taichi(queries, keys, values, mixed):
    import taichi as ti

    count = keys.shape[0]
    scores = ti.field(ti.f32, (count, count))

    @ti.kernel
    def attend():
        for i in range(count):
            peak, total = -1e30, 0.0
            for j in range(count):
                score = 0.0
                for d in range(FEATURES):
                    score += queries[i, d] * keys[j, d]
                scores[i, j] = score * SCALE
                peak = ti.max(peak, score * SCALE)
            for d in range(FEATURES):
                mixed[i, d] = 0.0
            for j in range(count):
                weight = ti.exp(scores[i, j] - peak)
                total += weight
                for d in range(FEATURES):
                    mixed[i, d] = mixed[i, d] + weight * values[j, d]
            for d in range(FEATURES):
                mixed[i, d] = mixed[i, d] / total

    return [attend]


def with_warp(queries, keys, values, mixed):
    import warp as wp

    features = wp.types.vector(FEATURES, float)
    rows = wp.array[features]

    @warp_kernel
    def attend(queries: rows, keys: rows, values: rows, scores: wp.array2d[float], mixed: rows):
        i = wp.tid()
        peak = wp.float32(-1e30)
        for j in range(keys.shape[0]):
            scores[i, j] = wp.dot(queries[i], keys[j]) * SCALE
            peak = wp.max(peak, scores[i, j])
        total = wp.float32(0)
        mix = features()
        for j in range(keys.shape[0]):
            weight = wp.exp(scores[i, j] - peak)
            total += weight
            mix += weight * values[j]
        mixed[i] = mix / total

    scores = wp.zeros((len(queries), len(keys)), float)
    sources = [each.view(features) for each in (queries, keys, values)]
    return [warp_launch(attend, len(queries), *sources, scores, mixed.view(features))]
