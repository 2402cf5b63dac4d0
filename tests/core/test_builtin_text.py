"""MLIR's builtin types, attributes, aliases, locations and resources, against mlir-opt."""

import subprocess
from pathlib import Path

import pytest

from irkit.core import IRError, parse

DATA = Path(__file__).parent / "builtin"


def samples(name):
    return (DATA / f"{name}.txt").read_text(encoding="utf-8").splitlines()


def holding(*texts):
    return "\n".join(f'"x.op"() {{held = {text}}} : () -> ()' for text in texts)


@pytest.fixture
def assert_same_to_mlir(mlir_opt):
    """mlir-opt finds no difference between a text and what irkit makes of it, in two rounds."""

    def check(text, locations=False):
        def through_mlir(text):
            options = ["--mlir-print-debuginfo"] if locations else []
            return mlir_opt(text, "--allow-unregistered-dialect", *options)

        def through_irkit(text):
            return parse(text, allow_unregistered=True).to_text(locations=locations)

        expected = through_mlir(text)
        assert through_mlir(through_irkit(text)) == expected
        assert through_mlir(through_irkit(expected)) == expected

    return check


@pytest.mark.parametrize("name", ["types", "numbers", "attributes", "elements"])
def test_types_and_attributes(name, assert_same_to_mlir, assert_mlir_round_trip):
    assert_same_to_mlir(holding(*samples(name)))
    assert_mlir_round_trip(holding(*samples(name)), allow_unregistered=True)


def test_many_elements_which_are_written_in_hexadecimal(assert_same_to_mlir):
    integers = list(range(-60, 60))
    floats = [number / 4 for number in integers]
    texts = [f"dense<{[number % 3 % 2 for number in integers]}> : tensor<120xi1>"]
    texts += [f"dense<{integers}> : tensor<120x{type}>" for type in ("i7", "i16", "i24", "index")]
    texts += [f"dense<{floats}> : tensor<120x{type}>" for type in ("tf32", "f80", "bf16")]
    assert_same_to_mlir(holding(*texts))


def test_a_float_with_more_digits_than_an_f64_holds(assert_mlir_round_trip):
    text = holding("0x3FFF0000000000000000000000000001 : f128", "0x3FFF8000000000000001 : f80")
    assert_mlir_round_trip(text, allow_unregistered=True)


@pytest.mark.parametrize("text", samples("refused"))
def test_refused(text):
    with pytest.raises(IRError, match=r"^<string>:1:\d+: error: "):
        parse(holding(text), allow_unregistered=True)


def test_mlir_refuses_the_same(tool):
    pieces = [holding(text) for text in samples("refused")]
    command = [tool("mlir-opt-22"), "--split-input-file", "--allow-unregistered-dialect"]
    text = "\n// -----\n".join(pieces)
    finished = subprocess.run(command, input=text, capture_output=True, encoding="utf-8")
    assert finished.stderr.count(": error: ") >= len(pieces)
    assert "x.op" not in finished.stdout


@pytest.mark.parametrize("location", samples("locations"))
def test_locations(location, assert_same_to_mlir):
    body = f'^bb0(%a: i1 loc({location})): "x.op"() : () -> () loc(#later)'
    text = f'module {{ "x.op"() ({{ {body} }}) : () -> () loc({location}) }} loc(unknown)'
    assert_same_to_mlir(f"{text}\n#later = loc({location})", locations=True)


def test_aliases(assert_same_to_mlir):
    assert_same_to_mlir("""
    !row = vector<4xf32>
    !signature = () -> !row
    #map = affine_map<(i) -> (i * 2)>
    #both = [#map, !row]
    "x.op"() {a = #both, b = memref<4x!row, #map>, c = dense<1.0> : !row} : !signature
    """)


def test_aliases_inside_unregistered_attributes(mlir_opt):
    text = "!row = vector<4xf32>\n#one = 1\n" + holding("#x.a<!row, #one>")
    printed = str(parse(text, allow_unregistered=True))
    assert "vector<4xf32>" in mlir_opt(printed, "--allow-unregistered-dialect")


def test_resources(assert_same_to_mlir):
    assert_same_to_mlir("""
    "x.op"() {a = dense_resource<weights> : tensor<2xi32>} : () -> ()
    "x.op"() {a = [dense_resource<"two words"> : tensor<1xi8>]} : () -> ()
    "x.op"() {a = dense_resource<__elided__> : tensor<9xf32>} : () -> ()
    {-#
      dialect_resources: {
        builtin: { weights: "0x040000000100000002000000", "two words": "0x0100000007" }
      }
    #-}
    """)


def test_every_part_of_the_generic_form(assert_same_to_mlir):
    assert_same_to_mlir("""
    %pair:2, %third = "x.op"(%later) <{p = 1}> ({}, {
    ^entry(%a: i1):
      "x.branch"(%pair#1)[^exit, ^exit] : (f32) -> ()
    ^exit:  // a comment
      "x.stop"() <[1]> : () -> ()
    }, { ^empty: }) {q} : (i8) -> (i1, f32, () -> ())
    %later = "x.op with spaces"(%pair, %third) : (i1, () -> ()) -> i8
    module @inner attributes {x.y = 1} {}
    %cast = unrealized_conversion_cast %later : i8 to i16
    """)


@pytest.mark.parametrize("literal", ["0.0", "-1.0"])
def test_a_number_that_a_scale_cannot_hold_does_not_become_nan(literal):
    with pytest.raises(IRError, match="f8E8M0FNU has only positive values"):
        parse(holding(f"{literal} : f8E8M0FNU"), allow_unregistered=True)
