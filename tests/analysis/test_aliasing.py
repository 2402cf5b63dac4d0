"""Which pointers and places overlap, what escapes, and what an op may touch."""

import pytest

import irkit
from irkit.core.analysis.aliasing import Alias, Aliasing
from irkit.core.interfaces.memory import Place
from irkit.dialects import func, memref, scf

TYPE = "memref<4xi32>"
TAIL = "memref<2xi32, strided<[1], offset: 2>>"
PROGRAM = f"""
memref.global @g : {TYPE}
memref.global @h : {TYPE}
func.func private @opaque({TYPE}) -> {TYPE}
func.func @f(%first: {TYPE}, %second: {TYPE}, %c: i1, %i: index, %x: i32) {{
  %local = memref.alloca() : {TYPE}
  %leaked = memref.alloca() : {TYPE}
  %left = memref.alloca() : {TYPE}
  %right = memref.alloc() : {TYPE}
  %captured = memref.alloca() : {TYPE}
  %g = memref.get_global @g : {TYPE}
  %g_again = memref.get_global @g : {TYPE}
  %h = memref.get_global @h : {TYPE}
  %tail = memref.subview %local[2] [2] [1] : {TYPE} to {TAIL}
  %head = memref.reinterpret_cast %tail to offset: [0], sizes: [4], strides: [1] : {TAIL} to {TYPE}
  %moving = memref.subview %local[%i] [1] [1] : {TYPE} to memref<1xi32, strided<[1], offset: ?>>
  %returned = call @opaque(%leaked) : ({TYPE}) -> {TYPE}
  %selected = arith.select %c, %left, %right : {TYPE}
  %looped = scf.for %n = %i to %i step %i iter_args(%carried = %left) -> {TYPE} {{
    memref.store %x, %local[%n] : {TYPE}
    scf.yield %h : {TYPE}
  }}
  memref.copy %local, %first : {TYPE} to {TYPE}
  "test.closure"() ({{
    memref.store %x, %captured[%i] : {TYPE}
    "test.end"() : () -> ()
  }}) : () -> ()
  cf.cond_br %c, ^join(%right : {TYPE}), ^join(%g : {TYPE})
^join(%joined: {TYPE}):
  return
}}"""


@pytest.fixture(scope="module")
def module():
    return irkit.parse(PROGRAM, allow_unregistered=True)


@pytest.fixture(scope="module")
def named(module):
    values = [value for op in module.walk() for value in (*op.results, *op.operands)]
    values += [value for block in module.lookup("f").body for value in block.arguments]
    return {value.name: value for value in values}


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("first", "first", Alias.MUST),
        ("first", "second", Alias.MAY),
        ("first", "g", Alias.MAY),
        ("first", "leaked", Alias.NO),
        ("local", "leaked", Alias.NO),
        ("left", "right", Alias.NO),
        ("g", "h", Alias.NO),
        ("g", "g_again", Alias.MAY),
        ("returned", "leaked", Alias.MAY),
        ("returned", "local", Alias.NO),
        ("returned", "moving", Alias.NO),
        ("moving", "tail", Alias.MAY),
        ("selected", "right", Alias.MAY),
        ("selected", "g", Alias.NO),
        ("looped", "left", Alias.MAY),
        ("looped", "h", Alias.MAY),
        ("looped", "right", Alias.NO),
        ("joined", "g_again", Alias.MAY),
        ("joined", "selected", Alias.MAY),
        ("joined", "looped", Alias.NO),
    ],
)
def test_pointers(named, first, second, expected):
    assert Aliasing().alias(named[first], named[second]) is expected
    assert Aliasing().alias(named[second], named[first]) is expected


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (("local", 3, 1), ("tail", 1, 1), Alias.MUST),
        (("local", 1, 1), ("tail", 1, 1), Alias.NO),
        (("local", 0, 2), ("tail", 0, 2), Alias.NO),
        (("local", 1, 2), ("tail", 0, 2), Alias.MAY),
        (("local", 1, 1), ("head", 1, 1), Alias.MUST),
        (("local", 1, 1), ("moving", 0, 1), Alias.MAY),
        (("g", 1, 1), ("g_again", 1, 1), Alias.MUST),
        (("first", 0, 1), ("second", 1, 1), Alias.MAY),
    ],
)
def test_places(named, first, second, expected):
    first, second = [Place(named[name], *span) for name, *span in (first, second)]
    assert Aliasing().alias(first, second) is Aliasing().alias(second, first) is expected


def test_escapes(named):
    allocations = ["local", "leaked", "left", "right", "captured"]
    assert [name for name in allocations if not Aliasing().escapes(named[name])] == ["local"]


@pytest.mark.parametrize(
    ("kind", "written", "read"),
    [
        (func.Call, ["leaked", "second", "g"], ["leaked", "second", "g"]),
        (scf.For, ["tail"], []),
        (memref.Copy, ["second", "g"], ["tail"]),
    ],
)
def test_what_an_op_touches(module, named, kind, written, read):
    (op,) = module.walk(kind)
    aliasing, names = Aliasing(), ["tail", "leaked", "second", "g"]
    assert [name for name in names if aliasing.may_write(op, named[name])] == written
    assert [name for name in names if aliasing.may_read(op, named[name])] == read
