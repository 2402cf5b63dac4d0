"""Faults that other kernel compilers have shipped, on the interpreter and on the CPU."""

import gc
import math
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import irkit.kernel as ik


@pytest.fixture(params=["interpreter", "cpu"])
def launcher(request):
    """Makes a function into something to subscript with a grid."""
    if request.param == "cpu":
        return ik.kernel
    return lambda function: ik.kernel(function).interpret


def remainder(a, b):
    return a % b


def short_circuit(d):
    return d != 0 and 8 // d > 1


def plus_position(big):
    return big + ik.UNIT_POS


def to_half(a):
    return ik.f16(a)


def to_single(a):
    return ik.f32(a)


def product(a, b):
    return a * b


def quotient(a, b):
    return a / b


def floor_quotient(a, b):
    return a // b


def through_a_byte(a):
    return int(ik.i8(a)) * 1000 + int(ik.u8(a))


def untaken(a, zero):
    return a // zero + (1 << 2**62 * zero) if zero else a


def signs(a, zero):
    return math.copysign(a, zero) - math.copysign(a, -zero)


def difference_with_itself(a):
    return a - a


def power(a, b):
    return a**b


def loop_of_no_trips(count, d):
    total = 0
    for _ in range(count):
        total += 50 % d
    return total


def condition_as_result(taken, p):
    return p if taken else False


def trips_near_the_limit(start, stop, step):
    trips = 0
    for _ in range(start, stop, step):
        trips += 1
    return trips


VALUES = [
    (remainder, (-11.0, 4.0), np.float64(1.0)),
    (remainder, (np.float32(2.5), 1), np.float32(0.5)),
    (remainder, (-9, 4), np.int64(3)),
    (short_circuit, (0,), np.False_),
    (plus_position, (np.uint64(2**60 + 1),), np.uint64(2**60 + 1)),
    (to_half, (1 + 2**-11 + 2**-30,), np.float16(1.0009765625)),
    (to_single, (2**60 + 2**36 + 1,), np.float32(2**60 + 2**37)),
    (product, (np.int32(50000), np.int32(50000)), np.int32(-1794967296)),
    (product, (math.inf, 0.0), np.float64("nan")),
    (quotient, (-3.0, -0.0), np.float64("inf")),
    (quotient, (math.nan, 0.0), np.float64("nan")),
    (floor_quotient, (np.int16(-32768), 5), np.int16(-6554)),
    (floor_quotient, (np.int64(-(2**63)), -1), np.int64(-(2**63))),
    (floor_quotient, (-9, 4), np.int64(-3)),
    (through_a_byte, (1000,), np.int64(-24 * 1000 + 232)),
    (untaken, (7, 0), np.int64(7)),
    (signs, (2.0, 0.0), np.float64(4.0)),
    (difference_with_itself, (math.inf,), np.float64("nan")),
    (power, (np.float32(-2), np.float32(5)), np.float32(-32)),
    (loop_of_no_trips, (0, 0), np.int64(0)),
    (condition_as_result, (True, False), np.False_),
    (trips_near_the_limit, (np.uint8(0), np.uint8(200), np.uint8(70)), np.int64(3)),
]


@pytest.mark.parametrize(("function", "operands", "expected"), VALUES)
def test_values(launcher, function, operands, expected):
    count = len(operands)

    def constant(out):
        out[0] = function(*operands)

    def at_run_time(out, a, b=0, c=0):
        out[1] = function(*(a, b, c)[:count])

    out = np.ones(2, expected.dtype)
    launcher(constant)[1, 1](out)
    launcher(at_run_time)[1, 1](out, *operands)
    np.testing.assert_equal(out, [expected, expected])


def test_a_masked_lane_is_not_counted(launcher):
    def largest(x, out):
        if len(x) <= ik.UNIT_POS:
            return
        out[ik.UNIT_POS] = ik.plane_max(x[ik.UNIT_POS])

    for dtype in (np.int32, np.float32):
        out = np.zeros(2, dtype)
        launcher(largest)[1, 3](np.array([-7, -3], dtype), out)
        assert out.tolist() == [-3, -3]


def test_a_store_in_a_loop_of_no_trips(launcher):
    def fill(out):
        for _ in range(ik.UNIT_POS % 2):
            out[ik.UNIT_POS] = 1

    out = np.full(40, 9)
    launcher(fill)[1, 40](out)
    assert out.tolist() == [9, 1] * 20


def test_equal_arrays_are_not_merged(launcher):
    def stamp(out):
        first, second = ik.shared(ik.i64, 4), ik.shared(ik.i64, 4)
        third, fourth = ik.local(ik.i64, 4), ik.local(ik.i64, 4)
        u = ik.UNIT_POS
        first[u], second[u], third[u], fourth[u] = 1, 20, 300, 4000
        ik.sync_cube()
        out[u] = first[3 - u] + second[3 - u] + third[u] + fourth[u]

    out = np.zeros(4, np.int64)
    launcher(stamp)[1, 4](out)
    assert out.tolist() == [4321] * 4


