"""Which accesses prefetch."""

import numpy as np

import irkit
import irkit.kernel as ik
from irkit.core import Target
from irkit.passes.targets import lower_kernel, lowering_for


def prefetches(kernel, cube_dim, *arguments):
    module = irkit.parse(kernel.compile(*arguments, cube_dim=cube_dim, emit="ir"))
    lower_kernel(module, lowering_for(Target("x86_64-linux-gnu", "x86-64-v4")))
    return str(module).count("llvm.prefetch")


@ik.kernel(bounds="unchecked")
def smooth(x, gain, y):
    i = ik.ABSOLUTE_POS + 1
    y[i] = (x[i - 1] + x[i] + x[i + 1]) * gain[ik.UNIT_POS]


def test_each_line_of_each_moving_stream_is_prefetched_once():
    x = np.zeros(18, np.float32)
    assert prefetches(smooth, 16, x, x, x) == 2
    assert prefetches(smooth, 16, x.astype(np.float64), x, x) == 3


def test_tiles_and_strided_arrays_are_not_prefetched():
    x = np.zeros(64, np.float32)
    assert prefetches(smooth, (16, 2), x, x, x) == 0
    assert prefetches(smooth, 16, x[::2], x, x[::2]) == 0


def test_prefetching_past_the_end_changes_nothing(launch):
    x = np.arange(62, dtype=np.float32)
    launch(smooth, 3, 20, x, x[:20].copy(), np.zeros_like(x))


@ik.kernel(bounds="unchecked")
def add_rows(rows, sums):
    for row in range(len(rows)):
        sums[ik.ABSOLUTE_POS] += rows[row, ik.ABSOLUTE_POS]


def test_an_address_that_a_loop_repeats_is_not_prefetched():
    rows = np.zeros((2, 16), np.float32)
    assert prefetches(add_rows, 16, rows, rows[0]) == 1
