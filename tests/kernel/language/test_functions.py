"""Math, bit functions, atomics, plane ops and positions."""

import itertools
import math

import numpy as np
import pytest

import irkit.kernel as ik

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

REALS = [-math.inf, -1e30, -2.5, -1, -0.3, -0.0, 0.0, 1e-40, 0.5, 1, 3.5, 1e30, math.inf, math.nan]
NAMES = "fabs sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh"
NAMES += " tanh asinh acosh atanh degrees radians floor ceil trunc isnan isinf isfinite"


def of_one(x, out, functions: ik.Const):
    for k, function in enumerate(functions):
        out[k, ik.UNIT_POS] = function(x[ik.UNIT_POS])


def of_two(x, y, out, functions: ik.Const):
    for k, function in enumerate(functions):
        out[k, ik.UNIT_POS] = function(x[ik.UNIT_POS], y[ik.UNIT_POS])


def results(engine, functions, *inputs, dtype=np.float64):
    out = np.zeros((len(functions), len(inputs[0])), dtype)
    engine(of_one if len(inputs) == 1 else of_two)[1, out.shape[1]](*inputs, out, tuple(functions))
    return out


def pairs_of(values, dtype):
    return [np.array(side, dtype) for side in zip(*itertools.product(values, values), strict=True)]


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_math_gives_nan_or_inf_as_numpy_does(engine, dtype):
    x = np.array(REALS, dtype)
    found = results(engine, [getattr(math, name) for name in NAMES.split()], x)
    limits = np.finfo(dtype)
    for name, row in zip(NAMES.split(), found, strict=True):
        wanted = getattr(np, name)(x.astype(float)).astype(dtype)
        assert np.array_equal(row, row.astype(dtype), equal_nan=True), f"{name} keeps the type"
        close = {"rtol": 4 * limits.eps, "atol": 64 * limits.smallest_subnormal}
        np.testing.assert_allclose(row, wanted, **close, err_msg=name)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_math_of_two_arguments(engine, dtype):
    limits = np.finfo(dtype)
    x, y = pairs_of([*REALS, limits.max / 2, limits.tiny], dtype)
    names = ["atan2", "copysign", "fmod", "pow", "hypot"]
    found = results(engine, [getattr(math, name) for name in names], x, y)
    for name, row in zip(names, found, strict=True):
        wanted = getattr(np, name)(x.astype(float), y.astype(float)).astype(dtype)
        close = {"rtol": 4 * limits.eps, "atol": limits.smallest_subnormal}
        np.testing.assert_allclose(row, wanted, **close, err_msg=name)


def test_exact_math_agrees_with_python(agrees):
    def exact(x, out):
        for i, value in enumerate(x):
            out[i, 0], out[i, 1] = math.modf(value)
            out[i, 2], out[i, 3] = math.frexp(value)
            out[i, 4], out[i, 5] = math.ldexp(value, -1070), math.ldexp(value / 1e300, 900)
            out[i, 6], out[i, 7] = math.remainder(value, 1), math.remainder(value, -0.7)
            out[i, 8], out[i, 9] = round(value), math.isclose(value, 2.5000001, rel_tol=1e-6)
            out[i, 10], out[i, 11] = divmod(value, -0.7)
            out[i, 12] = ik.fma(value, 0.1, -value / 10) + ik.clamp(value, -1, 2)
            out[i, 13] = math.dist((0, 3), (4, 0)) + math.factorial(5) + math.prod((value, 0.5))

    x = np.array([-2.5, -0.0, 0.5, 1.5, 2.5, 5e-324, 3e-310, 123456.789, 1e300])
    agrees(exact, x, np.zeros((len(x), 14)))


def test_rounding_gives_integers(agrees):
    def sample(x, table, out):
        for i, value in enumerate(x):
            out[i] = table[math.floor(value) + 1] + (math.ceil(value) << 40 | 1) + round(value) % 2
            out[i] += math.ceil(value) == value

    agrees(sample, np.array([-0.5, 0.5, 1.5, 2], np.float32), np.arange(4), np.zeros(4, int))


def test_math_that_numpy_lacks(engine):
    x = np.array([0.25, 1, 3], np.float32)
    functions = [math.erf, math.erfc, ik.rsqrt, lambda value: math.log(value, 3)]
    wanted = [[function(value) for value in x] for function in functions]
    np.testing.assert_allclose(results(engine, functions, x), wanted, rtol=5e-7)


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int64, np.uint64])
def test_functions_of_integers(engine, dtype):
    limits = np.iinfo(dtype)
    x, y = pairs_of([limits.min, limits.min + 1, 0, 1, 12, 90, limits.max - 1, limits.max], dtype)
    bits = limits.bits

    def digits(value):
        return f"{value % 2**bits:0{bits}b}"

    def saturated(value):
        return min(max(value, limits.min), limits.max)

    def reverse(value):
        return int(np.array(int(digits(value)[::-1], 2), np.uint64).astype(dtype))

    singles = {
        ik.count_ones: lambda a: digits(a).count("1"),
        ik.leading_zeros: lambda a: bits - len(digits(a).lstrip("0")),
        ik.trailing_zeros: lambda a: bits - len(digits(a).rstrip("0")),
        ik.reverse_bits: reverse,
        lambda a: a.bit_count(): int.bit_count,
        lambda a: math.isqrt(max(a, 0)): lambda a: math.isqrt(max(a, 0)),
    }
    doubles = {
        ik.mul_hi: lambda a, b: a * b >> bits,
        ik.saturating_add: lambda a, b: saturated(a + b),
        ik.saturating_sub: lambda a, b: saturated(a - b),
        math.gcd: math.gcd,
        math.lcm: math.lcm,
        min: min,
        max: max,
    }
    for table, inputs in ((singles, [x]), (doubles, [x, y])):
        found = results(engine, list(table), *inputs, dtype=np.uint64)
        for row, (function, oracle) in zip(found, table.items(), strict=True):
            wanted = list(map(oracle, *(each.tolist() for each in inputs)))
            assert row.tolist() == [each % 2**64 for each in wanted], function
            assert list(map(function, *inputs)) == wanted, f"{function} as plain Python"


