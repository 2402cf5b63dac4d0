"""`optimize` settles, beats `canonicalize,cse`, and takes in users' passes."""

import importlib
import runpy
from pathlib import Path

import pytest

import irkit
from irkit.core import DeclarationError, Replacement
from irkit.core.builtin import StringAttr
from irkit.dialects import arith, memref
from irkit.passes import pipelines
from irkit.passes.pipelines import join_optimize, pattern_pass

TESTS = Path(__file__).parents[2]
CONTROL = runpy.run_path(str(TESTS / "scf" / "control_programs.py"))
BENCHMARK = runpy.run_path(str(TESTS / "benchmarks" / "programs.py"))

THROUGH_A_SLOT = """func.func @f(%x: i32) -> i32 {
  %slot = memref.alloca() : memref<i32>
  memref.store %x, %slot[] : memref<i32>
  %copy = memref.load %slot[] : memref<i32>
  %0 = arith.maxsi %x, %copy : i32
  %1 = arith.addi %0, %copy : i32
  return %1 : i32
}"""


@pytest.fixture(autouse=True)
def nothing_joined(monkeypatch):
    monkeypatch.setattr(pipelines, "_joined", {})


def after(pipeline, text):
    module = irkit.parse(text)
    irkit.PassManager(pipeline).run(module)
    return module


def size(module):
    return len(list(module.walk()))


@pytest.mark.parametrize("seed", range(20, 40))
def test_a_second_run_changes_nothing(seed, monkeypatch):
    monkeypatch.syspath_prepend(TESTS / "differential")
    whole = importlib.import_module("generator").generate(seed).text
    for text in (whole, CONTROL["structured_program"](seed), CONTROL["graph_program"](seed)):
        assert not irkit.PassManager("optimize").run(after("optimize", text))


def test_a_function_that_has_shrunk_is_inlined():
    sums = " ".join(f"%v{n + 1} = arith.addi %v{n}, %v{n} : i8" for n in range(300))
    module = after(
        "optimize",
        f"""func.func private @big(%v0: i8) -> i8 {{ {sums} return %v0 : i8 }}
        func.func @f(%x: i8) -> i8 {{
          %0 = call @big(%x) : (i8) -> i8
          %1 = call @big(%0) : (i8) -> i8
          return %1 : i8
        }}""",
    )
    assert [op.name for op in module.walk()] == ["builtin.module", "func.func", "func.return"]


@pytest.mark.parametrize("shape", BENCHMARK["SHAPES"])
def test_it_leaves_fewer_ops_than_canonicalize_and_cse(shape, mlir_opt):
    text = BENCHMARK["generate"](shape, 3_000)
    left = size(after("optimize", text))
    assert left < size(after("canonicalize,cse", text))
    assert left < size(irkit.parse(mlir_opt(text, "--canonicalize", "--cse")))


@pytest.mark.parametrize(
    ("stages", "expected"),
    [
        (["before-promotion"], {True}),
        (["after-promotion"], {False}),
        (["both"], {True, False}),
        (["before-promotion", "after-promotion"], {True, False}),
    ],
)
def test_a_pass_joins_at_its_stage(stages, expected):
    saw_a_slot = set()

    def look(root):
        saw_a_slot.add(bool(list(root.walk(memref.Alloca))))

    for stage in stages:
        join_optimize(stage)(look)
    after("optimize", THROUGH_A_SLOT)
    assert saw_a_slot == expected


def test_a_pattern_joins_in_one_line_and_the_other_passes_follow_it_up():
    def double_by_shifting(op: arith.AddI) -> Replacement:
        if op.lhs is not op.rhs:
            return None
        return arith.ShLI(op.lhs, arith.Constant.build(1, op.result.type))

    join_optimize()(pattern_pass(double_by_shifting))
    body = after("optimize", THROUGH_A_SLOT).lookup("f").body.entry
    assert [op.name for op in body.ops] == ["arith.constant", "arith.shli", "func.return"]


def test_lambdas_do_not_replace_each_other():
    ran = set()
    join_optimize()(lambda root: ran.add("first"))
    join_optimize()(lambda root: ran.add("second"))
    after("optimize", THROUGH_A_SLOT)
    assert ran == {"first", "second"}


def test_a_pass_that_is_defined_again_replaces_itself():
    ran = []
    for version in (1, 2):
        names = {"join_optimize": join_optimize, "ran": ran, "__name__": "cell"}
        exec(f"@join_optimize('before-promotion')\ndef note(root): ran.append({version})", names)
    after("optimize", THROUGH_A_SLOT)
    assert ran == [2]


def test_the_rounds_are_bounded():
    rounds = []

    def never_settles(op: arith.AddI):
        rounds.append(op)
        op.set_attribute("round", StringAttr(str(len(rounds))))

    join_optimize()(never_settles)
    after("optimize{max-rounds=3}", THROUGH_A_SLOT)
    assert len(rounds) == 3


@pytest.mark.parametrize(("stage", "words"), [("last", "is one of"), (print, "with parentheses")])
def test_a_wrong_stage(stage, words):
    with pytest.raises(DeclarationError, match=words):
        join_optimize(stage)
