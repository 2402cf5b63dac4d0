"""The dataflow analyses and the passes over control flow, against the interpreter."""

import os
import random

import pytest

import irkit
from irkit.core import Builder, revision
from irkit.core.analysis.constants import Constants
from irkit.core.analysis.integer_ranges import IntegerRanges
from irkit.core.builtin import FunctionType, i8, i32
from irkit.dialects import arith, func

SEEDS = range(int(os.environ.get("IRKIT_SEEDS", "40")))
INPUTS = [(0, 0), (1, -1), (7, 100), (-128, 127), (2, 2)]
PASSES = ["sccp", "dce", "remove-dead-values", "simplify-cfg", "inline", "symbol-dce"]


def behaviour(module):
    seen = []
    main = irkit.interpret(module, externals={"emit": seen.append}).main
    for arguments in INPUTS:
        seen.append(main(*arguments))
    return seen


def values_at_run_time(module):
    """Each i8 in `module`, with every number that it holds in some run."""
    blocks = [block for op in module.walk() for region in op.regions for block in region]
    values = [result for op in module.walk() for result in op.results]
    values += [argument for block in blocks for argument in block.arguments]
    values = [value for value in values if value.type is i8]
    with module.block:
        probe = func.Func("probe", FunctionType((i32, i8), ()), sym_visibility="private")
    for number, value in enumerate(values):
        with Builder.after(value.op) if value.op else Builder.at_start(value.block):
            func.Call.build(probe, [arith.Constant.build(number, i32), value])
    seen = set()
    externals = {"emit": lambda _: None, "probe": lambda at, held: seen.add((values[at], held))}
    main = irkit.interpret(module, externals=externals).main
    for arguments in INPUTS:
        main(*arguments)
    return seen


@pytest.mark.parametrize("seed", SEEDS)
def test_facts_hold_when_the_program_runs(random_program, seed):
    module = random_program(seed)
    constants, ranges = Constants(module), IntegerRanges(module)
    seen = values_at_run_time(module)
    assert seen
    for value, held in seen:
        assert value in constants.facts and value.block in constants.executable
        assert constants.constant(value) in (None, held)
        assert ranges.facts[value].includes(held)


@pytest.mark.parametrize("seed", SEEDS)
def test_passes_in_any_order_keep_behaviour_and_settle(random_program, seed):
    module = random_program(seed)
    expected = behaviour(module)
    for name in random.Random(seed).sample(PASSES, len(PASSES)):
        step = irkit.PassManager.parse(name)
        step.run(module)
        module.verify()
        assert behaviour(module) == expected, name
        settled = revision()
        step.run(module)
        assert revision() == settled, name


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_passes_keep_behaviour_after_lowering(random_program, seed):
    module = random_program(seed)
    expected = behaviour(module)
    order = random.Random(seed).sample(PASSES, len(PASSES))
    irkit.PassManager.parse(",".join(["convert-scf-to-cf", "convert-to-llvm", *order])).run(module)
    module.verify()
    assert behaviour(module) == expected


PRINTING = """
  func.func private @emit(%x: i8) {
    vector.print %x : i8
    return
  }
  func.func @start() {
    %a = arith.constant 7 : i8
    %b = arith.constant 100 : i8
    %0:2 = call @main(%a, %b) : (i8, i8) -> (i8, i8)
    call @emit(%0#0) : (i8) -> ()
    call @emit(%0#1) : (i8) -> ()
    return
  }
"""


@pytest.mark.parametrize("seed", SEEDS[::8])
def test_mlir_runs_the_optimized_program_as_it_runs_the_original(random_program, run_in_mlir, seed):
    def printed(module):
        declaration = "func.func private @emit(i8)"
        text = str(module).replace(declaration, "").replace("module {", f"module {{{PRINTING}", 1)
        return run_in_mlir(text, entry="start")

    module = random_program(seed)
    expected = printed(module)
    irkit.PassManager.parse(",".join(PASSES)).run(module)
    assert expected and printed(module) == expected


CUBECL_PIPELINE = (
    "canonicalize,finalize-memref-to-llvm,convert-index-to-llvm,convert-scf-to-cf,"
    "convert-cf-to-llvm,convert-math-to-llvm,convert-math-to-libm,convert-vector-to-llvm,"
    "convert-arith-to-llvm,convert-func-to-llvm,inline,reconcile-unrealized-casts,sccp,mem2reg,"
    "control-flow-sink,cse"
)


@pytest.mark.parametrize("seed", SEEDS[::8])
def test_what_is_inlined_after_lowering_compiles(random_program, seed):
    module = random_program(seed)
    expected = behaviour(module)
    with module.lookup("emit").body.add_block([i8]):
        func.Return()
    irkit.PassManager.parse(CUBECL_PIPELINE).run(module)
    main = irkit.jit(module).main
    results = [seen for seen in expected if isinstance(seen, tuple)]
    assert [main(*arguments) for arguments in INPUTS] == results
