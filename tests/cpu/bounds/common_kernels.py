"""Kernels that index in the usual ways, each with a launch."""

from typing import NamedTuple

import numpy as np

import irkit.kernel as ik

EXAMPLES = {}


class Example(NamedTuple):
    """`edges` counts the times that a cube should fail a guard."""

    function: object
    cubes: tuple
    cube_dim: object
    arguments: tuple
    edges: int


def example(cubes, cube_dim, *arguments, edges=0):
    def register(function):
        counts = cubes if isinstance(cubes, tuple) else (cubes,)
        EXAMPLES[function.__name__] = Example(function, counts, cube_dim, arguments, edges)
        return function

    return register


def floats(*shape):
    return np.random.default_rng(0).normal(size=shape).astype(np.float32)


def integers(count, limit, dtype=np.int32):
    return np.random.default_rng(0).integers(0, limit, count, dtype)


@example(3, 16, floats(40), floats(44), 40, edges=1)
def saxpy(x, y, n):
    i = ik.ABSOLUTE_POS
    if i < n:
        y[i] += 2.0 * x[i]


@example(3, 16, floats(40), floats(40), edges=1)
def early_exit(x, y):
    i = ik.ABSOLUTE_POS
    if i >= len(x):
        return
    y[i] = x[i]


@example(2, 16, floats(64), floats(32))
def unconditional(x, y):
    y[ik.ABSOLUTE_POS] = x[2 * ik.ABSOLUTE_POS + 1]


@example((4, 3), (4, 4), floats(12, 16), floats(12, 16), edges=10)
def stencil(x, out):
    i, j = ik.ABSOLUTE_POS_Y, ik.ABSOLUTE_POS_X
    if 0 < i < x.shape[0] - 1 and 0 < j < x.shape[1] - 1:
        out[i, j] = x[i - 1, j] + x[i + 1, j] + x[i, j - 1] + x[i, j + 1]


@example((4, 3), (4, 4), floats(192), floats(192), 12, 16, edges=10)
def flat_stencil(x, out, height, width):
    i, j = ik.ABSOLUTE_POS_Y, ik.ABSOLUTE_POS_X
    if i >= height or j >= width:
        return
    at = i * width + j
    if i == 0 or j == 0 or i == height - 1 or j == width - 1:
        out[at] = x[at]
    else:
        out[at] = x[at - width] + x[at + width] + x[at - 1] + x[at + 1]


@example(4, 16, floats(64), floats(64), edges=2)
def clamped(x, out):
    i = ik.ABSOLUTE_POS
    if i < len(x):
        out[i] = x[max(i - 1, 0)] + x[min(i + 1, len(x) - 1)]


@example(4, 16, floats(64), floats(64), edges=2)
def periodic(x, out):
    i = ik.ABSOLUTE_POS
    if i < len(x):
        out[i] = x[(i - 1) % len(x)] + x[(i + 1) % len(x)]


@example(3, 16, floats(7, 6), floats(7, 6), edges=1)
def unflattened(x, out):
    height, width = x.shape
    if height * width > ik.ABSOLUTE_POS:
        i, j = ik.ABSOLUTE_POS // width, ik.ABSOLUTE_POS % width
        out[i, j] = x[i, j]


@example(4, 16, floats(64), floats(5), floats(64), edges=2)
def convolution(x, weights, out):
    i, total = ik.ABSOLUTE_POS, 0.0
    if i < len(out):
        for k in range(len(weights)):
            j = i + k - len(weights) // 2
            if 0 <= j < len(x):
                total += x[j] * weights[k]
        out[i] = total


@example(3, 16, floats(40), floats(3), edges=1)
def tree_reduction(x, out):
    tile, u = ik.shared(ik.f32, 16), ik.UNIT_POS
    tile[u] = x[ik.ABSOLUTE_POS] if len(x) > ik.ABSOLUTE_POS else 0.0
    ik.sync_cube()
    step = 8
    while step > 0:
        if u < step:
            tile[u] += tile[u + step]
        ik.sync_cube()
        step //= 2
    if u == 0:
        out[ik.CUBE_POS] = tile[0]


@example(2, 16, floats(32), floats(32))
def scan(x, out):
    tile, u = ik.shared(ik.f32, 16), ik.UNIT_POS
    tile[u] = x[ik.ABSOLUTE_POS]
    offset = 1
    while offset < 16:
        ik.sync_cube()
        before = tile[u - offset] if u >= offset else 0.0
        ik.sync_cube()
        tile[u] += before
        offset *= 2
    out[ik.ABSOLUTE_POS] = tile[u]


@example((2, 2), (4, 4), floats(64), floats(64), floats(64), 8)
def flat_matmul(a, b, c, n):
    left, right = ik.shared(ik.f32, (4, 4)), ik.shared(ik.f32, (4, 4))
    x, y, row, column = ik.UNIT_POS_X, ik.UNIT_POS_Y, ik.ABSOLUTE_POS_Y, ik.ABSOLUTE_POS_X
    total = 0.0
    for start in range(0, n, 4):
        left[y, x] = a[row * n + start + x]
        right[y, x] = b[(start + y) * n + column]
        ik.sync_cube()
        for k in range(4):
            total += left[y, k] * right[k, x]
        ik.sync_cube()
    c[row * n + column] = total


