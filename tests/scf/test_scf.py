"""The scf dialect against MLIR's tools, the interpreter and the JIT."""

import pytest

import irkit
from irkit.core import UndefinedBehavior

EVERY_OP = """
func.func @f(%a: i32, %c: i1, %i: index, %x: f32, %u: i8) {
  %r:2 = scf.index_switch %i {note} -> i32, f32
  case 2 { scf.yield %a, %x : i32, f32 }
  case -5 { scf.yield %a, %x : i32, f32 }
  default { scf.yield %a, %x : i32, f32 }
  scf.index_switch %i case 4294967296 { scf.yield } default { }
  %e = scf.execute_region -> i32 no_inline { scf.yield %a : i32 } {note}
  %g:2 = scf.execute_region -> (i32, f32) {
    cf.br ^next
  ^next:
    scf.yield %a, %x : i32, f32
  }
  %p:2 = scf.parallel (%j, %k) = (%i, %i) to (%i, %i) step (%i, %i) init (%a, %x) -> (i32, f32) {
    scf.reduce(%a, %x : i32, f32) {
    ^bb0(%l: i32, %m: i32):
      scf.reduce.return %l {note} : i32
    }, {
    ^bb0(%l: f32, %m: f32):
      scf.reduce.return %m : f32
    } {note}
  } {note}
  scf.parallel (%j) = (%i) to (%i) step (%i) { }
  scf.for unsigned %j = %u to %u step %u : i8 { } {note}
  %s = scf.for %j = %i to %i step %i iter_args(%y = %x) -> f32 { scf.yield {note} %y : f32 }
  scf.if %c { } else { } {note}
  %t = scf.if %c -> i32 { scf.yield %a : i32 } else { scf.yield %a : i32 }
  %w = scf.while (%y = %x) : (f32) -> i32 {
    scf.condition(%c) {note} %a : i32
  } do {
  ^bb0(%z: i32):
    scf.yield %x : f32
  } attributes {note}
  scf.while : () -> () { scf.condition(%c) } do { scf.yield }
  return
}"""

GRID = """
func.func @sum(%rows: index, %columns: index, %step: index) -> index {
  %zero = arith.constant 0 : index
  %ten = arith.constant 10 : index
  %sum = scf.parallel (%i, %j) = (%zero, %zero) to (%rows, %columns) step (%step, %step)
      init (%ten) -> index {
    %tens = arith.muli %i, %ten : index
    %number = arith.addi %tens, %j : index
    scf.reduce(%number : index) {
    ^bb0(%a: index, %b: index):
      %total = arith.addi %a, %b : index
      scf.reduce.return %total : index
    }
  }
  return %sum : index
}"""


def test_text_round_trips(assert_mlir_round_trip):
    assert_mlir_round_trip(EVERY_OP)


@pytest.mark.parametrize("engine", ["interpret", "jit"])
def test_parallel_reduces_over_its_grid(engine):
    total = getattr(irkit, engine)(irkit.parse(GRID)).sum
    for rows, columns, step in [(3, 4, 1), (5, 6, 2), (0, 4, 1), (4, -1, 1), (1, 1, 7)]:
        points = [10 * i + j for i in range(0, rows, step) for j in range(0, columns, step)]
        assert total(rows, columns, step) == 10 + sum(points)


def test_a_step_of_zero_is_undefined():
    with pytest.raises(UndefinedBehavior, match="must be positive"):
        irkit.interpret(irkit.parse(GRID)).sum(1, 1, 0)


@pytest.mark.parametrize("engine", ["interpret", "jit"])
def test_index_switch_compares_all_bits(engine):
    module = irkit.parse("""
        func.func @f(%i: index, %a: i32, %b: i32, %c: i32) -> i32 {
          %0 = scf.index_switch %i -> i32
          case 0 { scf.yield %a : i32 }
          case -1 { scf.yield %b : i32 }
          default { scf.yield %c : i32 }
          return %0 : i32
        }""")
    choose = getattr(irkit, engine)(module).f
    assert [choose(i, 1, 2, 3) for i in (0, -1, 1 << 32, (1 << 32) - 1)] == [1, 2, 3, 3]
