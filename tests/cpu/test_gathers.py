"""Accesses that are not contiguous: they give the interpreter's results, and avoid slow gathers."""

import numpy as np
import pytest

import irkit.kernel as ik


def llvm_of(kernel, cube_dim, *arguments):
    return kernel.compile(*arguments, cube_dim=cube_dim, target="x86_64-linux-gnu", cpu="x86-64-v4")


@ik.kernel(bounds="unchecked")
def spread(x, y, start: ik.Const, stride: ik.Const):
    at = start + stride * ik.UNIT_POS
    y[at] = x[at]


@pytest.mark.parametrize("dtype", [np.bool_, np.uint8, np.float16, np.float32, np.int64])
@pytest.mark.parametrize(("start", "stride"), [(1, 5), (0, 33), (70, -2)])
def test_a_constant_stride(launch, dtype, start, stride):
    x = np.random.default_rng(0).integers(0, 3, 1200).astype(dtype)
    launch(spread, 1, 35, x, np.zeros_like(x), start, stride)


def test_a_constant_stride_needs_no_gather():
    x = np.zeros(1200, np.float32)
    assert "llvm.masked" not in llvm_of(spread, 32, x, x, 0, 33)


@ik.kernel
def sum_segments(starts, picks, x, sums):
    total = 0
    for at in range(starts[ik.UNIT_POS], starts[ik.UNIT_POS + 1]):
        total += x[picks[at]]
    sums[ik.UNIT_POS] = total


def segments(count):
    random = np.random.default_rng(0)
    starts = np.cumsum([0, *random.integers(0, 6, count)])
    return starts, random.integers(0, 50, starts[-1]), np.arange(50), np.zeros(count, np.int64)


def test_a_divergent_loop_of_gathers_runs_one_unit_at_a_time(launch):
    launch(sum_segments, 1, 37, *segments(37))
    assert "llvm.masked.gather" not in llvm_of(sum_segments, 37, *segments(37))


def test_a_lone_unit_is_checked():
    starts, picks, x, sums = segments(37)
    picks[-1] = 50
    with pytest.raises(IndexError, match="50"):
        sum_segments[1, 37](starts, picks, x, sums)


@ik.kernel(bounds="unchecked")
def copy_rows(x, y):
    for row in range(ik.UNIT_POS_Y, len(x), ik.CUBE_DIM_Y):
        y[row, ik.UNIT_POS_X] = x[row, ik.UNIT_POS_X]


def test_a_loop_whose_trips_differ_between_rows_needs_no_masks(launch):
    x = np.arange(11 * 32, dtype=np.float32).reshape(11, 32)
    launch(copy_rows, 1, (32, 4), x, np.zeros_like(x))
    assert "llvm.masked" not in llvm_of(copy_rows, (32, 4), x, x)