def test_a_load_stays_before_a_barrier_and_a_store_to_an_alias(launcher):
    def rotate(x, alias, out):
        u = ik.UNIT_POS
        neighbour = x[(u + 1) % len(x)]
        ik.sync_cube()
        own = x[u]
        alias[u] = neighbour
        out[u] = own

    x, out = np.arange(50), np.zeros(50, np.int64)
    launcher(rotate)[1, 50](x, x, out)
    assert (x.tolist(), out.tolist()) == ([*range(1, 50), 0], [*range(50)])


def test_a_store_through_a_view_is_seen_and_a_dead_index_is_harmless(launcher):
    def pick(out, never):
        own = ik.local(ik.i64, (2, 2))
        own[1, 0] = 1
        if ik.UNIT_POS == 1:
            own[1][:1][0] = 2
        if never:
            own[5, 0] = 3
        out[ik.UNIT_POS] = own[1, 0]

    out = np.zeros(3, np.int64)
    launcher(pick)[1, 3](out, False)
    assert out.tolist() == [1, 2, 1]


def test_a_copy_keeps_the_bits_of_a_nan(launcher):
    def copy(x, out):
        out[0] = x[0]

    out = np.zeros(1, np.float32)
    launcher(copy)[1, 1](np.array([0x7FA00001], np.uint32).view(np.float32), out)
    assert out.view(np.uint32)[0] == 0x7FA00001


def test_each_cube_has_its_own_shared_memory(launcher):
    def stamp(out):
        tile = ik.shared(ik.i64, 8)
        tile[ik.UNIT_POS] = ik.CUBE_POS
        ik.sync_cube()
        out[ik.CUBE_POS, ik.UNIT_POS] = tile[7 - ik.UNIT_POS]

    out = np.zeros((50, 8), np.int64)
    launcher(stamp)[50, 8](out)
    assert out.tolist() == [[cube] * 8 for cube in range(50)]


def test_barriers_under_conditions_in_loops(launcher):
    def count(out, rows, columns):
        counter = ik.shared(ik.i64, 1)
        if ik.UNIT_POS == 0:
            counter[0] = 0
        for i in range(rows):
            for j in range(columns):
                if i < rows:
                    ik.sync_cube()
                if i * columns + j == ik.UNIT_POS:
                    counter[0] += 1
                if j < columns:
                    ik.sync_cube()
        out[ik.UNIT_POS] = counter[0]

    out = np.zeros(20, np.int64)
    launcher(count)[1, 20](out, 3, 2)
    assert out.tolist() == [6] * 20


def test_a_division_in_a_divergent_branch_before_a_barrier(launcher):
    def divide(d, out):
        tile = ik.shared(ik.i64, 40)
        u = ik.UNIT_POS
        tile[u] = -1
        if u % 2 == 0:
            tile[u] = 60 // d[u]
        ik.sync_cube()
        out[u] = tile[39 - u]

    d, out = np.array([3, 0] * 20), np.zeros(40, np.int64)
    launcher(divide)[1, 40](d, out)
    assert out.tolist() == [-1, 20] * 20
    d[18] = 0
    with pytest.raises(ZeroDivisionError, match=r"test_known_faults.py:\d+"):
        launcher(divide)[1, 40](d, out)


def test_code_outlives_all_but_its_launcher(launcher):
    def fill(out):
        out[ik.UNIT_POS] = 5

    launch = launcher(fill)[1, 4]
    launch(np.zeros(4))
    del fill
    gc.collect()
    out = np.zeros(4)
    launch(out)
    assert out.tolist() == [5] * 4


def test_a_first_launch_from_many_threads(launcher):
    def fill(out, number):
        out[ik.ABSOLUTE_POS] = number

    kernel, start = launcher(fill), threading.Barrier(8)

    def launch(number):
        out = np.zeros(64, np.int64)
        start.wait()
        kernel[2, 32](out, number)
        return set(out.tolist())

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(launch, range(8))) == [{number} for number in range(8)]


PROGRAM = """
import numpy as np
import irkit.kernel as ik
from helpers import answer

@ik.kernel
def ask(out):
    out[0] = answer()

out = np.zeros(1, np.int64)
ask[1, 1](out)
print(out[0])
"""


def test_editing_a_helper_recompiles(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    environment = {**os.environ, "IRKIT_CACHE_DIR": str(tmp_path / "cache")}
    for answer in ("1", "2"):
        (tmp_path / "helpers.py").write_text(f"def answer():\n    return {answer}\n")
        command = [sys.executable, "-B", tmp_path / "program.py"]
        assert subprocess.check_output(command, env=environment, text=True).strip() == answer
    assert any((tmp_path / "cache").iterdir())


@pytest.mark.parametrize("units", [1, 4])
def test_any_nonzero_byte_of_a_bool_array_is_true(launcher, units):
    def choose(mask, out):
        table = ik.local(ik.i64, 2)
        table[0], table[1] = 10, 20
        for i in range(ik.UNIT_POS, len(mask), ik.CUBE_DIM):
            out[i] = table[int(mask[i])] + int(mask[i])

    mask = np.array([0, 1, 2, 254, 255], np.uint8).view(bool)
    out = np.zeros(5, np.int64)
    launcher(choose)[1, units](mask, out)
    assert out.tolist() == np.where(mask, 21, 10).tolist()
