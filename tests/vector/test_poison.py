"""Poison stays in the lanes that have it."""

import pytest

import irkit
from irkit.core import POISON

PROGRAM = """
func.func @f(%at: index) -> {type} {{
  %x = arith.constant 9 : i8
  %whole = arith.constant dense<[1, 2, 3, 4]> : vector<4xi8>
  %v = vector.shuffle %whole, %whole [0, 1, -1, 7] : vector<4xi8>, vector<4xi8>
  %r = {op}
  return %r : {type}
}}"""
INSERT = "vector.insert %x, %v[%at] : i8 into vector<4xi8>"
EXTRACT = "vector.extract %v[%at] : i8 from vector<4xi8>"


@pytest.mark.parametrize(
    ("op", "type", "at", "expected"),
    [
        (EXTRACT, "i8", 3, 4),
        (EXTRACT, "i8", 2, POISON),
        (EXTRACT, "i8", 4, POISON),
        (EXTRACT, "i8", -2, POISON),
        (INSERT, "vector<4xi8>", 0, (9, 2, POISON, 4)),
        (INSERT, "vector<4xi8>", 2, (1, 2, 9, 4)),
        (INSERT, "vector<4xi8>", 4, (POISON,) * 4),
        ("vector.bitcast %v : vector<4xi8> to vector<2xi16>", "vector<2xi16>", 0, (513, POISON)),
        ("vector.reduction <or>, %v : vector<4xi8> into i8", "i8", 0, POISON),
    ],
)
def test_before_and_after_lowering(op, type, at, expected, interpret_lowered):
    text = PROGRAM.format(op=op, type=type)
    assert irkit.interpret(irkit.parse(text), allow_poison=True).f(at) == expected
    assert interpret_lowered(text, allow_poison=True).f(at) == expected
