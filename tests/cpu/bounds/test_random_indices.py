"""No check is lost: random kernels print and fault the same before and after the pass."""

import random
import re

import numpy as np
import pytest

import irkit
from irkit.dialects import cube
from irkit.kernel.checking import run_checked

from .index_programs import ARRAYS, DATA_SIZE, EXTREMES, LARGEST, random_kernel

FAULTS = (IndexError, ZeroDivisionError, AssertionError)


def outcome(module, cubes, sizes, data, scalars):
    arrays = [np.broadcast_to(np.int8(1), (sizes[name],)) for name in ARRAYS]
    printed = []
    try:
        run_checked(module, cubes, [*arrays, data, *scalars], write=printed.append)
    except FAULTS as fault:
        return "".join(printed), str(fault)
    return "".join(printed), None


def after(pipeline, module):
    copy = module.clone()
    irkit.PassManager.parse(pipeline).run(copy)
    copy.verify()
    return copy


def draw_number(rng):
    return rng.choice(EXTREMES) if rng.random() < 0.15 else rng.randint(-2, 9)


def draw_size(rng):
    return rng.choice([LARGEST, LARGEST - 1]) if rng.random() < 0.1 else rng.randint(0, 14)


def compare_at_edges(original, changed, rng):
    """An array that was too small grows to just fit, or to just miss, and the launch repeats."""
    cubes = rng.choice([(1, 1, 1), (2, 1, 1), (3, 1, 1), (1, 2, 1)])
    sizes = {name: draw_size(rng) for name in ARRAYS}
    data = np.array([draw_number(rng) for _ in range(DATA_SIZE)])
    scalars = [draw_number(rng), draw_number(rng)]
    for _ in range(4):
        expected = outcome(original, cubes, sizes, data, scalars)
        assert outcome(changed, cubes, sizes, data, scalars) == expected, (cubes, sizes, scalars)
        fault = re.search(r"index (\d+) .* of '(\w)'", expected[1] or "")
        if fault is None:
            return
        index, name = int(fault[1]), fault[2]
        sizes[name] = min(index + (sizes[name] == index or rng.random() < 0.7), LARGEST)


def check_seed(seed, launches):
    original = random_kernel(seed)
    prepared = after("optimize" if seed % 2 else "cse", original)
    changed = after("remove-bounds-checks", prepared)
    rng = random.Random(seed)
    for _ in range(launches):
        compare_at_edges(original, changed, rng)


@pytest.mark.parametrize("seed", range(60))
def test_random_kernels_do_the_same(seed):
    check_seed(seed, launches=3)


def test_random_kernels_give_the_pass_work():
    kernels = [after("cse", random_kernel(seed)) for seed in range(8)]
    unguarded = [after("remove-bounds-checks{budget=0}", kernel) for kernel in kernels]
    counts = [
        sum(len(list(k.walk(cube.CheckIndex))) for k in each) for each in (kernels, unguarded)
    ]
    assert counts[1] < 0.9 * counts[0]
    assert sum("cube.likely" in str(after("remove-bounds-checks", k)) for k in kernels) >= 4
