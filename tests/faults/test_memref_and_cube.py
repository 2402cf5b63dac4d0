"""Faults that other compilers have shipped, in memory ops and in casts."""

import itertools

import numpy as np
import pytest

import irkit


@pytest.fixture(params=[irkit.interpret, irkit.jit])
def engine(request):
    return request.param


@pytest.fixture(params=["", "optimize"])
def program(request, engine):
    def build(text):
        module = irkit.parse(text)
        irkit.PassManager.parse(request.param).run(module)
        return engine(module)

    return build


def test_equal_allocations_are_not_merged(program):
    text = """func.func @f(%x: i32, %y: i32) -> (i32, i32) {
          %a = memref.alloc() : memref<i32>
          %b = memref.alloc() : memref<i32>
          memref.store %x, %a[] : memref<i32>
          memref.store %y, %b[] : memref<i32>
          %first = memref.load %a[] : memref<i32>
          %second = memref.load %b[] : memref<i32>
          memref.dealloc %a : memref<i32>
          memref.dealloc %b : memref<i32>
          return %first, %second : i32, i32
        }"""
    assert program(text).f(1, 2) == (1, 2)


def test_a_load_is_not_moved_past_an_atomic_on_an_alias(program):
    text = """
        func.func @f(%a: !cube.ptr<i32>, %alias: !cube.ptr<i32>, %out: !cube.ptr<i32>) -> i32 {
          %before = cube.load %a : !cube.ptr<i32>
          %old = cube.atomic_fetch_add monotonic %alias, %before : !cube.ptr<i32>
          cube.store %out, %before : !cube.ptr<i32>
          %after = cube.load %a : !cube.ptr<i32>
          return %after : i32
        }"""
    cell, out = np.array([21], np.int32), np.zeros(1, np.int32)
    assert program(text).f(cell, cell, out) == 42
    assert out[0] == 21


def test_a_slice_that_is_out_of_bounds_is_not_hoisted_from_a_loop_of_no_trips(program):
    text = """func.func @f(%a: memref<?xi32>, %n: index, %x: i32) {
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          scf.for %i = %c0 to %n step %c1 {
            %pair = memref.subview %a[0] [2] [1] : memref<?xi32> to memref<2xi32, strided<[1]>>
            memref.store %x, %pair[%c0] : memref<2xi32, strided<[1]>>
          }
          return
        }"""
    cell = np.array([5], np.int32)
    program(text).f(cell, 0, 9)
    assert cell[0] == 5


# A number, the types that it goes through, and what comes out.
CASTS = [
    (1000, ["index", "si8", "index"], -24),
    (1000, ["index", "ui8", "index"], 232),
    (2**60 + 2**36 + 1, ["si64", "f32"], 2**60 + 2**37),
    (2**60 + 2**52 + 1, ["ui64", "bf16"], 2**60 + 2**53),
    (1 + 2**-11 + 2**-30, ["f64", "f16"], 1.0009765625),
    (1 + 2**-4 + 2**-40, ["f64", "f8E4M3FN"], 1.125),
]


def test_casts_round_once_and_lossy_pairs_stay(program):
    text = ""
    for case, (number, types, _) in enumerate(CASTS):
        steps = list(enumerate(itertools.pairwise(types)))
        casts = "".join(f"%x{n + 1} = cube.cast %x{n} : {a} to {b}\n" for n, (a, b) in steps)
        body = f"{casts} return %x{len(steps)} : {types[-1]}"
        text += f"""
            func.func @given{case}(%x0: {types[0]}) -> {types[-1]} {{ {body} }}
            func.func @constant{case}() -> {types[-1]} {{
              %x0 = cube.constant {number!r} : {types[0]}
              {body}
            }}"""
    functions = program(text)
    for case, (number, _, expected) in enumerate(CASTS):
        assert functions[f"given{case}"](number) == expected
        assert functions[f"constant{case}"]() == expected
