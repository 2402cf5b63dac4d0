"""Lowered kernels give the results of NumPy and of the checking interpreter."""

import math
import subprocess
import sys
from pathlib import Path

import classic_kernels
import numpy as np
import pytest
from fake_driver import nvidia_tool

import irkit
import irkit.kernel as ik

HERE = Path(__file__).parent
RANDOM = np.random.default_rng(0)


def assert_agrees(function, grid, *arrays):
    kernel = ik.kernel(function)
    expected, found = [each.copy() for each in arrays], [each.copy() for each in arrays]
    kernel.interpret[grid](*expected)
    kernel[grid](*found)
    for wanted, got in zip(expected, found, strict=True):
        np.testing.assert_array_equal(got, wanted)


def test_reduction_and_matmul(on_gpu):
    x, sums = np.arange(200, dtype=np.float32), np.zeros(1, np.float32)
    ik.kernel(classic_kernels.reduction)[1, 256](x, sums)
    assert sums[0] == x.sum()
    a, b = RANDOM.integers(-4, 4, (2, 16, 16)).astype(np.float32)
    c = np.zeros_like(a)
    ik.kernel(classic_kernels.matmul)[1, (16, 16)](a, b.T, c)
    np.testing.assert_array_equal(c, a @ b.T)


@pytest.mark.parametrize("grid", [((2, 3, 2), (3, 2, 2)), (1, (1, 2, 70))])
def test_positions(on_gpu, grid):
    def positions(out):
        row = out[ik.ABSOLUTE_POS]
        row[0], row[1], row[2] = ik.ABSOLUTE_POS_X, ik.ABSOLUTE_POS_Y, ik.ABSOLUTE_POS_Z
        row[3], row[4], row[5] = ik.CUBE_COUNT, ik.PLANE_POS, ik.UNIT_POS_PLANE

    assert_agrees(positions, grid, np.zeros((144, 6), np.int64))


@pytest.mark.parametrize(("units", "type"), [(32, ik.f64), (45, ik.f32), (7, ik.f16), (39, ik.i8)])
def test_plane_ops_with_partial_planes_and_returned_units(on_gpu, units, type):
    def planes(x, out, votes):
        u = ik.UNIT_POS
        v = x[u]
        out[u, 0] = ik.plane_sum(v)
        if u % 5 == 0:
            return
        out[u, 1], out[u, 2] = ik.plane_prod(v), ik.plane_min(v)
        out[u, 3], out[u, 4] = ik.plane_inclusive_sum(v), ik.plane_exclusive_sum(v)
        out[u, 5], out[u, 6] = ik.plane_shuffle_xor(v, 3), ik.plane_shuffle_down(v, u - 3)
        if ik.PLANE_POS == 0:
            ik.sync_plane()
            votes[u, 0], votes[u, 1] = ik.plane_ballot(v > 0), ik.plane_elect()
        votes[u, 2], votes[u, 3] = ik.plane_all(u % 5 != 0), ik.plane_any(u == 5)

    x = (RANDOM.standard_normal(units) * (30 if type is ik.i8 else 1)).astype(type)
    assert_agrees(planes, (1, units), x, np.zeros((units, 7), type), np.zeros((units, 4), np.int64))


def test_returned_units_pass_through_barriers(on_gpu):
    def thinning(x):
        tile, u = ik.shared(ik.i64, 40), ik.UNIT_POS
        for trip in range(x[40]):
            tile[u] = x[u] + ik.plane_sum(trip)
            ik.sync_cube()
            if u >= 36 - 9 * trip:
                return
            x[u] += tile[u // 2]
            ik.sync_cube()

    assert_agrees(thinning, (1, 40), np.array([*range(40), 6]))


def test_faults_reach_the_host_and_are_cleared(on_gpu):
    @ik.kernel
    def divide(x, shift):
        value = x[ik.UNIT_POS + shift]
        ik.sync_cube()
        x[ik.UNIT_POS] = 12 // value

    with pytest.raises(IndexError, match=r"results.py:\d+: index 3 .* of 'x', which has size 3"):
        divide[1, 3](np.ones(3, np.int32), 1)
    with pytest.raises(ZeroDivisionError):
        divide[1, 3](np.arange(3, dtype=np.int32), 0)
    x = np.arange(1, 4, dtype=np.int32)
    divide[1, 3](x, 0)
    assert x.tolist() == [12, 6, 4]


def test_a_barrier_that_only_some_reach_is_a_fault(on_gpu):
    @ik.kernel
    def diverging(x):
        if x[0] > ik.UNIT_POS:
            ik.sync_cube()

    diverging[1, 40](np.array([40]))
    with pytest.raises(irkit.IRError, match="only some of the live units reach this barrier"):
        diverging[1, 40](np.array([33]))


def test_shared_memory_over_48_kilobytes(on_gpu):
    def far_apart(x):
        tile = ik.shared(ik.f32, 15_000)
        tile[ik.UNIT_POS * 4999] = x[ik.UNIT_POS]
        ik.sync_cube()
        x[ik.UNIT_POS] = tile[(3 - ik.UNIT_POS) * 4999]

    assert_agrees(far_apart, (1, 4), np.arange(4, dtype=np.float32))


def test_atomic_sums_keep_subnormals(on_gpu):
    def add(x, total):
        ik.atomic_add(total, ik.UNIT_POS // 2, x[ik.UNIT_POS])

    x = np.array([1e-45, 3e-44, 1.5, 1e-40], np.float32)
    assert_agrees(add, (1, 4), x, np.zeros(2, np.float32))


@pytest.mark.parametrize(("type", "tolerance"), [(ik.f32, 1e-6), (ik.f64, 1e-14), (ik.bf16, 1e-2)])
def test_math(on_gpu, type, tolerance):
    @ik.kernel
    def functions(x, out):
        out[0], out[1], out[2] = math.sin(x[0]), math.erf(x[0]), x[0] ** x[1]
        out[3] = x[2] % x[1]

    out = np.zeros(4, type)
    functions[1, 1](np.array([0.5, 3, 2.0**70], type), out)
    expected = [math.sin(0.5), math.erf(0.5), 0.125, 1]
    np.testing.assert_allclose(out.astype(float), expected, rtol=tolerance)


def test_print(on_gpu, capfd):
    @ik.kernel
    def show(x, big):
        print("100%d", x[0], big, -ik.CUBE_DIM, x[0] > 0)

    show[1, 1](np.array([1.5], np.float32), np.uint64(2**64 - 1))
    assert capfd.readouterr().out == "100%d 1.5 18446744073709551615 -1 True\n"


def run_python(*arguments):
    command = [sys.executable, *arguments]
    finished = subprocess.run(command, cwd=HERE, capture_output=True, encoding="utf-8")
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def test_generated_kernels():
    nvidia_tool("ptxas")
    pytest.importorskip("cuda.bindings")
    assert "8 of 8 agree" in run_python("run_generated.py", "--kernels=8", "--most-units=100")


@pytest.mark.gpu
def test_generated_kernels_on_hardware():
    assert "300 of 300 agree" in run_python("run_generated.py", "--kernels=300", "--real")


@pytest.mark.gpu
def test_the_language_suite_on_hardware():
    run_python("-m", "pytest", "-p", "rerouting", "--gpu=real", "../kernel/language")
