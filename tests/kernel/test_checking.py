"""The checking interpreter reports each kind of mistake, and leaves correct kernels alone."""

import inspect

import numpy as np
import pytest

import irkit
import irkit.kernel as ik


def line_of(kernel, text):
    lines, first = inspect.getsourcelines(kernel.__wrapped__)
    (number,) = [first + offset for offset, line in enumerate(lines) if text in line]
    return f"test_checking.py:{number}:"


def mistake(kernel, grid, *arguments):
    with pytest.raises(irkit.IRError) as caught:
        kernel.interpret[grid](*arguments)
    return str(caught.value)


def integers(count):
    return np.zeros(count, np.int64)


@pytest.mark.parametrize("neighbour", [1, -1])
def test_a_missing_barrier_is_a_race(neighbour):
    @ik.kernel
    def rotate(out):
        tile = ik.shared(ik.i64, 8)
        tile[ik.UNIT_POS] = ik.UNIT_POS
        out[ik.UNIT_POS] = tile[(ik.UNIT_POS + neighbour) % 8]

    message = mistake(rotate, (1, 8), integers(8))
    assert "data race" in message
    assert line_of(rotate, "= ik.UNIT_POS") in message
    assert line_of(rotate, "% 8]") in message
    assert f"unit 0 of cube 0 {'reads tile[1]' if neighbour == 1 else 'writes tile[0]'}" in message
    assert "unit 1 of cube 0" in message


def test_a_barrier_does_not_order_cubes():
    @ik.kernel
    def accumulate(out):
        ik.sync_cube()
        if ik.UNIT_POS == 3:
            out[1, 2] += 1
        ik.sync_cube()

    out = np.zeros((2, 3), np.int32)[:, ::-1]
    message = mistake(accumulate, ((1, 2), (2, 2)), out)
    assert "unit (1, 1) of cube (0, 1) reads out[1, 2]" in message
    assert "unit (1, 1) of cube (0, 0) writes out[1, 2]" in message


def test_a_write_races_every_earlier_read():
    @ik.kernel
    def overwrite(x, out):
        out[ik.CUBE_POS] = x[0]
        ik.sync_cube()
        if ik.CUBE_POS == 2:
            x[0] = 1

    assert "cube 0 reads x[0]" in mistake(overwrite, (3, 1), integers(1), integers(3))


def test_overlapping_arguments():
    @ik.kernel
    def copy(source, target):
        target[ik.UNIT_POS] = source[ik.UNIT_POS]

    x = np.arange(16)
    copy.interpret[1, 8](x, x)
    copy.interpret[1, 8](x[::2], x[1::2])
    assert x.tolist() == np.arange(0, 16, 2).repeat(2).tolist()
    assert "reads source[1] and unit 0 of cube 0 writes target[0]" in mistake(
        copy, (1, 8), x, x[1:]
    )
    assert "data race" in mistake(copy, (1, 2), x.view(np.int8)[13:], x)


def test_atomics_race_only_with_plain_accesses():
    @ik.kernel
    def count(counter, out, peek):
        ik.atomic_add(counter, 0, 1)
        out[ik.ABSOLUTE_POS] = counter[0] if peek else ik.atomic_load(counter, 0)

    counter = integers(1)
    count.interpret[2, 40](counter, integers(80), False)
    assert counter[0] == 80
    assert "atomically writes counter[0]" in mistake(count, (2, 40), counter, integers(80), True)


def last_cube_sums(ordering):
    @ik.kernel
    def total(partial, arrived, out):
        is_last = ik.shared(ik.bool_, 1)
        partial[ik.ABSOLUTE_POS] = ik.ABSOLUTE_POS
        ik.sync_cube()
        if ik.UNIT_POS == 0:
            is_last[0] = ik.atomic_add(arrived, 0, 1, ordering=ordering) == ik.CUBE_COUNT - 1
        ik.sync_cube()
        if is_last[0] and ik.UNIT_POS == 1:
            for i in range(len(partial)):
                out[0] += partial[i]

    return total


def test_release_and_acquire_order_cubes_through_barriers():
    out = integers(1)
    last_cube_sums("acq_rel").interpret[5, 4](integers(20), integers(1), out)
    assert out[0] == sum(range(20))


