"""Checking each pass catches a wrong one, and names it, the pattern, the input and the results."""

import re
import runpy
from pathlib import Path

import pytest

import irkit
from irkit.cli import main
from irkit.core import Replacement, apply_patterns, run_passes
from irkit.core.checking.checker import RefinementError
from irkit.dialects import arith
from irkit.passes import pipelines

WRONG_FILE = Path(__file__).with_name("wrong.py")
runpy.run_path(str(WRONG_FILE), run_name="wrong")

QUARTER = """func.func @f(%x: i32) -> i32 {
  %four = arith.constant 4 : i32
  %quotient = arith.divsi %x, %four : i32
  return %quotient : i32
}"""
ASSERTING = """func.func @f(%x: i8, %y: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %safe = arith.cmpi ne, %y, %zero : i8
  cf.assert %safe, "no divisor"
  %quotient = arith.divui %x, %y : i8
  return %x : i8
}"""
USED_QUOTIENT = ASSERTING.replace("return %x", "return %quotient")

# The pass, the program, and what the error says of it.
CASES = {
    "signed division": ("divide-by-shifting", QUARTER, r"the result was -\d+, and is now -\d+"),
    "one input in billions": (
        "never-equal",
        """func.func @f(%x: i32) -> i1 {
          %magic = arith.constant 123456789 : i32
          %same = arith.cmpi eq, %x, %magic : i32
          return %same : i1
        }""",
        r"@f\(123456789\)",
    ),
    "new poison": (
        "promise-no-overflow",
        "func.func @f(%x: i64) -> i64 { %0 = arith.addi %x, %x : i64 return %0 : i64 }",
        "and is now poison",
    ),
    "the sign of zero": (
        "drop-float-zero",
        """func.func @f(%x: vector<4xf32>) -> vector<4xf32> {
          %0 = vector.extract %x[0] : f32 from vector<4xf32>
          %zero = arith.constant 0.0 : f32
          %1 = arith.addf %0, %zero : f32
          %2 = vector.broadcast %1 : f32 to vector<4xf32>
          return %2 : vector<4xf32>
        }""",
        r"was \(0.0, .* is now \(-0.0, ",
    ),
    "infinity and NaN": (
        "cancel-floats",
        "func.func @f(%x: f64) -> f64 { %0 = arith.subf %x, %x : f64 return %0 : f64 }",
        "was nan, and is now 0.0",
    ),
    "rounding": (
        "reassociate",
        """func.func @f(%x: f32, %y: f32, %z: f32) -> f32 {
          %0 = arith.addf %x, %y : f32
          %1 = arith.addf %0, %z : f32
          return %1 : f32
        }""",
        "the result was",
    ),
    "more than fast-math allows": (
        "multiply-by-adding",
        """func.func @f(%x: f32) -> f32 {
          %0 = arith.mulf %x, %x fastmath<fast> : f32
          return %0 : f32
        }""",
        r"the result was \S+\.\.\S+, and",
    ),
    "a store to an argument": (
        "drop-effect",
        "func.func @f(%x: i8, %m: memref<i8>) { memref.store %x, %m[] : memref<i8> return }",
        "argument 2 afterwards was",
    ),
    "arguments that overlap": (
        "assume-no-alias",
        """func.func @f(%x: i32, %y: i32, %a: memref<i32>, %b: memref<i32>) -> i32 {
          memref.store %x, %a[] : memref<i32>
          memref.store %y, %b[] : memref<i32>
          %0 = memref.load %a[] : memref<i32>
          return %0 : i32
        }""",
        "the result was",
    ),
    "a global that is no longer reached": (
        "drop-effect",
        """memref.global @g : memref<i8> = dense<7>
        func.func @f(%x: i8) {
          %g = memref.get_global @g : memref<i8>
          memref.store %x, %g[] : memref<i8>
          return
        }""",
        "the global @g was 0x.., and is now 0x07",
    ),
    "a global that was not reached": (
        "store-to-global-too",
        """memref.global @g : memref<i8> = dense<7>
        func.func @f(%x: i8) -> i8 {
          %one = arith.constant 1 : i8
          %0 = arith.muli %x, %one : i8
          return %0 : i8
        }""",
        "the global @g was 0x07, and is now",
    ),
    "printed text": (
        "drop-effect",
        "func.func @f(%x: i8) { vector.print %x : i8 return }",
        r"the output was '-?\d+\\n', and is now ''",
    ),
    "a dropped assertion": (
        "drop-effect",
        ASSERTING,
        r"its end was an abort \(assertion failed: no divisor\), and is now",
    ),
    "a new abort": ("never-equal", ASSERTING, "its end was a return, and is now an abort"),
    "a trap before its assertion": (
        "hoist-division",
        USED_QUOTIENT,
        "its end was an abort .* is now undefined: division by zero",
    ),
    "a trap out of its branch": (
        "hoist-division",
        """func.func @f(%x: i8, %y: i8, %c: i1) -> i8 {
          %0 = scf.if %c -> i8 {
            %quotient = arith.divui %x, %y : i8
            scf.yield %quotient : i8
          } else {
            scf.yield %x : i8
          }
          return %0 : i8
        }""",
        "is now undefined: division by zero",
    ),
    "a loop that no longer ends": (
        "stop-counting",
        """func.func @f(%x: i2) {
          %zero = arith.constant 0 : i2
          %one = arith.constant 1 : i2
          cf.br ^loop(%x : i2)
        ^loop(%left: i2):
          %next = arith.subi %left, %one : i2
          %done = arith.cmpi eq, %next, %zero : i2
          cf.cond_br %done, ^end, ^loop(%next : i2)
        ^end:
          return
        }""",
        "and now it does not end",
    ),
    "a private function, through its caller": (
        "divide-by-shifting",
        QUARTER.replace("@f", "private @g")
        + "func.func @f(%x: i32) -> i32 { %0 = call @g(%x) : (i32) -> i32 return %0 : i32 }",
        "the result was",
    ),
}


