"""Plane ops give the interpreter's bits, and atomics lose no update."""

import numpy as np
import pytest

import irkit.kernel as ik

random = np.random.default_rng(9)


@ik.kernel
def every_plane_op(x, lanes, absent, out):
    u = ik.UNIT_POS
    if absent[u]:
        return
    v, row = x[u], out[u]
    row[0], row[1] = ik.plane_sum(v), ik.plane_prod(v)
    row[2], row[3] = ik.plane_min(v), ik.plane_max(v)
    row[4], row[5] = ik.plane_inclusive_sum(v), ik.plane_exclusive_sum(v)
    row[6], row[7] = ik.plane_any(v > 1.4), ik.plane_all(v > 0.55)
    row[8], row[9] = ik.plane_ballot(v > 1), ik.plane_elect()
    row[10], row[11] = ik.plane_shuffle(v, lanes[u]), ik.plane_broadcast(v, 3)
    row[12], row[13] = ik.plane_shuffle_xor(v, 5), ik.plane_shuffle_xor(v, lanes[u])
    row[14], row[15] = ik.plane_shuffle_up(v, lanes[0]), ik.plane_shuffle_down(v, 2)


@pytest.mark.parametrize("units", [1, 20, 75, (8, 8)])
def test_plane_ops(launch, units):
    count = int(np.prod(units))
    x, lanes = random.random(count, np.float32) + 0.5, random.integers(-3, 36, count)
    for absent in (np.zeros(count, bool), random.random(count) < 0.3):
        launch(every_plane_op, 1, units, x, lanes, absent, np.zeros((count, 16)))


def test_planes_that_take_different_ways(launch):
    @ik.kernel
    def per_plane(x, out):
        total = x[ik.UNIT_POS]
        for _ in range(ik.PLANE_POS):
            total += ik.plane_sum(total) % 7
        if ik.plane_any(total == 20):
            total = ik.plane_max(total)
        out[ik.UNIT_POS] = total

    launch(per_plane, 1, 200, random.integers(0, 20, 200), np.zeros(200, np.int64))


def test_lanes_that_hit_one_shared_address():
    @ik.kernel
    def histogram(x, out):
        bins = ik.shared(ik.i32, 8)
        if ik.UNIT_POS < 8:
            bins[ik.UNIT_POS] = 0
        ik.sync_cube()
        for i in range(ik.ABSOLUTE_POS, len(x), ik.CUBE_COUNT * ik.CUBE_DIM):
            ik.atomic_add(bins, x[i], 1)
        ik.sync_cube()
        if ik.UNIT_POS < 8:
            ik.atomic_add(out, ik.UNIT_POS, bins[ik.UNIT_POS])

    x, out = random.integers(0, 8, 5000, np.uint8), np.zeros(8, np.int32)
    histogram[7, 100](x, out)
    np.testing.assert_array_equal(out, np.bincount(x))


@pytest.mark.parametrize("dtype", [np.int32, np.uint8, np.float32])
def test_shared_updates(launch, dtype):
    @ik.kernel
    def update(x, out):
        cells = ik.shared(x.dtype, 3)
        if ik.UNIT_POS < 3:
            ik.atomic_store(cells, ik.UNIT_POS, 100)
        ik.sync_cube()
        ik.atomic_min(cells, 0, x[ik.UNIT_POS])
        ik.atomic_max(cells, 1, x[ik.UNIT_POS])
        ik.atomic_sub(cells, 2, x[ik.UNIT_POS])
        ik.sync_cube()
        if ik.UNIT_POS < 3:
            out[ik.UNIT_POS] = ik.atomic_load(cells, ik.UNIT_POS)

    launch(update, 1, 40, random.integers(-99, 200, 40).astype(dtype), np.zeros(3, dtype))


def test_tickets_and_retry_loops():
    @ik.kernel
    def count(counters, tickets):
        own = ik.shared(ik.i64, 1)
        if ik.UNIT_POS == 0:
            own[0] = 0
        ik.sync_cube()
        if ik.UNIT_POS % 3:
            tickets[ik.ABSOLUTE_POS] = ik.atomic_add(counters, 0, 1)
        seen = ik.atomic_load(own, 0)
        while (found := ik.atomic_compare_exchange(own, 0, seen, seen + 2)) != seen:
            seen = found
        ik.sync_cube()
        ik.atomic_add(counters, 1, own[0])

    counters, tickets = np.zeros(2, np.int64), np.full(150, -1)
    count[5, 30](counters, tickets)
    assert list(counters) == [100, 150 * 60]
    assert sorted(tickets) == [-1] * 50 + list(range(100))


def test_lanes_that_add_to_one_float_do_so_in_some_order():
    @ik.kernel
    def add_up(x, total, before):
        if x[ik.UNIT_POS] > 0:
            before[ik.UNIT_POS] = ik.atomic_add(total, 0, x[ik.UNIT_POS])

    x = random.random(50, np.float32) - np.float32(0.2)
    total, before = np.full(1, 1000, np.float32), np.zeros(50, np.float32)
    add_up[1, 50](x, total, before)
    added = x > 0
    assert sorted([*before[added], total[0]]) == sorted([1000, *(before + x)[added]])