@pytest.mark.parametrize("ordering", ["monotonic", "acquire", "release"])
def test_weaker_orderings_do_not(ordering):
    message = mistake(last_cube_sums(ordering), (5, 4), integers(20), integers(1), integers(1))
    assert "release and acquire" in message


def test_a_plane_barrier_orders_one_plane():
    @ik.kernel
    def exchange(out, distance):
        tile = ik.shared(ik.i64, 64)
        tile[ik.UNIT_POS] = ik.UNIT_POS
        ik.sync_plane()
        out[ik.UNIT_POS] = tile[ik.UNIT_POS ^ distance]

    out = integers(64)
    exchange.interpret[1, 64](out, 31)
    assert out.tolist() == [unit ^ 31 for unit in range(64)]
    assert "data race" in mistake(exchange, (1, 64), out, 32)


def test_units_take_turns_at_one_place_between_barriers():
    @ik.kernel
    def digits(out):
        for turn in range(ik.CUBE_DIM):
            if turn == ik.UNIT_POS:
                out[0] = out[0] * 10 + turn
                return
            ik.sync_cube()

    out = integers(1)
    digits.interpret[1, 5](out)
    assert out[0] == 1234


def test_unwritten_shared_memory_is_not_the_last_cubes():
    @ik.kernel
    def stale(out):
        tile = ik.shared(ik.f32, (2, 4))
        if ik.CUBE_POS == 0:
            tile[1, ik.UNIT_POS] = 1.0
        ik.sync_cube()
        out[ik.ABSOLUTE_POS] = tile[1, 3]

    message = mistake(stale, (2, 4), np.zeros(8, np.float32))
    assert line_of(stale, "tile[1, 3]") in message
    assert "unit 0 of cube 1 reads tile[1, 3], which is shared memory that was never" in message


def test_an_atomic_update_reads_and_so_does_a_local_array():
    @ik.kernel
    def forgetful(out, is_shared):
        bins, own = ik.shared(ik.i64, 4), ik.local(ik.i64, 4)
        if is_shared:
            ik.atomic_add(bins, 2, 1)
        else:
            out[ik.UNIT_POS] = own[ik.UNIT_POS]

    assert "bins[2], which is shared" in mistake(forgetful, (1, 4), integers(4), True)
    assert "own[0], which is local" in mistake(forgetful, (1, 4), integers(4), False)


def skips():
    if ik.UNIT_POS < 5:
        ik.sync_cube()


def goes_to_another():
    if ik.UNIT_POS < 5:
        ik.sync_cube()
    else:
        ik.sync_cube()


def comes_in_another_trip():
    for trip in range(2):
        if trip == ik.UNIT_POS // 5:
            ik.sync_cube()