def violation(steps, text):
    module = irkit.parse(text)
    with pytest.raises(RefinementError) as caught:
        irkit.PassManager(steps, check_each=True).run(module)
    return str(caught.value)


@pytest.mark.parametrize("case", CASES)
def test_a_wrong_pattern_is_caught_and_named(case):
    name, text, words = CASES[case]
    message = violation(name, text)
    assert f"the pass '{name}' changed what @f(" in message
    assert f"the pattern '{name.replace('-', '_')}' did it" in message
    assert re.search(words, message), message


@pytest.mark.parametrize(
    "pipeline",
    ["cse,{},dce", "func.func(cse,{})", "builtin.module(any({}))", "convert-scf-to-cf,{}"],
)
def test_in_any_pipeline(pipeline):
    message = violation(pipeline.format("divide-by-shifting"), QUARTER)
    assert "the pass 'divide-by-shifting' changed" in message
    assert "3:3: note: the pattern 'divide_by_shifting' did it, at this 'arith.divsi'" in message


def test_in_an_inner_module():
    message = violation(
        "func.func(divide-by-shifting)", f"module {{ module @inner {{ {QUARTER} }} }}"
    )
    assert "changed what @inner::f(" in message


def test_inside_optimize(monkeypatch):
    monkeypatch.setattr(pipelines, "_joined", {})
    pipelines.join_optimize()(irkit.core.passes.get("divide-by-shifting"))
    assert "the pass 'divide-by-shifting' changed" in violation("optimize", QUARTER)


def test_among_right_patterns():
    def subtract_by_adding(op: arith.SubI) -> Replacement:
        return arith.AddI(op.lhs, op.rhs)

    def tidy(root):
        apply_patterns(root, [subtract_by_adding], canonical=True)

    message = violation(
        [tidy],
        """func.func @f(%x: i32, %y: i32) -> i32 {
          %one = arith.constant 1 : i32
          %0 = arith.muli %x, %one : i32
          %1 = arith.subi %0, %y : i32
          %2 = arith.muli %1, %one : i32
          return %2 : i32
        }""",
    )
    assert "4:11: note: the pattern 'subtract_by_adding' did it" in message


@pytest.mark.parametrize("inner_function", ["f", "g"])
def test_a_pass_is_blamed_and_not_the_right_one_that_it_runs(inner_function):
    def careless(root):
        for op in root.lookup("f").walk(arith.DivSI):
            op.lhs = op.rhs
        run_passes("canonicalize", root.lookup(inner_function))

    other = "func.func @g() { %unused = arith.constant 0 : i8 return }"
    message = violation([careless], QUARTER + other)
    assert "the pass 'careless' changed what @f(" in message


def test_the_command(tmp_path, capfd):
    source = tmp_path / "in.mlir"
    source.write_text(QUARTER, encoding="utf-8")
    command = ["opt", "--load", str(WRONG_FILE), str(source), "-p", "divide-by-shifting"]
    assert main(command) == 0
    capfd.readouterr()
    assert main([*command, "--check-each"]) == 1
    printed, errors = capfd.readouterr()
    assert not printed
    assert "in.mlir:1:1: error: the pass 'divide-by-shifting' changed what @f(" in errors
    assert "in.mlir:3:3: note: the pattern 'divide_by_shifting' did it" in errors
