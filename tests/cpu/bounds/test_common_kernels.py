"""Usual kernels lose their checks, and all cubes but those at an edge pass the guards."""

import copy
import math

import numpy as np
import pytest

import irkit
import irkit.kernel as ik
from irkit.core import Builder, revision
from irkit.dialects import arith, cube, scf
from irkit.kernel.checking import run_checked

from .common_kernels import EXAMPLES

# What has to stay in the unchecked copy.
DATA_DEPENDENT = {"gather": ["x"]}
INNER_CONDITIONS = {"tree_reduction", "scan", "searching", "bitonic_tile", "bitonic_step"}


def translated(name, **options):
    example = EXAMPLES[name]
    kernel = ik.kernel(example.function, **options)
    return irkit.parse(kernel.compile(*example.arguments, cube_dim=example.cube_dim, emit="ir"))


def simplified(name, step="remove-bounds-checks", **options):
    module = translated(name, **options)
    irkit.PassManager.parse(f"optimize,{step}").run(module)
    module.verify()
    return module


def guards(module):
    return [op for op in module.walk(scf.If) if "cube.likely" in op.attributes]


def unchecked_ops(module):
    forks = guards(module)
    checked = {op for fork in forks for op in fork.else_region.walk()}
    return [op for op in module.walk() if op not in checked and op not in forks]


@pytest.mark.parametrize("name", EXAMPLES)
def test_unchecked_copy_has_no_checks_or_edge_conditions(name):
    ops = unchecked_ops(simplified(name))
    stops = [getattr(op, "array", op.name) for op in ops if isinstance(op, cube.Stopping)]
    assert stops == DATA_DEPENDENT.get(name, [])
    assert any(isinstance(op, scf.If) for op in ops) == (name in INNER_CONDITIONS)


@pytest.mark.parametrize("name", EXAMPLES)
def test_only_edges_fail_the_guard(name):
    example, module = EXAMPLES[name], simplified(name)
    for fork in guards(module):
        with Builder.at_start(fork.else_region.entry):
            cube.Print(("\n",), [])
    expected, actual, printed = (
        copy.deepcopy(example.arguments),
        copy.deepcopy(example.arguments),
        [],
    )
    run_checked(translated(name), example.cubes, expected)
    run_checked(module, example.cubes, actual, write=printed.append)
    np.testing.assert_equal(actual, expected)
    assert len("".join(printed)) == example.edges * math.prod(np.atleast_1d(example.cube_dim))


@pytest.mark.parametrize("name", ["clamped", "periodic", "chosen_neighbours"])
def test_neighbours_are_contiguous_away_from_the_edges(name):
    choosing = (arith.MinSI, arith.MaxSI, arith.RemSI, arith.RemUI, arith.Select)
    assert not [op for op in unchecked_ops(simplified(name)) if isinstance(op, choosing)]


@pytest.mark.parametrize("name", ["saxpy", "stencil", "flat_matmul", "row_loop", "convolution"])
def test_ignored_bounds_need_no_conditions(name):
    ops = unchecked_ops(simplified(name, bounds="ignore"))
    assert not [op for op in ops if isinstance(op, scf.If)]


@pytest.mark.parametrize(
    ("name", "arrays"),
    [
        ("stencil", {"out"}),
        ("transpose", set()),
        ("convolution", set()),
        ("tree_reduction", {"out"}),
        ("bitonic_tile", {"x"}),
    ],
)
def test_without_a_budget_nothing_is_copied(name, arrays):
    module = simplified(name, "remove-bounds-checks{budget=0}")
    assert not guards(module)
    assert {op.array for op in module.walk(cube.CheckIndex)} == arrays


def test_copies_stay_within_the_budget():
    sizes = {}
    for budget in (0, 20, 80, 1500):
        module = simplified("ragged_matmul", f"remove-bounds-checks{{budget={budget}}}")
        sizes[budget] = sum(len(list(fork.else_region.walk())) for fork in guards(module))
        assert sizes[budget] <= budget
    assert 0 < sizes[80] < sizes[1500]


def test_a_kernel_with_nothing_to_remove_is_not_touched():
    module = translated("unconditional", bounds="unchecked")
    before = revision()
    irkit.PassManager.parse("remove-bounds-checks").run(module)
    assert revision() == before