def leaves_a_loop_early():
    for _ in range(2 - ik.UNIT_POS // 5):
        ik.sync_cube()


def returns_too_late():
    if ik.UNIT_POS < 5:
        ik.sync_cube()
    if ik.UNIT_POS >= 5:
        return
    ik.sync_cube()


def skips_a_plane_op():
    if ik.UNIT_POS < 5:
        ik.plane_sum(1)


DIVERGENT = [
    skips,
    goes_to_another,
    comes_in_another_trip,
    leaves_a_loop_early,
    returns_too_late,
    skips_a_plane_op,
]


@pytest.mark.parametrize("function", DIVERGENT)
def test_divergence(function):
    message = mistake(ik.kernel(function), (1, 8))
    assert "reached by units 0 to 4 but not by units 5 to 7" in message
    assert "test_checking.py:" in message


@pytest.mark.parametrize("function", DIVERGENT[:-1])
def test_the_cpu_raises_for_a_divergent_barrier_too(function):
    with pytest.raises(irkit.IRError, match=r"test_checking.py:\d+"):
        ik.kernel(function)[1, 8]()


def test_units_that_returned_are_not_waited_for():
    @ik.kernel
    def early(out):
        if ik.UNIT_POS < 40:
            ik.sync_cube()
        else:
            out[ik.UNIT_POS] = 7
            return
        if ik.PLANE_POS == 1:
            out[ik.UNIT_POS] = ik.plane_sum(out[63])

    for launcher in (early.interpret, early):
        out = integers(64)
        launcher[1, 64](out)
        assert out.tolist() == [0] * 32 + [56] * 8 + [7] * 24


@pytest.mark.parametrize("grid", [(1, 2), (2, 1)])
@pytest.mark.parametrize("setter", [0, 1])
def test_waiting_for_a_flag(grid, setter):
    @ik.kernel
    def wait(flag, spins):
        if setter == ik.ABSOLUTE_POS:
            ik.atomic_store(flag, 0, 1, ordering="release")
            return
        count = 0
        while ik.atomic_load(flag, 0, ordering="acquire") == 0:
            count += 1
            spins[0] = count
            ik.spin_loop()

    message = mistake(wait, grid, integers(1), integers(1))
    assert "waits in this loop for another unit" in message
    assert line_of(wait, "while") in message


@pytest.mark.parametrize("grid", [(1, 3), (3, 1)])
def test_locks_wait_too(grid):
    @ik.kernel
    def spin_lock(lock):
        while ik.atomic_exchange(lock, 0, 1, ordering="acquire") == 1:
            pass
        ik.atomic_store(lock, 0, 0, ordering="release")

    @ik.kernel
    def ticket_lock(lock):
        ticket = ik.atomic_add(lock, 0, 1)
        while ik.atomic_load(lock, 1) != ticket:
            pass
        ik.atomic_add(lock, 1, 1)

    assert "waits" in mistake(spin_lock, grid, integers(1))
    assert "waits" in mistake(ticket_lock, grid, integers(2))


def test_a_cube_that_waits_together():
    @ik.kernel
    def gather(arrived):
        if ik.UNIT_POS == 0:
            ik.atomic_add(arrived, 0, 1)
        ik.sync_cube()
        while ik.atomic_load(arrived, 0) < ik.CUBE_COUNT:
            ik.sync_cube()

    gather.interpret[1, 4](integers(1))
    assert "waits" in mistake(gather, (2, 4), integers(1))


def test_a_loop_with_barriers_may_run_on_one_units_count():
    @ik.kernel
    def rounds(done):
        count = 0
        while done[0] == 0:
            ik.sync_cube()
            count += 1 if ik.UNIT_POS == 1 else 0
            if count == 600:
                done[0] = count
            ik.sync_cube()

    done = integers(1)
    rounds.interpret[1, 2](done)
    assert done[0] == 600


def test_lock_free_loops_do_not_wait(capsys):
    @ik.kernel
    def multiply(product, queue, done):
        while True:
            old = ik.atomic_load(product, 0)
            if ik.atomic_compare_exchange(product, 0, old, old * 2) == old:
                break
        while ik.atomic_add(queue, 0, 1) < 1500:
            done[ik.ABSOLUTE_POS] += 1
        if ik.ABSOLUTE_POS == 0:
            print("once", 1.5, True)

    product, done = np.ones(1, np.int64), integers(12)
    multiply.interpret[3, 4](product, integers(1), done)
    assert (product[0], done.sum()) == (2**12, 1500)
    assert capsys.readouterr().out == "once 1.5 True\n"


def test_a_long_loop_that_ends_through_memory_does_not_wait():
    @ik.kernel
    def slow(x):
        trips = 0
        while x[0] < 2:
            trips += 1
            if trips % 1100 == 0:
                x[0] += 1

    x = integers(1)
    slow.interpret[1, 1](x)
    assert x[0] == 2


def test_planes_combine_in_the_stated_order():
    @ik.kernel
    def sums(x, total, through):
        if ik.UNIT_POS == 3:
            return
        total[ik.UNIT_POS] = ik.plane_sum(x[ik.UNIT_POS])
        through[ik.UNIT_POS] = ik.plane_inclusive_sum(x[ik.UNIT_POS])

    x = np.random.default_rng(0).standard_normal(29).astype(np.float32) * 1000
    live = np.arange(29) != 3
    butterfly = scan = np.pad(x * live, (0, 3))
    for distance in (1, 2, 4, 8, 16):
        butterfly = butterfly + butterfly[np.arange(32) ^ (16 // distance)]
        scan = scan + np.pad(scan, (distance, 0))[:32]
    for launcher in (sums.interpret, sums):
        total, through = np.zeros_like(x), np.zeros_like(x)
        launcher[1, 29](x, total, through)
        assert np.array_equal(total, butterfly[:29] * live)
        assert np.array_equal(through, scan[:29] * live)
