"""Faults that compilers have had in loops and conditionals."""

import numpy as np
import pytest

import irkit

MOVING = "loop-invariant-code-motion,if-to-select,control-flow-sink"
PIPELINES = {
    "plain": "",
    "optimized": "optimize",
    "moved": f"inline,canonicalize,{MOVING}",
    "moved as blocks": f"inline,convert-scf-to-cf,{MOVING},canonicalize",
    "unrolled": "inline,canonicalize,unroll{factor=2}",
    "unrolled as blocks": "inline,canonicalize,convert-scf-to-cf,unroll{factor=2}",
}


@pytest.fixture(params=["interpret", "jit"])
def engine(request):
    return getattr(irkit, request.param)


@pytest.fixture(params=PIPELINES)
def build(request, engine):
    def prepared(text):
        module = irkit.parse(text)
        irkit.PassManager.parse(PIPELINES[request.param]).run(module)
        return engine(module)

    return prepared


def counting_loop(name, keyword):
    return f"""
        func.func @{name}(%lower: i8, %upper: i8, %step: i8) -> i32 {{
          %zero = arith.constant 0 : i32
          %one = arith.constant 1 : i32
          %trips = scf.for {keyword} %i = %lower to %upper step %step
              iter_args(%count = %zero) -> i32 : i8 {{
            %next = arith.addi %count, %one : i32
            scf.yield %next : i32
          }}
          return %trips : i32
        }}"""


def test_a_counter_neither_wraps_nor_changes_its_sign(build):
    rows = [
        ("unsigned", 0, 200, 70),
        ("unsigned", 0, 250, 70),
        ("unsigned", 10, 255, 200),
        ("unsigned", 0, 255, 1),
        ("unsigned", 200, 100, 3),
        ("signed", -128, 127, 100),
        ("signed", 0, 127, 5),
        ("signed", -128, 127, 1),
        ("signed", 5, -5, 2),
    ]
    callers = [
        f"""func.func @row{number}() -> i32 {{
          %lower = arith.constant {lower} : i8
          %upper = arith.constant {upper} : i8
          %step = arith.constant {step} : i8
          %trips = call @{kind}(%lower, %upper, %step) : (i8, i8, i8) -> i32
          return %trips : i32
        }}"""
        for number, (kind, lower, upper, step) in enumerate(rows)
    ]
    loops = counting_loop("unsigned", "unsigned") + counting_loop("signed", "")
    program = build(loops + "".join(callers))
    for number, (kind, *bounds) in enumerate(rows):
        assert program[f"row{number}"]() == program[kind](*bounds) == len(range(*bounds))


def test_a_loop_of_no_trips_does_not_trap_store_or_load(build):
    program = build("""
        func.func @f(%trips: index, %d: i32, %out: memref<i32>, %in: memref<1xi32>, %at: index) {
          %zero = arith.constant 0 : index
          %one = arith.constant 1 : index
          %fifty = arith.constant 50 : i32
          scf.for %i = %zero to %trips step %one {
            %rest = arith.remsi %fifty, %d : i32
            memref.store %rest, %out[] : memref<i32>
          }
          scf.for %i = %zero to %trips step %one {
            %far = memref.load %in[%at] : memref<1xi32>
            memref.store %far, %out[] : memref<i32>
          }
          return
        }
        func.func @constant(%out: memref<i32>, %in: memref<1xi32>) {
          %none = arith.constant 0 : index
          %far = arith.constant 1000000000000 : index
          %d = arith.constant 0 : i32
          call @f(%none, %d, %out, %in, %far)
              : (index, i32, memref<i32>, memref<1xi32>, index) -> ()
          return
        }""")
    out, source = np.array(9, np.int32), np.array([4], np.int32)
    program.f(0, 0, out, source, 10**12)
    program.constant(out, source)
    assert out == 9


def test_a_load_sees_the_stores_through_an_alias(build):
    program = build("""
        func.func @f(%read: memref<i32>, %written: memref<i32>) {
          %zero = arith.constant 0 : index
          %one = arith.constant 1 : index
          %trips = arith.constant 20 : index
          scf.for %i = %zero to %trips step %one {
            %old = memref.load %read[] : memref<i32>
            %new = arith.addi %old, %old : i32
            memref.store %new, %written[] : memref<i32>
          }
          return
        }""")
    cell = np.array(1, np.int32)
    program.f(cell, cell)
    assert cell == 2**20


def test_a_guarded_division_stays_guarded(build):
    program = build("""
        func.func @f(%d: i32) -> i32 {
          %zero = arith.constant 0 : i32
          %eight = arith.constant 8 : i32
          %is_safe = arith.cmpi ne, %d, %zero : i32
          %0 = scf.if %is_safe -> i32 {
            %quotient = arith.divsi %eight, %d : i32
            scf.yield %quotient : i32
          } else {
            scf.yield %zero : i32
          }
          return %0 : i32
        }""")
    assert (program.f(0), program.f(2)) == (0, 4)


def test_a_condition_is_not_taken_as_the_result(build):
    program = build("""
        func.func @f(%c: i1, %p: i1) -> i1 {
          %false = arith.constant false
          %0 = scf.if %c -> i1 { scf.yield %p : i1 } else { scf.yield %false : i1 }
          return %0 : i1
        }
        func.func @constant(%p: i1) -> i1 {
          %true = arith.constant true
          %0 = call @f(%true, %p) : (i1, i1) -> i1
          return %0 : i1
        }""")
    assert [program.f(True, False), program.constant(False)] == [False, False]
    assert [program.f(True, True), program.constant(True)] == [True, True]


def test_a_cycle_behind_a_false_branch(build):
    program = build("""
        func.func @f(%x: i32) -> i32 {
          %false = arith.constant false
          cf.cond_br %false, ^one(%x : i32), ^done
        ^one(%a: i32):
          %b = arith.addi %a, %x : i32
          cf.br ^other
        ^other:
          cf.cond_br %false, ^done, ^one(%b : i32)
        ^done:
          return %x : i32
        }""")
    assert program.f(5) == 5


def test_two_thousand_nested_conditionals(engine):
    depth = 2_000
    opening = "".join(f"%r{n} = scf.if %c -> i32 {{\n" for n in range(depth))
    closing = "".join(
        f"scf.yield %r{n} : i32 }} else {{ scf.yield %x : i32 }}\n" for n in range(depth, 0, -1)
    )
    module = irkit.parse(f"""
        func.func @f(%c: i1, %x: i32) -> i32 {{
          {opening} %r{depth} = arith.muli %x, %x : i32 {closing}
          return %r0 : i32
        }}""")
    for pipeline in ("", "canonicalize"):
        irkit.PassManager.parse(pipeline).run(module)
        program = engine(module)
        assert (program.f(True, 7), program.f(False, 7)) == (49, 7)
