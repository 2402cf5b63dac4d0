"""Every pass on control flow keeps what random programs do."""

import random
import runpy
from pathlib import Path

import numpy as np
import pytest

import irkit
from irkit.core import UndefinedBehavior, revision

GENERATORS = runpy.run_path(str(Path(__file__).with_name("control_programs.py")))
structured_program, graph_program = GENERATORS["structured_program"], GENERATORS["graph_program"]

SETTLING = ["loop-invariant-code-motion", "control-flow-sink", "if-to-select"]
PASSES = [*SETTLING, "canonicalize", "unroll", "unroll{max-trips=0 factor=3}"]
INPUTS = [(1, 2, True), (3, 7, False), (-5, 3, True), (7, 7, False)]


def after(pipeline, module):
    copy = module.clone()
    irkit.PassManager.parse(pipeline).run(copy)
    return copy


def program(kind, seed):
    if kind == "graph":
        return irkit.parse(graph_program(seed))
    lowerings = {"scf": "cse", "cf": "cse,convert-scf-to-cf"}
    return after(lowerings[kind], irkit.parse(structured_program(seed)))


def outcome(function, arguments):
    first, second = np.array([3, 1, 2, 6], np.int32), np.array([5, 2, 7, 1], np.int32)
    is_aliased = arguments[0] == arguments[1]
    result = function(*arguments, first, first if is_aliased else second)
    return result, first.tolist(), second.tolist()


def defined_outcomes(module):
    function, outcomes = irkit.interpret(module).f, {}
    for arguments in INPUTS:
        try:
            outcomes[arguments] = outcome(function, arguments)
        except UndefinedBehavior:
            continue
    return outcomes


@pytest.mark.parametrize("kind", ["scf", "cf", "graph"])
@pytest.mark.parametrize("seed", range(20))
def test_passes_keep_the_outcome(kind, seed):
    module = program(kind, seed)
    expected = defined_outcomes(module)
    for pipeline in [*PASSES, ",".join(random.Random(seed).sample(PASSES, len(PASSES)))]:
        changed = after(pipeline, module)
        function = irkit.interpret(changed).f
        assert {each: outcome(function, each) for each in expected} == expected, pipeline
        if pipeline in SETTLING:
            start = revision()
            irkit.PassManager.parse(pipeline).run(changed)
            assert revision() == start, pipeline


@pytest.mark.parametrize("seed", range(12))
def test_native_code_agrees(seed):
    module = irkit.parse(structured_program(seed))
    expected = defined_outcomes(module)
    function = irkit.jit(after(",".join(PASSES), module), opt_level=2 * (seed % 2)).f
    assert {each: outcome(function, each) for each in expected} == expected


@pytest.mark.parametrize("seed", range(3))
def test_passes_refine_the_llvm_dialect(seed):
    manager = irkit.PassManager.parse(",".join(["convert-to-llvm", *PASSES]), check_each=True)
    manager.run(irkit.parse(structured_program(seed)))
    assert not manager.checker.skipped


def test_mlir_runner_agrees_on_the_lowered_programs(run_in_mlir):
    functions, calls, expected = [], [], []
    for seed in range(25):
        outcomes = defined_outcomes(irkit.parse(structured_program(seed)))
        if INPUTS[0] in outcomes:
            functions.append(structured_program(seed, f"f{seed}"))
            expected.append(outcomes[INPUTS[0]][0])
            calls.append(f"""
                memref.copy %first, %m : memref<4xi32> to memref<4xi32>
                memref.copy %second, %n : memref<4xi32> to memref<4xi32>
                %r{seed} = call @f{seed}(%a, %b, %p, %m, %n)
                    : (i32, i32, i1, memref<4xi32>, memref<4xi32>) -> i32
                vector.print %r{seed} : i32""")
    module = irkit.parse(f"""
        {"".join(functions)}
        memref.global constant @first : memref<4xi32> = dense<[3, 1, 2, 6]>
        memref.global constant @second : memref<4xi32> = dense<[5, 2, 7, 1]>
        func.func @main() {{
          %a = arith.constant 1 : i32
          %b = arith.constant 2 : i32
          %p = arith.constant true
          %first = memref.get_global @first : memref<4xi32>
          %second = memref.get_global @second : memref<4xi32>
          %m = memref.alloca() : memref<4xi32>
          %n = memref.alloca() : memref<4xi32>
          {"".join(calls)}
          return
        }}""")
    assert len(expected) > 15
    for pipeline in ("", ",".join(["convert-scf-to-cf", *PASSES])):
        assert list(map(int, run_in_mlir(after(pipeline, module)).split())) == expected


@pytest.mark.parametrize("kind", ["scf", "cf", "graph"])
def test_canonicalize_leaves_no_more_than_mlir(kind, mlir_opt):
    generate = graph_program if kind == "graph" else structured_program
    text = "".join(generate(seed, name=f"f{seed}") for seed in range(100))
    # MLIR keeps stack memory that is never read, which would hide what irkit misses.
    text = text.replace("%local = memref.alloca() : memref<4xi32>", "").replace("%local", "%n")
    module = after("convert-scf-to-cf" if kind == "cf" else "", irkit.parse(text))
    theirs = irkit.parse(mlir_opt(str(module), "--canonicalize", "--cse"))
    ours = after("canonicalize,cse", module)
    assert len(list(ours.walk())) <= 1.02 * len(list(theirs.walk()))
