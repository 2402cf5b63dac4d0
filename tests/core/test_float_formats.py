"""Rounding and decoding, against NumPy and ml_dtypes."""

import math
import random
from fractions import Fraction

import ml_dtypes
import numpy
import pytest

from irkit.core import parse_attribute
from irkit.core.builtin import FloatAttr, FloatType, f16, f32, f64

DTYPES = {
    "f16": numpy.float16,
    "bf16": ml_dtypes.bfloat16,
    "f32": numpy.float32,
    "f8E5M2": ml_dtypes.float8_e5m2,
    "f8E4M3": ml_dtypes.float8_e4m3,
    "f8E3M4": ml_dtypes.float8_e3m4,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E5M2FNUZ": ml_dtypes.float8_e5m2fnuz,
    "f8E4M3FNUZ": ml_dtypes.float8_e4m3fnuz,
    "f8E4M3B11FNUZ": ml_dtypes.float8_e4m3b11fnuz,
    "f8E8M0FNU": ml_dtypes.float8_e8m0fnu,
    "f6E2M3FN": ml_dtypes.float6_e2m3fn,
    "f6E3M2FN": ml_dtypes.float6_e3m2fn,
    "f4E2M1FN": ml_dtypes.float4_e2m1fn,
}

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def patterns(type):
    """All bit patterns of a narrow type; for a wider one, those near each edge and some others."""
    count = 1 << type.bit_width
    step = 1 << type.format.mantissa_bits
    edges = [0, step, count // 2 - step, count // 2, count - step]
    near_edges = [(edge + offset) % count for edge in edges for offset in range(-2, 3)]
    chance = random.Random(0)
    others = range(count) if count <= 256 else [chance.randrange(count) for _ in range(500)]
    return sorted({*near_edges, *others})


def decoded(bits, dtype):
    return numpy.array(bits, f"u{numpy.dtype(dtype).itemsize}").view(dtype).astype(float)


@pytest.mark.parametrize(("name", "dtype"), DTYPES.items())
def test_decoding(name, dtype):
    type = FloatType(name)
    bits = patterns(type)
    found = [FloatAttr(bits=each, type=type).value for each in bits]
    assert list(map(str, found)) == list(map(str, decoded(bits, dtype).tolist()))


@pytest.mark.parametrize("name", [name for name in DTYPES if name != "f8E8M0FNU"])
def test_rounding_at_and_beside_every_tie(name):
    type, dtype = FloatType(name), DTYPES[name]
    bits = numpy.array(patterns(type)[:-1])
    ties = (decoded(bits, dtype) + decoded(bits + 1, dtype)) / 2
    # ml_dtypes rounds to f32 first, so it gets only numbers that f32 holds.
    exact = ties[numpy.isfinite(ties)].astype(float if name == "f32" else numpy.float32)
    beside = [numpy.nextafter(exact, exact.dtype.type(end)) for end in (-math.inf, math.inf)]
    numbers = numpy.concatenate([exact, *beside])
    expected = numbers.astype(dtype).astype(float).tolist()
    assert [str(type.normalize(each)) for each in numbers.tolist()] == list(map(str, expected))


@pytest.mark.parametrize("name", [*DTYPES, "tf32", "f64", "f80", "f128"])
def test_text_keeps_every_bit(name):
    type = FloatType(name)
    for bits in patterns(type):
        attribute = FloatAttr(bits=bits, type=type)
        assert parse_attribute(str(attribute)) is attribute


def test_rounding_happens_once():
    assert f32.normalize(2**60 + 2**36 + 1) == 2**60 + 2**37
    assert f16.normalize(1 + 2**-11 + 2**-30) == 1.0009765625
    assert f64.normalize(Fraction(1, 3)) == 1 / 3
    assert parse_attribute("16777217.0000000001 : f32").value == 16777218


def test_overflow():
    assert [f16.normalize(each) for each in (65519.9, 65520, -1e300)] == [
        65504,
        math.inf,
        -math.inf,
    ]
    assert f64.normalize(10**400) == math.inf


def test_a_signalling_nan_keeps_its_payload_through_a_python_float():
    attribute = parse_attribute("0x7FA00001 : f32")
    assert FloatAttr.from_value(attribute.value, f32) is attribute
