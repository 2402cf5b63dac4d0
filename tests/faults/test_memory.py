"""Faults that compilers have had in promotion, value numbering and merging copies."""

import numpy as np
import pytest

import irkit

PIPELINES = ["", "sroa,mem2reg", "mem2reg,gvn", "merge-copies", "convert-scf-to-cf,gvn", "optimize"]


@pytest.fixture(params=["interpret", "jit"])
def engine(request):
    return getattr(irkit, request.param)


@pytest.fixture(params=PIPELINES)
def build(request, engine):
    def prepared(text):
        module = irkit.parse(text)
        irkit.PassManager.parse(request.param).run(module)
        return engine(module)

    return prepared


def with_constant_condition(value):
    """`@fixed(%x)` is `@f(value, %x)`."""
    return f"""
        func.func @fixed(%x: i32) -> i32 {{
          %c = arith.constant {value}
          %0 = call @f(%c, %x) : (i1, i32) -> i32
          return %0 : i32
        }}"""


def test_a_store_through_a_view_is_seen(build):
    view = "memref<1xi32, strided<[1]>>"
    text = f"""
        func.func @f(%c: i1, %x: i32) -> i32 {{
          %c0 = arith.constant 0 : index
          %old = arith.constant 1 : i32
          %slot = memref.alloca() : memref<1xi32>
          %view = memref.subview %slot[0] [1] [1] : memref<1xi32> to {view}
          memref.store %old, %slot[%c0] : memref<1xi32>
          scf.if %c {{
            memref.store %x, %view[%c0] : {view}
          }}
          %0 = memref.load %slot[%c0] : memref<1xi32>
          return %0 : i32
        }}"""
    program = build(text + with_constant_condition("true"))
    assert (program.f(True, 7), program.f(False, 7), program.fixed(7)) == (7, 1, 7)


def test_a_constant_index_out_of_range_in_dead_code(build):
    text = """
        func.func @f(%c: i1, %x: i32) -> i32 {
          %c1 = arith.constant 1 : index
          %c5 = arith.constant 5 : index
          %pair = memref.alloca() : memref<2xi32>
          memref.store %x, %pair[%c1] : memref<2xi32>
          scf.if %c {
            %0 = memref.load %pair[%c5] : memref<2xi32>
            memref.store %0, %pair[%c1] : memref<2xi32>
          }
          %1 = memref.load %pair[%c1] : memref<2xi32>
          return %1 : i32
        }"""
    program = build(text + with_constant_condition("false"))
    assert (program.f(False, 7), program.fixed(7)) == (7, 7)


def test_a_trap_is_not_moved_to_a_path_without_it(build):
    text = """
        func.func @f(%c: i1, %d: i32) -> i32 {
          %zero = arith.constant 0 : i32
          %one = arith.constant 1 : i32
          %fifty = arith.constant 50 : i32
          %first = scf.if %c -> i32 {
            %0 = arith.remsi %fifty, %d : i32
            scf.yield %0 : i32
          } else {
            scf.yield %one : i32
          }
          %sum = scf.for %i = %zero to %d step %one iter_args(%s = %first) -> i32 : i32 {
            %1 = arith.remsi %fifty, %d : i32
            %2 = arith.addi %s, %1 : i32
            scf.yield %2 : i32
          }
          return %sum : i32
        }"""
    program = build(text + with_constant_condition("false"))
    assert (program.f(False, 0), program.fixed(0), program.f(True, 3)) == (1, 1, 8)


def test_equal_allocations_hold_different_values(build):
    program = build("""
        func.func @f(%x: i32, %y: i32) -> (i32, i32) {
          %a = memref.alloc() : memref<i32>
          %b = memref.alloc() : memref<i32>
          memref.store %x, %a[] : memref<i32>
          memref.store %y, %b[] : memref<i32>
          %0 = memref.load %a[] : memref<i32>
          %1 = memref.load %b[] : memref<i32>
          memref.dealloc %a : memref<i32>
          memref.dealloc %b : memref<i32>
          return %0, %1 : i32, i32
        }""")
    assert program.f(1, 2) == (1, 2)


def test_a_load_is_not_moved_past_a_store_to_an_alias(build):
    program = build("""
        func.func @f(%a: memref<2xi32>, %b: memref<2xi32>, %i: index) -> i32 {
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %nine = arith.constant 9 : i32
          %before = memref.load %a[%c0] : memref<2xi32>
          memref.store %nine, %b[%i] : memref<2xi32>
          memref.store %before, %a[%c1] : memref<2xi32>
          %after = memref.load %a[%c0] : memref<2xi32>
          return %after : i32
        }""")
    shared = np.array([1, 2], np.int32)
    assert program.f(shared, shared, 0) == 9
    assert shared.tolist() == [9, 1]


def test_a_copy_between_rows_that_overlap(build):
    program = build("""
        func.func @f(%a: memref<4xi32>, %b: memref<4xi32>) {
          %c0 = arith.constant 0 : index
          %row = vector.load %a[%c0] : memref<4xi32>, vector<4xi32>
          vector.store %row, %b[%c0] : memref<4xi32>, vector<4xi32>
          return
        }""")
    shared = np.arange(5, dtype=np.int32)
    program.f(shared[:4], shared[1:])
    assert shared.tolist() == [0, 0, 1, 2, 3]
