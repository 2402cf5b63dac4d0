"""Lowered loops, as LLVM sees them."""

import re

import numpy as np
import pytest

import irkit
from irkit.core import Dialect, Operand, Pure, Result, implements, infer
from irkit.core.builtin import i32
from irkit.dialects import arith, scf
from irkit.passes.to_llvm import ToLLVMDialect

looping = Dialect("looping")


class Triangle(Pure, dialect=looping, name="triangle", syntax="{count} : {count.type}"):
    """The sum of the numbers below `count`."""

    count: Operand
    result: Result = infer("count")


@implements(ToLLVMDialect)
def lower_triangle(op: Triangle, rewriter, operands_info):
    zero, one = arith.Constant.build(0, i32), arith.Constant.build(1, i32)
    loop = scf.For.build(zero, operands_info[op.count], one, [zero])
    with loop.body.entry:
        scf.Yield([arith.AddI(loop.carried[0], loop.induction_variable)])
    return loop


def test_a_lowering_may_build_loops():
    terms = "".join(
        f"%t{n} = looping.triangle %n : i32 %s{n + 1} = arith.addi %s{n}, %t{n} : i32\n"
        for n in range(100)
    )
    module = irkit.parse(f"""
        func.func @f(%n: i32, %s0: i32) -> i32 {{ {terms} return %s100 : i32 }}""")
    assert irkit.jit(module, opt_level=0).f(5, 7) == 1007


@pytest.mark.parametrize("step", [1, 2, 3])
def test_llvm_vectorizes_a_counted_loop(step):
    module = irkit.parse(f"""
        func.func @sum(%lower: index, %upper: index, %m: memref<?xi32>) -> i32 {{
          %zero = arith.constant 0 : i32
          %step = arith.constant {step} : index
          %sum = scf.for %i = %lower to %upper step %step iter_args(%total = %zero) -> i32 {{
            %x = memref.load %m[%i] : memref<?xi32>
            %square = arith.muli %x, %x : i32
            %next = arith.addi %total, %square : i32
            scf.yield %next : i32
          }}
          return %sum : i32
        }}""")
    assert re.search(r"mul <\d+ x i32>", irkit.compile(module, "x86_64-linux-gnu", cpu="haswell"))
    values = np.arange(200, dtype=np.int32)
    assert irkit.jit(module).sum(3, 190, values) == (values[3:190:step] ** 2).sum()


def test_memrefs_pass_through_conditionals_and_selects():
    module = irkit.parse("""
        func.func @first(%c: i1, %a: memref<?xi32>, %b: memref<?xi32>) -> i32 {
          %zero = arith.constant 0 : index
          %m = scf.if %c -> memref<?xi32> {
            scf.yield %a : memref<?xi32>
          } else {
            scf.yield %b : memref<?xi32>
          }
          %x = memref.load %m[%zero] : memref<?xi32>
          return %x : i32
        }""")
    arrays = np.array([1], np.int32), np.array([2, 3], np.int32)
    for pipeline in ("", "if-to-select"):
        irkit.PassManager.parse(pipeline).run(module)
        assert [irkit.jit(module).first(c, *arrays) for c in (True, False)] == [1, 2]
