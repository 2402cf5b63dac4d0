"""Right passes get through the check, and what it could not run is reported."""

import importlib
import random
import runpy
from pathlib import Path

import pytest

import irkit
from irkit.bundled import MODULES
from irkit.core import Replacement, apply_patterns
from irkit.core.checking.checker import RefinementChecker
from irkit.dialects import arith, func, llvm

TESTS = Path(__file__).parents[1]
CONTROL = runpy.run_path(str(TESTS / "scf" / "control_programs.py"))
OPTIMIZING = [name for name, module in MODULES["pass"].items() if ".optimize." in module]

FREEDOMS = {
    "poison that becomes a number": """
        func.func @f(%x: i8) -> i8 {
          %big = arith.constant 100 : i8
          %0 = arith.addi %x, %big overflow<nsw> : i8
          %1 = arith.subi %0, %big : i8
          return %1 : i8
        }""",
    "an undefined division that goes": """
        func.func @f(%x: i8, %y: i8) -> i8 {
          %unused = arith.divsi %x, %y : i8
          return %x : i8
        }""",
    "frozen poison": """
        llvm.func @f(%x: i32, %c: i1) -> i32 {
          %poison = llvm.mlir.poison : i32
          %0 = llvm.select %c, %poison, %x : i1, i32
          %1 = llvm.freeze %0 : i32
          llvm.return %1 : i32
        }""",
    "memory that was never written": """
        func.func @f(%x: i32, %c: i1) -> i32 {
          %slot = memref.alloca() : memref<i32>
          scf.if %c { memref.store %x, %slot[] : memref<i32> }
          %0 = memref.load %slot[] : memref<i32>
          return %0 : i32
        }""",
    "NaNs in results and globals": """
        memref.global @g : memref<f32> = dense<0.0>
        func.func @f(%x: f32) -> f32 {
          %one = arith.constant 1.0 : f32
          %nan = arith.constant 0xFFC00123 : f32
          %0 = arith.addf %x, %nan : f32
          %1 = arith.mulf %0, %one : f32
          %g = memref.get_global @g : memref<f32>
          memref.store %1, %g[] : memref<f32>
          return %1 : f32
        }""",
    "fast-math identities": """
        func.func @f(%x: f32, %y: f32) -> (f32, f32, f32) {
          %zero = arith.constant 0.0 : f32
          %0 = arith.mulf %x, %zero fastmath<fast> : f32
          %1 = arith.addf %y, %zero fastmath<nsz> : f32
          %2 = arith.subf %x, %x fastmath<nnan, ninf> : f32
          return %0, %1, %2 : f32, f32, f32
        }""",
    "an address": """
        func.func @f() -> index {
          %m = memref.alloc() : memref<2xi32>
          %0 = memref.extract_aligned_pointer_as_index %m : memref<2xi32> -> index
          return %0 : index
        }""",
    "an assertion, which prints once it is lowered": """
        func.func @f(%x: i8, %c: i1) {
          vector.print %x : i8
          cf.assert %c, "failed"
          return
        }""",
    "an allocation of any size": """
        func.func @f(%size: index) {
          %m = memref.alloc(%size) : memref<?xi8>
          memref.dealloc %m : memref<?xi8>
          return
        }""",
    "a raw pointer": """
        llvm.func @f(%p: !llvm.ptr, %x: i32) -> i32 {
          llvm.store %x, %p : i32, !llvm.ptr
          %0 = llvm.load %p : !llvm.ptr -> i32
          llvm.return %0 : i32
        }""",
    "a private function fitted to its call": """
        func.func private @g(%x: i32, %unused: i32) -> i32 attributes {no_inline} {
          %0 = arith.muli %x, %x : i32
          return %0 : i32
        }
        func.func @f(%y: i32) -> i32 {
          %three = arith.constant 3 : i32
          %0 = call @g(%three, %y) : (i32, i32) -> i32
          return %0 : i32
        }""",
}


@pytest.fixture
def engines(monkeypatch):
    monkeypatch.syspath_prepend(TESTS / "differential")
    return importlib.import_module("engines")


def skipped_by(steps, text, inputs=64):
    checker = RefinementChecker(inputs=inputs)
    module = irkit.parse(text, allow_unregistered=True)
    irkit.PassManager(steps, instrumentation=[checker]).run(module)
    return checker.skipped


@pytest.mark.parametrize("pipeline", ["optimize,convert-to-llvm", "convert-to-llvm,optimize"])
@pytest.mark.parametrize("case", FREEDOMS)
def test_what_a_pass_is_free_to_change(case, pipeline):
    assert skipped_by(pipeline, FREEDOMS[case]) == {}


def test_fast_math_allows_another_order():
    def reassociate(op: arith.AddF) -> Replacement:
        inner = op.lhs.op
        if not isinstance(inner, arith.AddF):
            return None
        return arith.AddF(inner.lhs, arith.AddF(inner.rhs, op.rhs))

    text = """func.func @f(%x: f32, %y: f32, %z: f32) -> f32 {
      %0 = arith.addf %x, %y fastmath<reassoc> : f32
      %1 = arith.addf %0, %z fastmath<reassoc> : f32
      return %1 : f32
    }"""
    assert skipped_by([lambda root: apply_patterns(root, [reassociate])], text, 500) == {}


def test_undef_may_become_any_value():
    def choose_seven(op: llvm.Undef) -> Replacement:
        return llvm.Constant.build(7, op.result.type)

    text = "llvm.func @f() -> i8 { %0 = llvm.mlir.undef : i8 llvm.return %0 : i8 }"
    assert skipped_by([lambda root: apply_patterns(root, [choose_seven])], text) == {}


@pytest.mark.parametrize("seed", range(12))
def test_the_bundled_passes_on_random_programs(seed, engines):
    shuffled = ",".join(
        [*random.Random(seed).sample(OPTIMIZING, len(OPTIMIZING)), "convert-to-llvm"]
    )
    text = importlib.import_module("generator").generate(seed).text
    for pipeline in ("optimize,convert-to-llvm", engines.CUBECL_PIPELINE, shuffled):
        assert f"p{seed}" not in skipped_by(pipeline, text, inputs=3)
        skipped_by(pipeline, CONTROL["structured_program"](seed), inputs=3)


@pytest.mark.parametrize(
    ("parameter", "body", "reason"),
    [
        ("i1", '"other.op"() : () -> ()', "'other.op' op has no `evaluate` method"),
        ("i1", 'scf.if %x { "other.op"() : () -> () }', "on some inputs, 'other.op' op has no"),
        ("i1", "call @outside() : () -> ()", "@outside is only declared"),
        ("tensor<2xi8>", "", "no value of tensor<2xi8> is known"),
        ("i1", "cf.br ^loop ^loop: cf.br ^loop ^end:", "no input was defined and ended: the"),
        ("i1", "ub.unreachable ^end:", "no input was defined and ended: the program reached"),
    ],
)
def test_a_function_that_cannot_be_run_is_reported(parameter, body, reason):
    text = f"""
        func.func private @outside()
        func.func @f(%x: {parameter}) {{ {body} return }}
        func.func @fine() {{ %unused = arith.constant 0 : i8 return }}"""
    skipped = skipped_by("dce", text, inputs=8)
    assert list(skipped) == ["f"]
    assert skipped["f"].startswith(reason)


def test_a_public_function_that_goes_is_reported():
    def erase(function: func.Func):
        function.erase()

    skipped = skipped_by([erase], "func.func @f() { return } func.func private @g() { return }")
    assert skipped == {"f": "after 'erase', it is no longer defined"}
