"""Expanded functions against NumPy, libm and mpmath."""

import re
from fractions import Fraction
from pathlib import Path

import ml_dtypes
import mpmath
import numpy as np
import pytest

import irkit

from .accuracy import BINARY, BOUNDS, DTYPES, compiled, expanded, in_f64, samples, worst


@pytest.mark.parametrize("element", DTYPES)
@pytest.mark.parametrize("name", BOUNDS)
def test_error_is_within_its_bound(name, element):
    count = 20_000 if element == "f32" else 300
    error, operands = worst(name, element, samples(name, DTYPES[element], count))
    assert error <= BOUNDS[name], operands


def test_the_docs_state_these_bounds():
    page = (Path(__file__).parents[3] / "docs" / "kernel-math.md").read_text()
    rows = re.findall(r"^\| `(\w+)` \| ([\d.]+) \|", page, re.MULTILINE)
    assert {name: float(bound) for name, bound in rows} == BOUNDS


@pytest.mark.parametrize("name", ["exp", "tanh", "erf", "rsqrt"])
def test_approximations_are_close_and_keep_special_values(name):
    (xs,) = samples(name, np.float32, 50_000)
    results = compiled(name, "f32", flags="fastmath<afn>")(xs)
    with np.errstate(over="ignore"):
        expected = in_f64(name, xs).astype(np.float32)
    np.testing.assert_allclose(results, expected, rtol=1e-5, atol=2.0**-149)
    is_special = (xs == 0) | np.isinf(xs)
    np.testing.assert_array_equal(results[is_special], expected[is_special])
    is_number = ~np.isnan(expected)
    np.testing.assert_array_equal(np.signbit(results[is_number]), np.signbit(expected[is_number]))
    assert (results != compiled(name, "f32")(xs))[is_number].any() or name == "rsqrt"


def test_fast_division_by_a_root():
    module = expanded("""
    func.func @f(%y: f32, %x: f32) -> f32 {
      %root = math.sqrt %x fastmath<afn> : f32
      %quotient = arith.divf %y, %root fastmath<afn> : f32
      return %quotient : f32
    }""")
    assert "arith.mulf %y" in str(module)
    divide, numbers = irkit.jit(module).f, np.float32([0, -0.0, 1e-40, 3, -7, np.inf, np.nan])
    with np.errstate(all="ignore"):
        expected = numbers[3:, None] / np.sqrt(numbers)
    results = [[divide(float(y), float(x)) for x in numbers] for y in numbers[3:]]
    np.testing.assert_allclose(results, expected, rtol=1e-5)


@pytest.mark.parametrize("flags", ["", "fastmath<afn>"])
@pytest.mark.parametrize("name", ["tanh", "erf"])
def test_saturating_functions_stop_at_one(name, flags):
    bits = np.arange(*np.float32([3, 12]).view(np.uint32), dtype=np.uint32)
    results = compiled(name, "f32", flags=flags)(bits.view(np.float32))
    assert results.max() == results[-1] == 1


@pytest.mark.parametrize("element", DTYPES)
def test_results_that_the_type_holds_are_exact(element):
    def apply(name, *operands):
        return compiled(name, element)(
            *(np.array(each, DTYPES[element]) for each in operands)
        ).tolist()

    pairs = [(b, n) for b in range(-40, 41) for n in range(12) if abs(b) ** n < 2**24]
    assert apply("powf", *zip(*pairs, strict=True)) == [base**count for base, count in pairs]
    wholes = range(1, 250)
    assert apply("powf", [n * n for n in wholes], [0.5] * len(wholes)) == list(wholes)
    assert apply("cbrt", [-(n**3) for n in wholes]) == [-n for n in wholes]
    assert apply("log10", [10**n for n in range(11)]) == list(range(11))
    exponents = range(-149, 128)
    assert apply("exp2", exponents) == [2.0**n for n in exponents]
    assert apply("log2", [2.0**n for n in exponents]) == list(exponents)


def nearly_whole_quarter_turns(dtype):
    """For each exponent, the best fractions for π/2 give the angles that cancel most."""
    limits, angles = np.finfo(dtype), []
    with mpmath.workprec(1400):
        half_pi = Fraction(int(mpmath.ldexp(mpmath.pi, 1299)), 2**1300)
    for exponent in range(-limits.nmant, limits.maxexp - limits.nmant):
        turns = Fraction(2) ** exponent / half_pi
        angles.append(
            np.ldexp(float(turns.limit_denominator(2 << limits.nmant).denominator), exponent)
        )
    return np.array(angles, dtype)


@pytest.mark.parametrize("element", DTYPES)
@pytest.mark.parametrize("name", ["sin", "cos", "tan"])
def test_angles_that_cancel_most(name, element):
    error, operands = worst(name, element, [nearly_whole_quarter_turns(DTYPES[element])])
    assert error <= BOUNDS[name], operands


@pytest.mark.parametrize("name", ["exp", "sin", "powf", "remf"])
def test_scalars_give_the_same_as_vectors(name):
    operands = samples(name, np.float32, 500)
    vectors = compiled(name, "f32")(*operands)
    np.testing.assert_array_equal(compiled(name, "f32", lanes=None)(*operands), vectors)


@pytest.mark.parametrize(("element", "dtype"), [("f16", np.float16), ("bf16", ml_dtypes.bfloat16)])
@pytest.mark.parametrize("name", ["exp", "log", "sin", "tanh", "powf"])
def test_every_half_precision_number(name, element, dtype):
    xs = np.arange(1 << 16, dtype=np.uint16).view(dtype)
    operands = [xs, np.random.default_rng(0).permutation(xs)] if name in BINARY else [xs]
    limits = ml_dtypes.finfo(dtype)
    with np.errstate(all="ignore"):
        results = compiled(name, element)(*operands).astype(np.float64)
        expected = in_f64(name, *operands).astype(dtype).astype(np.float64)
    # A signalling NaN to the power of 0 is 1 or NaN, by whether it was widened first.
    is_number = ~np.isnan([each.astype(np.float32) for each in operands]).any(axis=0)
    tolerances = {"rtol": float(limits.eps), "atol": float(limits.smallest_subnormal)}
    np.testing.assert_allclose(results[is_number], expected[is_number], **tolerances)


def test_integer_powers_and_sincos():
    program = irkit.jit(
        expanded("""
    func.func @power(%x: f32, %n: i64) -> f32 {
      %power = math.fpowi %x, %n : f32, i64
      return %power : f32
    }
    func.func @both(%x: f64) -> (f64, f64) {
      %sin, %cos = math.sincos %x : f64
      return %sin, %cos : f64, f64
    }""")
    )
    cases = [(-2, 5), (2, -149), (-1, 2**62 + 1), (np.nan, 0), (-0.0, -3), (1 + 2**-23, 2**24 + 1)]
    powers = [-32, 2.0**-149, -1, 1, -np.inf, np.float32((1 + 2**-23) ** (2**24 + 1))]
    assert [program.power(*case) for case in cases] == powers
    assert program.both(1e22) == pytest.approx((np.sin(1e22), np.cos(1e22)), rel=1e-15)
