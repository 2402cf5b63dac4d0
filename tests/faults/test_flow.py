"""Faults that compilers have had in constant propagation, dead code removal and inlining."""

import math

import pytest

import irkit

FLOW_PASSES = "sccp,simplify-cfg,inline,sccp,remove-dead-values,dce,simplify-cfg,symbol-dce"


@pytest.fixture(params=["interpret", "jit"])
def engine(request):
    return getattr(irkit, request.param)


@pytest.fixture(params=["", "sccp", FLOW_PASSES, "optimize"], ids=["plain", "sccp", "flow", "all"])
def build(request, engine):
    def prepared(text):
        module = irkit.parse(text)
        irkit.PassManager.parse(request.param).run(module)
        return engine(module)

    return prepared


def test_the_two_zeros_do_not_meet_as_one_constant(build):
    program = build("""
        func.func private @signed_two(%zero: f32) -> f32 attributes {no_inline} {
          %two = arith.constant 2.0 : f32
          %0 = math.copysign %two, %zero : f32
          return %0 : f32
        }
        func.func @f(%c: i1) -> f32 {
          %plus = arith.constant 0.0 : f32
          %minus = arith.constant -0.0 : f32
          cf.cond_br %c, ^join(%plus : f32), ^join(%minus : f32)
        ^join(%zero: f32):
          %0 = call @signed_two(%zero) : (f32) -> f32
          return %0 : f32
        }""")
    assert (program.f(True), program.f(False)) == (2.0, -2.0)


def test_a_nan_that_goes_round_a_loop_settles(build):
    program = build("""
        func.func @f(%n: index) -> f64 {
          %nan = arith.constant 0x7FF8000000000000 : f64
          %c1 = arith.constant 1 : index
          %r = scf.for %i = %c1 to %n step %c1 iter_args(%x = %nan) -> f64 {
            %y = arith.addf %x, %x : f64
            scf.yield %y : f64
          }
          return %r : f64
        }""")
    assert math.isnan(program.f(3))


def test_what_is_undefined_in_a_branch_not_taken_is_left_alone(build):
    program = build("""
        func.func private @divide(%a: i64, %b: i64) -> i64 {
          %0 = arith.divsi %a, %b : i64
          return %0 : i64
        }
        func.func @f(%c: i1) -> i64 {
          %zero = arith.constant 0 : i64
          %seven = arith.constant 7 : i64
          %huge = arith.constant 4611686018427387904 : i64
          %r = scf.if %c -> i64 {
            %0 = func.call @divide(%seven, %zero) : (i64, i64) -> i64
            %1 = arith.shli %seven, %huge : i64
            %2 = arith.addi %0, %1 : i64
            scf.yield %2 : i64
          } else {
            scf.yield %seven : i64
          }
          return %r : i64
        }""")
    assert program.f(False) == 7


def test_a_cycle_behind_a_false_branch_goes(build):
    program = build("""
        func.func @f(%x: i32) -> i32 {
          %false = arith.constant false
          cf.cond_br %false, ^loop(%x : i32), ^exit
        ^loop(%a: i32):
          %b = arith.addi %a, %x : i32
          cf.br ^loop(%b : i32)
        ^exit:
          return %x : i32
        }""")
    assert program.f(4) == 4


def test_an_unsigned_loop_is_not_taken_for_one_of_no_trips(build):
    program = build("""
        func.func private @trips(%upper: i8) -> i8 {
          %c0 = arith.constant 0 : i8
          %c1 = arith.constant 1 : i8
          %c70 = arith.constant 70 : i8
          %r = scf.for unsigned %i = %c0 to %upper step %c70 iter_args(%n = %c0) -> i8 : i8 {
            %more = arith.addi %n, %c1 : i8
            scf.yield %more : i8
          }
          return %r : i8
        }
        func.func @f() -> i8 {
          %c200 = arith.constant 200 : i8
          %0 = call @trips(%c200) : (i8) -> i8
          return %0 : i8
        }""")
    assert program.f() == 3


def test_arguments_that_swap_are_not_copies_of_each_other(build):
    program = build("""
        func.func @f(%x: i32, %y: i32, %n: i32) -> i32 {
          %one = arith.constant 1 : i32
          cf.br ^head(%x, %y, %n : i32, i32, i32)
        ^head(%a: i32, %b: i32, %left: i32):
          %less = arith.subi %left, %one : i32
          %more = arith.cmpi sge, %left, %one : i32
          cf.cond_br %more, ^swap(%a, %b : i32, i32), ^exit
        ^swap(%c: i32, %d: i32):
          cf.br ^head(%d, %c, %less : i32, i32, i32)
        ^exit:
          return %a : i32
        }""")
    assert [program.f(10, 20, n) for n in range(3)] == [10, 20, 10]
