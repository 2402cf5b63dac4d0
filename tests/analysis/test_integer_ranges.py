"""Range rules against each op's own `evaluate`, on every value of narrow types."""

import contextlib
import functools
import itertools
import random

import pytest

import irkit
from irkit.core import POISON, UndefinedBehavior, evaluate_op
from irkit.core.analysis.integer_range import IntegerRange
from irkit.core.analysis.integer_ranges import IntegerRanges
from irkit.core.builtin import IntegerType
from irkit.core.interfaces.ranges import BoundedResults
from irkit.dialects.meaning import IntPredicate

WRAPPING = ["addi", "subi", "muli", "shli"]
OTHERS = [
    "divsi",
    "divui",
    "ceildivsi",
    "ceildivui",
    "floordivsi",
    "remsi",
    "remui",
    "andi",
    "ori",
    "xori",
    "shrsi",
    "shrui",
    "minsi",
    "maxsi",
    "minui",
    "maxui",
]
FLAGS = ["", "overflow<nsw>", "overflow<nuw>", "overflow<nsw, nuw>"]
OPS = [
    *(f"{name} %a, %b {flags} : T" for name in WRAPPING for flags in FLAGS),
    *(f"{name} %a, %b : T" for name in OTHERS),
    *(f"cmpi {predicate.name}, %a, %b : T" for predicate in IntPredicate),
    "select %c, %a, %b : T",
    "extsi %a : T to i6",
    "extui %a : T to i6",
    "trunci %wide : i6 to T",
    "index_cast %a : T to index",
    "index_castui %a : T to index",
]


@functools.cache
def sample_ranges(width):
    """Each with the values in it. Some are one interval in neither reading."""
    type = IntegerType(width)
    chance = random.Random(width)
    everything = range(type.minimum, type.maximum + 1)
    ranges = {IntegerRange.full(width)}
    for _ in range(300):
        members = chance.choices(everything, k=chance.randint(1, 3))
        exact = [IntegerRange.between(member, member, width) for member in members]
        ranges.add(functools.reduce(IntegerRange.union, exact))
    return [(each, list(filter(each.includes, everything))) for each in sorted(ranges)]


@pytest.mark.parametrize("width", [1, 4])
@pytest.mark.parametrize("text", OPS)
def test_a_rule_includes_every_result(text, width):
    source = f"func.func @f(%a: T, %b: T, %c: i1, %wide: i6) {{ %r = arith.{text} return }}"
    op = irkit.parse(source.replace("T", f"i{width}")).lookup("f").body.entry.first

    @functools.cache
    def result_for(operands):
        with contextlib.suppress(UndefinedBehavior):
            return evaluate_op(op, operands)[0]
        return POISON

    chance = random.Random(text)
    informative = 0
    for _ in range(400 if width > 1 else 40):
        chosen = [chance.choice(sample_ranges(value.type.width)) for value in op.operands]
        bounds, members = zip(*chosen, strict=True)
        claimed = BoundedResults.of(op).result_ranges(*bounds)
        if claimed is not None:
            informative += claimed != IntegerRange.full(claimed.width)
            results = set(map(result_for, itertools.product(*members))) - {POISON}
            assert all(map(claimed.includes, results)), (bounds, claimed, results)
    assert informative or width == 1


def ranges_by_name(text):
    module = irkit.parse(text)
    module.verify()
    return {value.name: fact for value, fact in IntegerRanges(module).facts.items()}


def test_an_index_is_shown_to_be_in_bounds():
    ranges = ranges_by_name("""
        func.func @f(%n: index, %x: f32) {
          %c0 = arith.constant 0 : index
          %c3 = arith.constant 3 : index
          %c8 = arith.constant 8 : index
          %c64 = arith.constant 64 : index
          %rows = arith.minui %n, %c8 : index
          scf.for %i = %c0 to %rows step %c3 {
            scf.parallel (%j, %k) = (%c0, %c3) to (%c8, %n) step (%c3, %c8) {
              %row = arith.muli %i, %c8 : index
              %at = arith.addi %row, %j : index
              %inside = arith.cmpi ult, %at, %c64 : index
              scf.reduce
            }
          }
          return
        }""")
    assert ranges["i"].bounds(signed=True) == (0, 6)
    assert ranges["at"].bounds(signed=False) == (0, 54)
    assert ranges["k"].signed_min == 3
    assert ranges["inside"].constant == -1
    assert ranges["x"] is None


def test_an_unsigned_counter_passes_the_signed_maximum():
    ranges = ranges_by_name("""
        func.func @f() {
          %lower = arith.constant 0 : i8
          %upper = arith.constant 200 : i8
          %step = arith.constant 70 : i8
          scf.for unsigned %i = %lower to %upper step %step : i8 {
          }
          return
        }""")
    assert ranges["i"] == IntegerRange(8, -128, 127, 0, 140)


def test_widening_ends_and_keeps_what_it_can():
    ranges = ranges_by_name("""
        func.func @f(%c: i1) {
          %c0 = arith.constant 0 : i64
          %c1 = arith.constant 1 : i64
          %c10 = arith.constant 10 : i64
          cf.br ^loop(%c0, %c0, %c0 : i64, i64, i64)
        ^loop(%wraps: i64, %rises: i64, %digit: i64):
          %0 = arith.addi %wraps, %c1 : i64
          %1 = arith.addi %rises, %c1 overflow<nsw> : i64
          %2 = arith.addi %digit, %c1 : i64
          %next = arith.remui %2, %c10 : i64
          cf.br ^loop(%0, %1, %next : i64, i64, i64)
        }""")
    assert ranges["wraps"] == IntegerRange.full(64)
    assert ranges["rises"].bounds(signed=True) == (0, 2**63 - 1)
    assert ranges["next"].bounds(signed=True) == (0, 9)
    assert ranges["digit"].bounds(signed=True) == (0, 255)


def test_a_32_bit_index_may_wrap_where_64_bits_would_not():
    text = """
        module attributes {irkit.index_width = WIDTH} {
          func.func @f(%x: i32) {
            %wide = arith.index_castui %x : i32 to index
            %zero = arith.constant 0 : index
            %negative = arith.cmpi slt, %wide, %zero : index
            return
          }
        }"""
    assert ranges_by_name(text.replace("WIDTH", "64"))["negative"].constant == 0
    assert ranges_by_name(text.replace("WIDTH", "32"))["negative"].constant is None


def test_frozen_poison_is_in_no_range():
    ranges = ranges_by_name("""
        llvm.func @f(%x: i8) {
          %zero = llvm.mlir.constant(0 : i8) : i8
          %masked = llvm.and %x, %zero : i8
          %frozen = llvm.freeze %masked : i8
          llvm.return
        }""")
    assert ranges["masked"].constant == 0
    assert ranges["frozen"] == IntegerRange.full(8)