def test_min_and_max_are_pythons(agrees):
    def extremes(x, y, out, n):
        for i in range(len(x)):
            out[i, 0], out[i, 1] = min(x[i], y[i]), max(x[i], y[i], 0)
            out[i, 2], out[i, 3] = max((y[i], x[i])), min(ik.u8(i), n)

    x, y = pairs_of([-1.0, 2.0, math.nan], np.float32)
    agrees(extremes, x, y, np.zeros((9, 4)), 257)


def test_bitcast(agrees):
    def reinterpret(x, bits):
        bits[0], bits[1] = ik.bitcast(x[0], ik.u32), ik.bitcast(1.0, ik.u64)
        x[1] = ik.bitcast(0x5F3759DF - (ik.bitcast(x[0], ik.i32) >> 1), ik.f32)

    agrees(reinterpret, np.array([2, 0], np.float32), np.zeros(2, np.uint64))


def test_positions(engine):
    def note(out):
        row = out[ik.ABSOLUTE_POS]
        row[0:3] = ik.ABSOLUTE_POS_X, ik.ABSOLUTE_POS_Y, ik.ABSOLUTE_POS_Z
        row[3:7] = ik.PLANE_POS, ik.UNIT_POS_PLANE, ik.CUBE_COUNT, ik.CUBE_DIM_Y * ik.PLANE_DIM

    out = np.zeros((6 * 40, 7), int)
    engine(note)[(3, 1, 2), (5, 4, 2)](out)
    cubes, units = np.divmod(np.arange(len(out)), 40)
    (cz, cy, cx), (uz, uy, ux) = (
        np.unravel_index(cubes, (2, 1, 3)),
        np.unravel_index(units, (2, 4, 5)),
    )
    wanted = np.broadcast_arrays(cx * 5 + ux, cy * 4 + uy, cz * 2 + uz, *divmod(units, 32), 6, 128)
    np.testing.assert_array_equal(out.T, wanted)


def test_atomics(engine):
    def update(cells, real):
        u = ik.UNIT_POS
        ik.atomic_add(cells, 0, u)
        ik.atomic_sub(cells, 1, 1, ordering="seq_cst")
        ik.atomic_min(cells, 2, 2**31 - 2 + u)
        ik.atomic_max(cells, 3, 2**31 - 2 + u)
        ik.atomic_and(cells, 4, ~ik.u32(1 << u))
        ik.atomic_or(cells, 5, 1 << u)
        ik.atomic_xor(cells, 6, u)
        ik.atomic_add(cells, 8, ik.atomic_exchange(cells, 7, 5))
        while True:
            old = ik.atomic_load(real, (0, 1), ordering="acquire")
            if ik.atomic_compare_exchange(real, (0, 1), old, old * 2) == old:
                break
            ik.spin_loop()
        ik.atomic_store(real, (0, 0), 3, ordering="release")

    cells, real = np.array([0, 9, 2**32 - 1, 0, 255, 0, 8, 1, 0], np.uint32), np.ones((1, 2), "f4")
    engine(update)[1, 4](cells, real)
    assert cells.tolist() == [6, 5, 2**31 - 2, 2**31 + 1, 240, 15, 8, 5, 16]
    assert real.tolist() == [[3, 16]]


def test_plane_ops(engine):
    def exchange(x, out):
        u = ik.UNIT_POS
        v, row = x[u], out[u]
        row[0:4] = ik.plane_sum(v), ik.plane_prod(v), ik.plane_min(v), ik.plane_max(v)
        row[4:6] = ik.plane_inclusive_sum(v), ik.plane_exclusive_sum(v > 5)
        row[6:10] = ik.plane_all(v), ik.plane_any(v > 250), ik.plane_ballot(v > 5), ik.plane_elect()
        row[10:13] = (
            ik.plane_broadcast(v, 2),
            ik.plane_shuffle(v, 3 - u),
            ik.plane_shuffle_xor(v, 1),
        )
        row[13:15] = ik.plane_shuffle_up(v, 1), ik.plane_shuffle_down(v, delta=1)
        row[15:] = ik.plane_sum(ik.vector(u, 1))

    out = np.zeros((4, 17), int)
    engine(exchange)[1, 4](np.array([200, 3, 100, 1], np.uint8), out)
    assert out[1].tolist() == [48, 96, 1, 200, 203, 1, 1, 0, 5, 0, 100, 100, 200, 200, 100, 6, 4]


def test_shared_memory_in_a_helper(engine):
    def reverse(value):
        tile = ik.shared(value.dtype, ik.CUBE_DIM)
        tile[ik.UNIT_POS] = value
        ik.sync_cube()
        return tile[ik.CUBE_DIM - 1 - ik.UNIT_POS]

    def twice(x):
        value = x[ik.ABSOLUTE_POS]
        x[ik.ABSOLUTE_POS] = reverse(reverse(value) * 2) + reverse(value)

    x = np.arange(10, dtype=np.int16)
    engine(twice)[2, 5](x)
    assert x.tolist() == [4, 5, 6, 7, 8, 19, 20, 21, 22, 23]


def test_what_needs_a_launch_says_so_in_plain_python():
    for use in (ik.sync_cube, lambda: ik.plane_sum(1), lambda: [0][ik.UNIT_POS]):
        with pytest.raises(RuntimeError, match="only in a kernel that is launched"):
            use()
