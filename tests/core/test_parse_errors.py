import contextlib
import random

import pytest

from irkit.core import IRError, ParseError, parse

from .toy import verified

VALUE = "%a = toy.source : i32\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("»toy.snik", "did you mean 'sink'"),
        ("»tooy.sink", "did you mean 'toy'"),
        ('»"x.op"() : () -> ()', "allow unregistered"),
        ("%a = toy.source : »!x.t", "allow unregistered"),
        ('»"tooy.op"() : () -> ()', "allow unregistered"),
        ("%a = toy.source : »!tooy.t", "allow unregistered"),
        ("»linalg.matmul", "write the op in the generic form"),
        ("%a = toy.source : i32, »i32x", "expected a type"),
        ("toy.sink »%a : i32", "%a"),
        (VALUE + "toy.sink »%a : i64", "%a is used as i64, but has the type i32"),
        (VALUE + "toy.sink »%a#1 : i32", "%a"),
        (VALUE + "»toy.sink %a : i32, i32", "1 operand, but 2 types"),
        (VALUE + "»" + VALUE, "redefinition"),
        ("toy.sink »%a : i64\n" + VALUE, "is defined as i32"),
        (f"toy.scope {{ {VALUE} }}\ntoy.sink »%a : i32", "%a"),
        ("»%a, %b = toy.source : i32", "has 1 result, but names for 2"),
        ("%a »toy.source : i32", "expected '='"),
        (VALUE + "%b = toy.add %a »%a : i32", "expected ','"),
        ("toy.routine @f { toy.jump »^away }", "^away"),
        ("toy.routine @f { ^a: toy.stop »^a: toy.stop }", "redefinition of the block ^a"),
        ("toy.scope {\n  toy.sink»", "expected '}'"),
        ("»}", "expected an op"),
        ('toy.sink {a = »"open}', "not closed"),
        ("#a = 1\n»#a = 2", "#a"),
        ("toy.sink loc(»#nowhere)", "#nowhere"),
    ],
)
def test_the_error_is_at_the_mark(text, message):
    *earlier, line = text.partition("»")[0].split("\n")
    with pytest.raises(ParseError) as caught:
        parse(text.replace("»", ""), filename="f.mlir")
    heading = str(caught.value).splitlines()[0]
    assert heading.startswith(f"f.mlir:{len(earlier) + 1}:{len(line) + 1}: error: ")
    assert message in heading


def test_the_caret_stays_under_its_place_after_a_tab_and_in_a_long_line():
    with pytest.raises(ParseError, match=r"\n\ttoy.sink oops\n\t {9}\^"):
        parse("\ttoy.sink oops\r\n")
    with pytest.raises(ParseError) as caught:
        parse("toy.sink " * 1000 + "oops")
    _, line, caret = str(caught.value).splitlines()
    assert len(line) < 200
    assert line[caret.index("^") :] == "oops"


@pytest.mark.parametrize(
    "text",
    [
        "toy.sink {a = " + "[" * 5000,
        "toy.sink {a = " + "tuple<" * 5000,
        "toy.sink {a = dense<" + "[" * 5000,
        "toy.sink {a = " + "9" * 5000 + "}",
        "%a = toy.source : i" + "9" * 5000,
        "%a = toy.source : vector<" + "9" * 5000 + "xi8>",
        "%a:" + "9" * 5000 + " = toy.source : i8",
        "toy.sink loc(" + '"a"(' * 5000 + ")" * 5001,
    ],
    ids=lambda text: text[:30],
)
def test_extreme_text_is_a_parse_error(text):
    with pytest.raises(ParseError):
        parse(text)


def test_damaged_text_raises_nothing_but_ir_errors():
    text = """
    #map = affine_map<(i)[n] -> (i + n)>
    toy.routine @f {
    ^entry(%a: i32 loc("f":1:2), %m: memref<?x4xf32, strided<[4, 1], offset: ?>, 1>):
      %r:2 = "x.op"(%a) <{p = dense<[1.5, 0x7FC00000]> : vector<2xf32>}> ({
        toy.sink %a : i32 {s = sparse<[[0]], [1]> : tensor<2xi8>, t = array<i8: 1>, u = "\\0A"}
      }) {m = #map, d = distinct[0]<@f::@g>} : (i32) -> (i32, !x.t<1>) loc(fused<1>["a", #l])
      %c = "toy.const"() <{value = 1 : i32}> : () -> i32
      toy.jump ^exit(%r#0 : i32)
    ^exit(%b: i32):
      toy.stop {r = dense_resource<k> : tensor<1xi8>}
    }
    #l = loc(callsite("a" at "b":1:2 to :3))
    {-# dialect_resources: { builtin: { k: "0x0100000007" } } #-}
    """
    verified(text)
    chance = random.Random(0)
    for _ in range(1500):
        start, source = chance.randrange(len(text)), chance.randrange(len(text))
        piece = text[source : source + chance.randrange(4)]
        damaged = text[:start] + piece + text[start + chance.randrange(4) :]
        module = None
        with contextlib.suppress(IRError):
            module = verified(damaged)
        if module is not None:
            assert verified(module.to_text(locations=True)).is_equivalent(module), damaged


@pytest.mark.parametrize("flags", [4, 9])
def test_flags_that_have_no_name_are_not_dropped(flags):
    text = f'"llvm.mul"(%a, %a) <{{overflowFlags = {flags} : i32}}> : (i32, i32) -> i32'
    with pytest.raises(ParseError, match=f"Overflow .* {flags} : i32"):
        parse(VALUE + text)
