"""Reductions of every kind, against NumPy's scalar operations applied from left to right."""

import functools

import ml_dtypes
import numpy as np
import pytest

import irkit

LANES = 7


def unsigned(function):
    return lambda a, b: function(a.view(f"u{a.itemsize}"), b.view(f"u{a.itemsize}")).view(a.dtype)


INTEGER_KINDS = {
    "add": np.add,
    "mul": np.multiply,
    "minsi": np.minimum,
    "maxsi": np.maximum,
    "minui": unsigned(np.minimum),
    "maxui": unsigned(np.maximum),
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
}
FLOAT_KINDS = {
    "add": np.add,
    "mul": np.multiply,
    "minnumf": np.fmin,
    "maxnumf": np.fmax,
    "minimumf": np.minimum,
    "maximumf": np.maximum,
}
DTYPES = {
    "i8": np.int8,
    "i32": np.int32,
    "index": np.int64,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f32": np.float32,
    "f64": np.float64,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
}


def program(kind, type):
    """Writes the reduction plain, with an accumulator, masked, and with both."""
    lanes, mask = f"vector<{LANES}x{type}>", f"vector<{LANES}xi1>"
    plain, started = (
        f"vector.reduction <{kind}>, {operands} : {lanes} into {type}"
        for operands in ("%v", "%v, %start")
    )
    return f"""
    func.func @{kind}(%in: memref<?x{type}>, %on: memref<?xi1>, %out: memref<4x{type}>) {{
      %first = arith.constant 0 : index
      %last = arith.constant {LANES} : index
      %v = vector.load %in[%first] : memref<?x{type}>, {lanes}
      %start = memref.load %in[%last] : memref<?x{type}>
      %mask = vector.load %on[%first] : memref<?xi1>, {mask}
      %0 = {plain}
      %1 = {started}
      %2 = vector.mask %mask {{ {plain} }} : {mask} -> {type}
      %3 = vector.mask %mask {{ {started} }} : {mask} -> {type}
      %all = vector.from_elements %0, %1, %2, %3 : vector<4x{type}>
      vector.store %all, %out[%first] : memref<4x{type}>, vector<4x{type}>
      return
    }}"""


def samples(dtype):
    random = np.random.default_rng(0)
    for trial in range(8):
        if np.issubdtype(dtype, np.integer):
            limits = np.iinfo(dtype)
            numbers = random.integers(limits.min, limits.max, LANES + 1, dtype) | dtype(trial % 2)
        else:
            # Some have one sign throughout, where a wrong identity element shows.
            low, high = [(-2, 2), (-2, -0.5), (0.5, 2)][trial % 3]
            numbers = random.uniform(low, high, LANES + 1).astype(dtype)
            if trial > 4:
                numbers[random.integers(LANES)] = np.nan
        on = random.random(LANES) < 0.5
        on[trial % LANES] = True
        yield numbers, on


@pytest.mark.parametrize("type", DTYPES)
def test_against_numpy(type, engines):
    dtype = DTYPES[type]
    kinds = INTEGER_KINDS if np.issubdtype(dtype, np.integer) else FLOAT_KINDS
    for functions in engines("".join(program(kind, type) for kind in kinds)):
        for kind, combine in kinds.items():
            for numbers, on in samples(dtype):
                *lanes, start = numbers
                counted = numbers[:LANES][on]
                sequences = [lanes, [start, *lanes], counted, [start, *counted]]
                expected = np.array([functools.reduce(combine, each) for each in sequences], dtype)
                found = np.zeros(4, dtype)
                functions[kind](numbers, on, found)
                as_exact = np.int64 if kinds is INTEGER_KINDS else np.float64
                np.testing.assert_array_equal(
                    found.astype(as_exact), expected.astype(as_exact), kind
                )


def test_floats_are_added_in_order(engines, interpret_lowered):
    text = """
    func.func @f(%big: f32) -> f32 {
      %one = arith.constant 1.0 : f32
      %small = arith.negf %big : f32
      %v = vector.from_elements %big, %one, %small, %one : vector<4xf32>
      %sum = vector.reduction <add>, %v : vector<4xf32> into f32
      return %sum : f32
    }"""
    for functions in [*engines(text), interpret_lowered(text)]:
        assert functions.f(1e30) == 1.0


@pytest.mark.parametrize(
    ("kind", "type", "expected"),
    [
        ("add", "f32", "0.0"),
        ("mul", "f32", "1.0"),
        ("maximumf", "f32", "-inf"),
        ("minimumf", "f8E4M3FN", "448.0"),
        ("maxnumf", "f32", "nan"),
        ("maxsi", "i8", "-128"),
        ("minui", "ui8", "255"),
        ("minsi", "ui8", "127"),
        ("and", "i1", "True"),
    ],
)
def test_no_lane_gives_the_identity(kind, type, expected, engines):
    three = "3.0" if type.startswith("f") else "0"
    text = f"""
    func.func @f(%count: index) -> {type} {{
      %v = arith.constant dense<{three}> : vector<4x{type}>
      %mask = vector.create_mask %count : vector<4xi1>
      %r = vector.mask %mask {{
        vector.reduction <{kind}>, %v : vector<4x{type}> into {type}
      }} : vector<4xi1> -> {type}
      return %r : {type}
    }}"""
    assert [str(functions.f(0)) for functions in engines(text)] == [expected] * 3


def test_only_a_lane_that_is_on_spreads_poison():
    text = """
    func.func @f(%count: index) -> i32 {
      %ones = arith.constant dense<1> : vector<2xi32>
      %v = vector.shuffle %ones, %ones [0, 1, -1] : vector<2xi32>, vector<2xi32>
      %mask = vector.create_mask %count : vector<3xi1>
      %r = vector.mask %mask { vector.reduction <add>, %v : vector<3xi32> into i32 }
        : vector<3xi1> -> i32
      return %r : i32
    }"""
    functions = irkit.interpret(irkit.parse(text))
    assert functions.f(2) == 2
    with pytest.raises(irkit.IRError, match="returns poison"):
        functions.f(3)
