"""Random programs do the same after each memory pass, and MLIR's passes leave no fewer slots."""

import os

import pytest

import irkit
from irkit.core import POISON, UndefinedBehavior
from irkit.core.interfaces.memory import StackAllocation
from irkit.dialects import arith, llvm, memref

SEEDS = range(int(os.environ.get("IRKIT_MEMORY_SEEDS", 25)))
INPUTS = [(1, 2, 3), (7, -5, 2), (2, 2, 1), (3, 0, -1)]
PIPELINES = [
    "gvn mem2reg merge-copies",
    "sroa mem2reg gvn",
    "mem2reg convert-scf-to-cf gvn",
    "convert-scf-to-cf merge-copies gvn sroa mem2reg",
]
COUNTED = (arith.AddI, arith.SubI, arith.MulI, arith.DivSI, arith.CmpI, memref.Load, llvm.Load)


@pytest.fixture
def work(monkeypatch):
    """Grows by one for each computation or load that the interpreter runs."""
    ran = []

    def counting(evaluate):
        return lambda op, *operands: ran.append(op) or evaluate(op, *operands)

    for cls in COUNTED:
        monkeypatch.setattr(cls, "evaluate", counting(cls.evaluate))
    return ran


def observe(module, work):
    """For each input, all that can be seen and the work done; None if the run is undefined."""
    seen = []
    program = irkit.interpret(module, externals={"emit": seen.append})
    runs = []
    for arguments in INPUTS:
        seen.clear()
        work.clear()
        try:
            seen.append(program.main(*arguments))
            runs.append((list(seen), len(work)))
        except UndefinedBehavior:
            runs.append(None)
    return runs


def assert_refines(before, after, step):
    for old, new in zip(before, after, strict=True):
        if old is None:
            continue
        assert new is not None, f"{step} made a run undefined"
        for expected, found in zip(old[0], new[0], strict=True):
            assert expected is POISON or found == expected, step
        if step == "gvn" and POISON not in old[0]:
            assert new[1] <= old[1], "gvn made a path longer"


@pytest.mark.parametrize("seed", SEEDS)
def test_each_pass_keeps_the_meaning_and_settles(seed, memory_program, work):
    original = irkit.parse(memory_program(seed))
    expected = observe(original, work)
    for pipeline in PIPELINES:
        module, before = original.clone(), expected
        for step in pipeline.split():
            irkit.PassManager.parse(step).run(module)
            after = observe(module, work)
            assert_refines(before, after, step)
            before = after
            assert not irkit.PassManager.parse(step).run(module), f"{step} did not settle"


def slot_count(module):
    return sum(StackAllocation in op.interfaces for op in module.walk())


@pytest.mark.parametrize("pipeline", ["mem2reg", "sroa,mem2reg"])
def test_mlir_leaves_no_fewer_slots(pipeline, memory_program, mlir_opt):
    for seed in SEEDS[::3]:
        module = irkit.parse(memory_program(seed))
        irkit.PassManager.parse("convert-scf-to-cf,simplify-cfg").run(module)
        theirs = irkit.parse(mlir_opt(str(module), f"--pass-pipeline=builtin.module({pipeline})"))
        irkit.PassManager.parse(pipeline).run(module)
        assert slot_count(module) <= slot_count(theirs), seed


@pytest.mark.parametrize("lowering", ["", "convert-scf-to-cf"])
def test_gvn_settles_with_the_passes_that_move_ops(lowering, memory_program):
    moving = "gvn,control-flow-sink,loop-invariant-code-motion,if-to-select,simplify-cfg,dce"
    for seed in SEEDS[::3]:
        module = irkit.parse(memory_program(seed))
        irkit.PassManager.parse(lowering).run(module)
        manager = irkit.PassManager.parse(f"mem2reg,{moving}", verify=False)
        assert not all(manager.run(module) for _ in range(10)), seed
