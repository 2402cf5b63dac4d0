"""Ten times the input makes about ten times the calls, and depth takes no stack."""

import cProfile
import pstats

import pytest

import irkit

HEAD = """func.func @f(%a: i32, %p: i1, %m: memref<i32>) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %r0 = arith.muli %a, %a : i32
"""


def nested_conditionals(size):
    level = "scf.if %p {{ %v{0} = arith.muli %a, %r0 : i32 memref.store %v{0}, %m[] : memref<i32>\n"
    return HEAD + "".join(map(level.format, range(size))) + "}" * size + "return }"


def nested_loops(size):
    level = """scf.for %i{0} = %zero to %a step %one : i32 {{
        %v{0} = arith.muli %a, %r0 : i32
        memref.store %v{0}, %m[] : memref<i32>
    """
    return HEAD + "".join(map(level.format, range(size))) + "}" * size + "return }"


def long_row(size):
    piece = """
        %s{0} = scf.for %i = %zero to %two step %one iter_args(%x = %r{0}) -> i32 : i32 {{
          %loaded = memref.load %m[] : memref<i32>
          %y = arith.muli %x, %loaded : i32
          scf.yield %y : i32
        }}
        %r{1} = scf.if %p -> i32 {{
          %y = arith.muli %s{0}, %a : i32
          scf.yield %y : i32
        }} else {{
          scf.yield %s{0} : i32
        }}"""
    pieces = "".join(piece.format(number, number + 1) for number in range(size))
    return f"{HEAD}{pieces} memref.store %r{size}, %m[] : memref<i32> return }}"


PIPELINES = [
    "loop-invariant-code-motion,control-flow-sink,if-to-select,canonicalize",
    "unroll{factor=2 max-size=64}",
]


def calls_made(pipeline, module):
    profile = cProfile.Profile()
    profile.runcall(irkit.PassManager.parse(pipeline, verify=False).run, module)
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("shape", [nested_conditionals, nested_loops, long_row])
@pytest.mark.parametrize(
    "pipeline",
    [*PIPELINES, *(f"convert-scf-to-cf,{each}" for each in PIPELINES), "convert-to-llvm"],
)
def test_work_grows_linearly(shape, pipeline):
    small, large = (calls_made(pipeline, irkit.parse(shape(size))) for size in (40, 400))
    assert large < 15 * small


@pytest.mark.parametrize("shape", [nested_conditionals, nested_loops])
def test_depth_beyond_the_recursion_limit(shape):
    module = irkit.parse(shape(2_000))
    steps = "loop-invariant-code-motion,control-flow-sink,if-to-select,unroll{max-size=32}"
    irkit.PassManager.parse(f"{steps},convert-scf-to-cf,{steps}").run(module)
    assert not any(op.name.startswith("scf.") for op in module.walk())
