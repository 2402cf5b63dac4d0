"""`cube.cast` between every two types, against NumPy and ml_dtypes."""

import math
import warnings

import ml_dtypes
import numpy as np
import pytest

import irkit

FLOATS = {
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E5M2": ml_dtypes.float8_e5m2,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f32": np.float32,
    "f64": np.float64,
}
INTEGERS = {
    "i1": np.bool_,
    "si8": np.int8,
    "ui8": np.uint8,
    "i16": np.int16,
    "ui32": np.uint32,
    "si64": np.int64,
    "ui64": np.uint64,
    "index": np.int64,
}
DTYPES = FLOATS | INTEGERS
ENGINES = [irkit.interpret, irkit.jit]

# None is so near a tie that it matters that ml_dtypes rounds through f32.
FLOAT_SAMPLES = [
    0.0,
    0.001,
    0.4,
    1.8,
    2.5,
    127.9,
    128,
    255.5,
    449,
    465,
    6e4,
    7e4,
    2**32,
    2**63,
    1e30,
]
INTEGER_SAMPLES = [0, 1, 2, 17, 127, 128, 200, 256, 500, 40_000, 2**31, 2**40 + 5, 2**63 - 1]


def cast_function(source, target):
    return f"""
        func.func @to_{target}(%from: !cube.ptr<{source}>, %to: !cube.ptr<{target}>, %n: index) {{
          %c0 = cube.constant 0 : index
          %c1 = cube.constant 1 : index
          scf.for %i = %c0 to %n step %c1 {{
            %origin = cube.offset %from, %i : !cube.ptr<{source}>
            %destination = cube.offset %to, %i : !cube.ptr<{target}>
            %x = cube.load %origin : !cube.ptr<{source}>
            %y = cube.cast %x : {source} to {target}
            cube.store %destination, %y : !cube.ptr<{target}>
          }}
          return
        }}"""


def cast_with(program, values, target):
    converted = np.zeros(len(values), DTYPES[target])
    program[f"to_{target}"](values, converted, len(values))
    return converted


def samples(source):
    numbers = np.array(
        [*FLOAT_SAMPLES, math.inf, math.nan] if source in FLOATS else INTEGER_SAMPLES
    )
    return np.concatenate([numbers, -numbers]).astype(DTYPES[source])


def expected_cast(values, source, target):
    dtype = DTYPES[target]
    if source == target:
        return values
    if source in FLOATS or target.startswith("f8"):
        values = values.astype(np.float64)
    if target.startswith("f8"):
        largest = float(ml_dtypes.finfo(dtype).max)
        return values.clip(-largest, largest).astype(dtype)
    if source in FLOATS and target in INTEGERS and target != "i1":
        lowest, highest = np.iinfo(dtype).min, np.iinfo(dtype).max
        finite = np.nan_to_num(values).tolist()
        return np.array([min(max(int(number), lowest), highest) for number in finite], dtype)
    return values.astype(dtype)


@pytest.mark.parametrize("source", DTYPES)
def test_every_pair(source):
    module = irkit.parse("".join(cast_function(source, target) for target in DTYPES))
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        values = samples(source)
        expected = {target: expected_cast(values, source, target) for target in DTYPES}
    for program in irkit.interpret(module), irkit.jit(module, opt_level=0):
        for target in DTYPES:
            found = cast_with(program, values, target)
            # As text, NaN equals NaN and -0.0 differs from 0.0.
            assert str(found.tolist()) == str(expected[target].tolist()), target


@pytest.mark.parametrize("engine", ENGINES)
def test_fp8_encodings(engine):
    program = engine(irkit.parse(cast_function("f32", "f8E4M3FN") + cast_function("f32", "f8E5M2")))
    values = np.array([-2.1, 1.8, 0.4, 1.2], np.float32)
    assert cast_with(program, values, "f8E4M3FN").tobytes().hex(" ") == "c0 3e 2d 3a"
    assert cast_with(program, values, "f8E5M2").tobytes().hex(" ") == "c0 3f 36 3d"


@pytest.mark.parametrize("engine", ENGINES)
def test_vectors_are_cast_lane_by_lane(engine):
    text = """func.func @f(%x: vector<4xf32>) -> vector<4xsi32> {
          %bytes = cube.cast %x : vector<4xf32> to vector<4xui8>
          %small = cube.cast %bytes : vector<4xui8> to vector<4xf8E5M2>
          %wide = cube.cast %small : vector<4xf8E5M2> to vector<4xsi32>
          return %wide : vector<4xsi32>
        }"""
    assert engine(irkit.parse(text)).f([-3.0, 9.9, 1e9, math.nan]) == (0, 8, 256, 0)
