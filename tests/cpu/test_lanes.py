"""Kernels without barriers: masks, shapes of accesses, and loops that units leave apart."""

import mmap

import numpy as np
import pytest

import irkit.kernel as ik

random = np.random.default_rng(7)


@ik.kernel
def saxpy(a, x, y):
    i = ik.ABSOLUTE_POS
    if i < len(x):
        y[i] += a * x[i]


@pytest.mark.parametrize("units", [1, 3, 17, 100, 1024])
def test_any_cube_size(units):
    x, y = random.random((2, 1500), np.float32)
    expected = y + np.float32(2) * x
    saxpy[-(-len(x) // units), units](2.0, x, y)
    np.testing.assert_array_equal(y, expected)


@ik.kernel
def number_cells(out):
    x, y, z = ik.ABSOLUTE_POS_X, ik.ABSOLUTE_POS_Y, ik.ABSOLUTE_POS_Z
    if z >= out.shape[0] or y >= out.shape[1] or x >= out.shape[2]:
        return
    out[z, y, x] = x + 100 * y + 10000 * z


@pytest.mark.parametrize("units", [(16, 4, 1), (4, 4, 2), (5, 3, 2), (1, 7, 1), (48, 2, 2)])
def test_cubes_of_three_dimensions(units):
    out = np.zeros((5, 9, 50), np.int32)
    number_cells[tuple(-(-n // d) for n, d in zip(out.shape[::-1], units, strict=True)), units](out)
    z, y, x = np.indices(out.shape)
    np.testing.assert_array_equal(out, x + 100 * y + 10000 * z)


@ik.kernel
def strided(x, out, stride: ik.Const, start: ik.Const):
    u = ik.UNIT_POS
    out[len(out) - 1 - u] = x[start + stride * u]


@pytest.mark.parametrize(("stride", "start"), [(-1, 36), (2, 0), (3, 1), (4, 3), (5, 0), (-2, 72)])
def test_constant_strides(stride, start):
    x, out = random.random(200), np.zeros(37)
    strided[1, 37](x, out, stride, start)
    np.testing.assert_array_equal(out[::-1], x[start + stride * np.arange(37)])


@pytest.fixture
def before_a_hole():
    """An array of floats whose last element is followed by a page that cannot be read."""
    import ctypes

    pages = mmap.mmap(-1, 2 * mmap.PAGESIZE)
    floats = np.frombuffer(pages, np.float32)
    hole = ctypes.c_void_p(floats.ctypes.data + mmap.PAGESIZE)
    assert ctypes.CDLL(None).mprotect(hole, mmap.PAGESIZE, 0) == 0
    return floats[: mmap.PAGESIZE // 4]


def test_no_lane_reads_past_the_end(before_a_hole):
    before_a_hole[:] = np.arange(len(before_a_hole))
    y = np.zeros(21, np.float32)
    saxpy[1, 64](1.0, before_a_hole[-21:], y)
    np.testing.assert_array_equal(y, before_a_hole[-21:])
    out = np.zeros(32, np.float32)
    strided[1, 32](before_a_hole[-94:], out, 3, 0)
    np.testing.assert_array_equal(out[::-1], before_a_hole[-94::3])


def test_inactive_lanes_do_not_divide(launch):
    @ik.kernel
    def divide(a, b, out):
        i = ik.UNIT_POS
        if b[i] != 0:
            out[i] = a[i] // b[i] + a[i] % b[i]

    a, b = random.integers(-99, 99, 50), random.integers(-2, 3, 50)
    a[b == -1] = np.iinfo(np.int64).min
    launch(divide, 1, 50, a, b, np.zeros(50, np.int64))


def test_an_inactive_row_loads_nothing(launch):
    @ik.kernel(bounds="unchecked")
    def rows(places, table, out):
        x, y = ik.UNIT_POS_X, ik.UNIT_POS_Y
        total = 0
        for trip in range(len(table)):
            if places[y] < len(table):
                total += table[places[y]] * trip
        out[y, x] = total

    places = np.array([0, 1 << 50, 2, 1 << 44, 1 << 45, 1, 0, 1 << 60])
    launch(rows, 1, (16, 8), places, np.array([3, 5, 7]), np.zeros((8, 16), np.int64))


def test_loops_that_units_leave_apart(launch):
    @ik.kernel
    def collatz(steps, peaks, limit):
        n, count, peak = ik.ABSOLUTE_POS + 1, 0, 0
        for _ in range(limit):
            if n == 1:
                break
            count += 1
            if n % 2 == 0:
                n //= 2
                continue
            n = 3 * n + 1
            peak = max(peak, n)
            if peak > 5000:
                return
        steps[ik.ABSOLUTE_POS] = count
        peaks[ik.ABSOLUTE_POS] = peak

    launch(collatz, 2, 70, np.zeros(140, np.int32), np.zeros(140, np.int64), 30)


@ik.kernel
def strided_sum(x, out, start, stop, step):
    total = 0
    for i in range(start + ik.UNIT_POS, stop, step):
        total += x[i - start] + 1
    out[ik.UNIT_POS] = total


@pytest.mark.parametrize("start", [0, -150, 2**63 - 301])
@pytest.mark.parametrize(("length", "step"), [(0, 80), (79, 80), (80, 80), (300, 80), (300, 7)])
def test_a_range_from_the_unit(start, length, step):
    x, out = random.integers(0, 99, length), np.zeros(80, np.int64)
    strided_sum[1, 80](x, out, start, start + length, step)
    assert list(out) == [(x[unit::step] + 1).sum() for unit in range(80)]


@ik.kernel
def by_rows(a, out):
    row, column = ik.ABSOLUTE_POS // a.shape[1], ik.ABSOLUTE_POS % a.shape[1]
    if row < len(a):
        out[row, column] = a[row, column] + 1000 * row + column


@pytest.mark.parametrize("width", [1, 5, 16, 100, 512])
def test_rows_by_division(width):
    a = random.integers(0, 9, (13, width))
    out = np.zeros_like(a)
    by_rows[-(-a.size // 128), 128](a, out)
    np.testing.assert_array_equal(out, a + 1000 * np.arange(13)[:, None] + np.arange(width))


def test_a_narrow_index_wraps_inside_a_vector(launch):
    @ik.kernel
    def wrapping(table, out, start):
        out[ik.UNIT_POS] = table[ik.u8(ik.UNIT_POS + start)]

    launch(wrapping, 1, 32, np.arange(300), np.zeros(32, np.int64), 250)


@pytest.mark.parametrize("units", [5, 64, 300])
def test_local_arrays(launch, units):
    @ik.kernel
    def sort_rows(a):
        own = ik.local(ik.i32, 4)
        for i in range(4):
            place = i
            while place > 0 and own[place - 1] > a[ik.UNIT_POS, i]:
                own[place] = own[place - 1]
                place -= 1
            own[place] = a[ik.UNIT_POS, i]
        for i in range(4):
            a[ik.UNIT_POS, i] = own[i]

    a = random.integers(0, 99, (units, 4), np.int32)
    expected = np.sort(a)
    sort_rows[1, units](a)
    np.testing.assert_array_equal(a, expected)


def test_each_unit_chooses_its_array(launch):
    @ik.kernel
    def choose(flags, a, b, out):
        chosen = a if flags[ik.UNIT_POS] else b
        out[ik.UNIT_POS] = chosen[ik.UNIT_POS]
        flags[ik.UNIT_POS] = len(chosen) > 40

    launch(choose, 1, 40, random.random(40) < 0.5, np.arange(40), -np.arange(50), np.zeros(40))


def test_short_vectors_and_switches(launch):
    kernel = """
    cube.kernel @k(%out: !cube.buffer<?xi64, contiguous>) cube_dim [20, 1, 1] {
      %u = cube.builtin unit_pos
      %at = arith.index_cast %u : i64 to index
      %steps = arith.constant dense<[1, 10, 100]> : vector<3xi64>
      %same = vector.broadcast %u : i64 to vector<3xi64>
      %v = scf.index_switch %at -> vector<3xi64>
      case 1 {
        %placed = vector.insert %u, %steps[%at] : i64 into vector<3xi64>
        scf.yield %placed : vector<3xi64>
      }
      case 17 {
        %mixed = vector.shuffle %same, %steps [5, 0, 3] : vector<3xi64>, vector<3xi64>
        scf.yield %mixed : vector<3xi64>
      }
      default {
        %product = arith.muli %same, %steps : vector<3xi64>
        scf.yield %product : vector<3xi64>
      }
      %first = vector.extract %v[0] : i64 from vector<3xi64>
      %sum = vector.reduction <add>, %v, %first : vector<3xi64> into i64
      %p = cube.address %out[%u] : !cube.buffer<?xi64, contiguous>
      cube.store %p, %sum : !cube.ptr<i64>
      cube.return
    }"""
    out = np.zeros(20, np.int64)
    launch(kernel, 1, (20, 1, 1), out)
    assert list(out[[1, 2, 17]]) == [103, 224, 218]


def test_the_fault_names_an_index_that_failed():
    @ik.kernel
    def gather(places, table, out):
        if ik.UNIT_POS % 2:
            out[ik.UNIT_POS] = table[places[ik.UNIT_POS]]

    places = np.zeros(100, np.int64)
    places[::2], places[77] = 1000, -4
    with pytest.raises(IndexError, match=r"index -4 is out of bounds .* 'table', which has size 9"):
        gather[1, 100](places, np.zeros(9), np.zeros(100))


def test_print_writes_numbers_as_python_does(capfd):
    @ik.kernel
    def show(x, small, bits):
        u = ik.UNIT_POS
        if u != 1:
            print("100%d", u, x[u], small[u], bits[u], u > 2)

    x = np.array([0.1, 0, -0.0, 1e16, 1.5e-5, 123456789.0, np.nan, -np.inf, 1 / 3, 1e15, 5e-324])
    small = np.linspace(0.1, 1.1, len(x), dtype=np.float32)
    bits = np.full(len(x), 2**64 - 1, np.uint64)
    show[1, len(x)](x, small, bits)
    lines = [f"100%d {u} {float(x[u])} {small[u]!s} {bits[u]} {u > 2}" for u in range(len(x))]
    assert capfd.readouterr().out.splitlines() == lines[:1] + lines[2:]