@example((2, 2), (4, 4), floats(7, 9), floats(9, 8), floats(7, 8), edges=4)
def ragged_matmul(a, b, c):
    left, right = ik.shared(ik.f32, (4, 4)), ik.shared(ik.f32, (4, 4))
    x, y, row, column = ik.UNIT_POS_X, ik.UNIT_POS_Y, ik.ABSOLUTE_POS_Y, ik.ABSOLUTE_POS_X
    (rows, depth), columns = a.shape, b.shape[1]
    total = 0.0
    for tile in range((depth + 3) // 4):
        start = tile * 4
        left[y, x] = a[row, start + x] if row < rows and start + x < depth else 0.0
        right[y, x] = b[start + y, column] if start + y < depth and column < columns else 0.0
        ik.sync_cube()
        for k in range(4):
            total += left[y, k] * right[k, x]
        ik.sync_cube()
    if row < rows and column < columns:
        c[row, column] = total


@example(2, 16, floats(2, 37), floats(2, 37))
def row_loop(x, out):
    row = x[ik.CUBE_POS]
    for j in range(ik.UNIT_POS, len(row), ik.CUBE_DIM):
        out[ik.CUBE_POS, j] = row[j]


@example(2, 16, floats(70), floats(70))
def grid_stride(x, out):
    for i in range(ik.ABSOLUTE_POS, len(x), ik.CUBE_DIM * ik.CUBE_COUNT):
        out[i] = x[i]


@example(2, 16, floats(70), floats(70))
def grid_stride_while(x, out):
    i = ik.ABSOLUTE_POS
    while i < len(x):
        out[i] = x[i]
        i += ik.CUBE_DIM * ik.CUBE_COUNT


@example(2, 16, floats(3), floats(32))
def backwards(x, out):
    for k in range(len(x) - 1, -1, -1):
        out[ik.ABSOLUTE_POS] += x[k]


@example(2, 16, floats(3), floats(32))
def searching(x, out):
    for k in range(len(x)):
        if x[k] > 0:
            break
        out[ik.ABSOLUTE_POS] += x[k]


@example(2, 16, floats(64), floats(32))
def sliced(x, out):
    part = x[ik.CUBE_POS * 32 : ik.CUBE_POS * 32 + 32]
    out[ik.ABSOLUTE_POS] = part[ik.UNIT_POS] + part[ik.UNIT_POS + 16]


@example((3, 2), (4, 4), floats(8, 11), floats(11, 8), edges=2)
def transpose(x, out):
    tile = ik.shared(ik.f32, (4, 5))
    if x.shape[0] > ik.ABSOLUTE_POS_Y and x.shape[1] > ik.ABSOLUTE_POS_X:
        tile[ik.UNIT_POS_Y, ik.UNIT_POS_X] = x[ik.ABSOLUTE_POS_Y, ik.ABSOLUTE_POS_X]
    ik.sync_cube()
    row, column = ik.CUBE_POS_X * 4 + ik.UNIT_POS_Y, ik.CUBE_POS_Y * 4 + ik.UNIT_POS_X
    if row < out.shape[0] and column < out.shape[1]:
        out[row, column] = tile[ik.UNIT_POS_X, ik.UNIT_POS_Y]


@example(1, 16, floats(16))
def bitonic_tile(x):
    tile, u = ik.shared(ik.f32, 16), ik.UNIT_POS
    tile[u] = x[ik.ABSOLUTE_POS]
    k = 2
    while k <= 16:
        j = k // 2
        while j > 0:
            ik.sync_cube()
            partner = u ^ j
            if partner > u and (tile[u] > tile[partner]) == ((u & k) == 0):
                tile[u], tile[partner] = tile[partner], tile[u]
            j //= 2
        k *= 2
    ik.sync_cube()
    x[ik.ABSOLUTE_POS] = tile[u]


@example(4, 16, floats(64), 32)
def bitonic_step(x, j):
    i = ik.ABSOLUTE_POS
    partner = i ^ j
    if partner > i and x[i] > x[partner]:
        x[i], x[partner] = x[partner], x[i]


@example(2, 16, integers(32, 256, np.uint8), integers(256, 1))
def byte_histogram(data, bins):
    ik.atomic_add(bins, data[ik.ABSOLUTE_POS], 1)


@example(2, 16, integers(32, 10**6), integers(1024, 1))
def masked_histogram(data, bins):
    ik.atomic_add(bins, (data[ik.ABSOLUTE_POS] * 31) & 1023, 1)


@example(2, 16, floats(32), integers(64, 1))
def clamped_bins(x, bins):
    ik.atomic_add(bins, min(max(int(x[ik.ABSOLUTE_POS] * 64), 0), 63), 1)


@example(2, 16, integers(32, 9), floats(9), floats(32))
def gather(indices, x, out):
    out[ik.ABSOLUTE_POS] = x[indices[ik.ABSOLUTE_POS]]


@example(2, 32, np.array([0, 40, 75]), floats(75), floats(64))
def ragged_rows(starts, values, out):
    total = 0.0
    for k in range(starts[ik.CUBE_POS] + ik.UNIT_POS, starts[ik.CUBE_POS + 1], 32):
        total += values[k]
    out[ik.ABSOLUTE_POS] = total


@example(4, 16, floats(64), floats(64), edges=2)
def chosen_neighbours(x, out):
    i = ik.ABSOLUTE_POS
    left = i - 1 if i > 0 else 0
    right = i + 1 if i < len(x) - 1 else len(x) - 1
    out[i] = x[left] + x[right]


@example(2, 16, floats(32), floats(32), 3)
def divided(x, out, factor):
    out[ik.ABSOLUTE_POS] = x[ik.ABSOLUTE_POS // factor]
