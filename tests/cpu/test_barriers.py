"""Barriers, and what crosses them."""

import numpy as np
import pytest

import irkit
import irkit.kernel as ik

random = np.random.default_rng(8)


@pytest.mark.parametrize("units", [1, 8, 256])
def test_tree_reduction(units):
    @ik.kernel
    def block_sum(x, out):
        tile = ik.shared(ik.i64, units)
        u = ik.UNIT_POS
        tile[u] = x[ik.ABSOLUTE_POS] if len(x) > ik.ABSOLUTE_POS else 0
        ik.sync_cube()
        step = units // 2
        while step > 0:
            if u < step:
                tile[u] += tile[u + step]
            ik.sync_cube()
            step //= 2
        if u == 0:
            out[ik.CUBE_POS] = tile[0]

    x = random.integers(0, 99, 1000)
    out = np.zeros(-(-len(x) // units), np.int64)
    block_sum[len(out), units](x, out)
    np.testing.assert_array_equal(out, np.add.reduceat(x, np.arange(0, len(x), units)))


@pytest.mark.parametrize("side", [3, 8, 16])
def test_tiled_product(side):
    @ik.kernel
    def multiply(a, b, c):
        left, right = ik.shared(ik.f32, (side, side)), ik.shared(ik.f32, (side, side))
        x, y, column, row = ik.UNIT_POS_X, ik.UNIT_POS_Y, ik.ABSOLUTE_POS_X, ik.ABSOLUTE_POS_Y
        total = 0.0
        for start in range(0, len(b), side):
            left[y, x] = a[row, start + x] if row < len(a) and start + x < len(b) else 0.0
            right[y, x] = b[start + y, column] if start + y < len(b) and column < 37 else 0.0
            ik.sync_cube()
            for k in range(side):
                total += left[y, k] * right[k, x]
            ik.sync_cube()
        if row < len(c) and column < 37:
            c[row, column] = total

    a, b = (random.integers(0, 9, shape).astype(np.float32) for shape in ((35, 40), (40, 37)))
    c = np.zeros((35, 37), np.float32)
    multiply[(-(-37 // side), -(-35 // side)), (side, side)](a, b, c)
    np.testing.assert_array_equal(c, a @ b)


def test_values_that_swap_between_trips(launch):
    @ik.kernel
    def rotate(x, out, trips):
        tile = ik.shared(ik.i64, 50)
        u = ik.UNIT_POS
        a, b, place, is_odd = x[u], -x[u], u, x[u] % 2 == 1
        for _ in range(trips):
            tile[u] = a
            ik.sync_cube()
            a, b, is_odd = b, a + tile[(u + 1) % 50] + x[place], not is_odd
            place += 50
            ik.sync_cube()
        out[u] = a * 1000 + b if is_odd else place

    launch(rotate, 1, 50, random.integers(0, 9, 250), np.zeros(50, np.int64), 5)


def test_a_condition_that_is_uniform_only_at_run_time(launch):
    @ik.kernel
    def repeat(trips, out):
        tile = ik.shared(ik.i64, 40)
        u, total = ik.UNIT_POS, 0
        for trip in range(trips[u]):
            if trips[u] - trip > 1:
                tile[u] = total + u
                ik.sync_cube()
                total += tile[39 - u]
            else:
                total += 1
                ik.sync_cube()
            ik.sync_cube()
        out[u] = total

    launch(repeat, 1, 40, np.full(40, 4), np.zeros(40, np.int64))


def test_units_return_in_different_trips_of_an_endless_loop(launch):
    @ik.kernel
    def leave(out):
        tile = ik.shared(ik.i64, 20)
        u, trip = ik.UNIT_POS, 0
        while True:
            tile[u] = trip + u
            ik.sync_cube()
            out[u] += tile[19]
            if trip == u // 3:
                return
            ik.sync_cube()
            trip += 1

    launch(leave, 1, 20, np.zeros(20, np.int64))


def test_a_long_loop_ends_once_all_units_have_returned():
    @ik.kernel
    def leave(out):
        for trip in range(10**15):
            ik.sync_cube()
            if trip == ik.UNIT_POS:
                out[ik.UNIT_POS] = trip
                return

    out = np.zeros(9, np.int64)
    leave[1, 9](out)
    assert list(out) == list(range(9))


def test_the_other_branch_returns(launch):
    @ik.kernel
    def mirror(x, out):
        tile = ik.shared(ik.i64, 10)
        u = ik.UNIT_POS
        if u < 10:
            tile[u] = x[u]
            ik.sync_cube()
        else:
            out[u] = -1
            return
        out[u] = tile[9 - u]

    launch(mirror, 1, 24, np.arange(10), np.zeros(24, np.int64))


def test_both_branches_hold_barriers_but_one_returns_first(launch):
    @ik.kernel
    def either(x, out):
        u = ik.UNIT_POS
        if u < 10:
            if x[u] >= 0:
                return
            ik.sync_cube()
        else:
            if x[u] < 0:
                return
            ik.sync_cube()
        out[u] = 1

    launch(either, 1, 24, np.arange(24), np.zeros(24, np.int64))
    launch(either, 1, 24, -1 - np.arange(24), np.zeros(24, np.int64))


def test_a_whole_cube_returns(launch):
    @ik.kernel
    def mirror_rows(a, skipped):
        tile = ik.shared(ik.i64, 20)
        if skipped[ik.CUBE_POS]:
            return
        tile[ik.UNIT_POS] = a[ik.CUBE_POS, ik.UNIT_POS]
        ik.sync_cube()
        a[ik.CUBE_POS, ik.UNIT_POS] = tile[19 - ik.UNIT_POS]

    launch(mirror_rows, 3, 20, random.integers(0, 99, (3, 20)), np.array([False, True, False]))


def test_a_barrier_that_divergent_units_never_reach(launch):
    @ik.kernel
    def never(out, flag):
        for trip in range(ik.UNIT_POS + 1):
            if trip == 0 or flag:
                ik.sync_cube()
            out[ik.UNIT_POS] += trip

    launch(never, 1, 6, np.zeros(6, np.int64), False)


def skips_a_barrier(x):
    if x[ik.UNIT_POS] < 20:
        ik.sync_cube()


def leaves_a_loop_early(x):
    for _ in range(x[ik.UNIT_POS] // 20 + 1):
        ik.sync_cube()


def skips_a_plane_op(x):
    if x[ik.UNIT_POS] < 20:
        x[ik.UNIT_POS] = ik.plane_sum(1)


def skips_a_plane_barrier_after_a_return(x):
    if ik.UNIT_POS == 3:
        return
    if x[ik.UNIT_POS] < 20:
        ik.sync_plane()


@pytest.mark.parametrize(
    "function",
    [skips_a_barrier, leaves_a_loop_early, skips_a_plane_op, skips_a_plane_barrier_after_a_return],
)
def test_live_units_that_disagree_are_a_fault(function):
    kernel = ik.kernel(function)
    kernel[1, 40](np.zeros(40, np.int64))
    with pytest.raises(irkit.IRError, match="only some of the live units"):
        kernel[1, 40](np.arange(40))


def test_local_arrays_last_across_barriers(launch):
    @ik.kernel
    def keep(x, out):
        own = ik.local(ik.i64, 3)
        for i in range(3):
            own[(i + ik.UNIT_POS) % 3] = x[ik.UNIT_POS] * i
        ik.sync_cube()
        out[ik.UNIT_POS] = own[x[ik.UNIT_POS] % 3]

    launch(keep, 1, 200, random.integers(0, 99, 200), np.zeros(200, np.int64))
