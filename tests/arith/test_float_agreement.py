"""The folder, the interpreter and the JIT agree on floats, and with NumPy and ml_dtypes."""

import itertools
import math
import random

import ml_dtypes
import numpy as np
import pytest

from irkit.core import parse_type
from irkit.core.builtin.float_formats import FORMATS
from irkit.dialects.meaning import FloatPredicate, RoundingMode

DTYPES = {
    "f16": np.float16,
    "f32": np.float32,
    "f64": np.float64,
    "bf16": ml_dtypes.bfloat16,
    "f8E5M2": ml_dtypes.float8_e5m2,
    "f8E4M3": ml_dtypes.float8_e4m3,
    "f8E3M4": ml_dtypes.float8_e3m4,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E5M2FNUZ": ml_dtypes.float8_e5m2fnuz,
    "f8E4M3FNUZ": ml_dtypes.float8_e4m3fnuz,
    "f8E4M3B11FNUZ": ml_dtypes.float8_e4m3b11fnuz,
    "f6E2M3FN": ml_dtypes.float6_e2m3fn,
    "f6E3M2FN": ml_dtypes.float6_e3m2fn,
    "f4E2M1FN": ml_dtypes.float4_e2m1fn,
}
NARROW = [name for name, format in FORMATS.items() if format.width < 32]


def half_away(x):
    return np.copysign(np.where(abs(x) % 1 >= 0.5, np.ceil(abs(x)), np.floor(abs(x))), x)


EXACT = {
    "arith.negf %a": np.negative,
    "arith.addf %a, %b": np.add,
    "arith.subf %a, %b": np.subtract,
    "arith.mulf %a, %b": np.multiply,
    "arith.divf %a, %b": np.divide,
    "arith.remf %a, %b": np.fmod,
    "math.absf %a": np.abs,
    "math.ceil %a": np.ceil,
    "math.floor %a": np.floor,
    "math.trunc %a": np.trunc,
    "math.round %a": half_away,
    "math.roundeven %a": np.rint,
    "math.sqrt %a": np.sqrt,
    "math.copysign %a, %b": np.copysign,
    # NumPy leaves the order of zeros open, and has no fma.
    "arith.minimumf %a, %b": None,
    "arith.maximumf %a, %b": None,
    "arith.minnumf %a, %b": None,
    "arith.maxnumf %a, %b": None,
    "math.rsqrt %a": None,
    "math.fma %a, %b, %c": None,
    "math.clampf %a to [%b, %c]": None,
}
SAME_IN_NUMPY = "cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh"
INVERSES = "sin cos tan sinh cosh tanh"
APPROXIMATE = {
    **{f"math.{name} %a": getattr(np, name) for name in SAME_IN_NUMPY.split()},
    **{f"math.a{name} %a": getattr(np, f"arc{name}") for name in INVERSES.split()},
    "math.atan2 %a, %b": np.arctan2,
    "math.powf %a, %b": np.power,
    "math.erf %a": None,
    "math.erfc %a": None,
}


def special_bits(type, few=False):
    format = FORMATS[type]
    largest = format.decode(format.encode(math.inf, saturate=True))
    magnitudes = [0.0, 1.0, math.inf, format.decode(1), 2.5]
    if not few:
        magnitudes += [0.5, 1.5, 3.0, 0.1, largest, format.decode(1 << format.mantissa_bits)]
    values = [sign * each for each in magnitudes for sign in (1, -1)] + [math.nan]
    return list(dict.fromkeys(map(format.encode, values)))


def special_columns(text, type):
    arity = text.count("%")
    return list(zip(*itertools.product(special_bits(type, arity > 2), repeat=arity), strict=True))


def values_of(bits, type):
    dtype = np.dtype(DTYPES[type])
    return np.array(bits, dtype=f"u{dtype.itemsize}").view(dtype)


def as_floats(values):
    with np.errstate(all="ignore"):
        return values.astype(np.float64).tolist()


@pytest.fixture
def check_agreement(compiled, assert_same):
    def check(samples, ulps=0, **options):
        samples, expectations = zip(*(each.without_poison() for each in samples), strict=True)
        all_runs = compiled(samples, **options)
        for each, expected, runs in zip(samples, expectations, all_runs, strict=True):
            assert_same(each, each.folded(), expected)
            for found in runs:
                assert_same(each, found, expected, ulps)

    return check


def function_samples(sample, functions, type):
    return [
        sample(f"{text} : {{0}}", [type] * text.count("%"), [type], special_columns(text, type))
        for text in functions
    ]


@pytest.mark.parametrize("type", ["f16", "bf16", "f32", "f64", "f8E4M3FN", "f8E5M2"])
def test_exact_ops_agree(sample, check_agreement, type):
    samples = function_samples(sample, EXACT, type)
    pairs, singles = special_columns("%a, %b", type), special_columns("%a", type)
    for name in FloatPredicate.__members__ if type == "f32" else ["olt", "une"]:
        samples.append(sample(f"arith.cmpf {name}, %a, %b : {{0}}", [type] * 2, ["i1"], pairs))
    for name in ("isnan", "isinf", "isfinite", "isnormal"):
        samples.append(sample(f"math.{name} %a : {{0}}", [type], ["i1"], singles))
    for name, integer in (("fptosi", "i8"), ("fptoui", "i64")):
        samples.append(sample(f"arith.{name} %a : {{0}} to {{1}}", [type], [integer], singles))
    check_agreement(samples, opt_level=2 if type in ("f32", "bf16") else 0)


@pytest.mark.parametrize(
    ("type", "pipeline"),
    [("f32", None), ("f64", None), ("bf16", None), ("f16", "convert-math-to-libm")],
)
def test_library_functions_agree(sample, check_agreement, type, pipeline):
    samples = function_samples(sample, APPROXIMATE, type)
    samples.append(sample("math.sincos %a : {0}", [type], [type] * 2, special_columns("%a", type)))
    exponents = [each % 2**32 for each in (0, 1, 2, 5, -1, -2, 2**31 - 1, -(2**31))]
    columns = zip(*itertools.product(special_bits(type), exponents), strict=True)
    samples.append(sample("math.fpowi %a, %b : {0}, {1}", [type, "i32"], [type], columns))
    check_agreement(samples, ulps=2, opt_level=0, pipeline=pipeline)


@pytest.mark.parametrize("type", ["f16", "bf16", "f32", "f64", "f8E5M2", "f8E4M3FN"])
def test_the_meanings_are_numpys(sample, assert_same, type):
    for functions, ulps in ((EXACT, 0), (APPROXIMATE, 2)):
        known = {text: oracle for text, oracle in functions.items() if oracle}
        for each, oracle in zip(function_samples(sample, known, type), known.values(), strict=True):
            with np.errstate(all="ignore"):
                operands = [values_of(column, type).astype(np.float64) for column in each.columns]
                expected = oracle(*operands).astype(DTYPES[type])
            assert_same(each, each.interpreted(), [as_floats(expected)], ulps)


def narrow_bits(type):
    """Every value of a small format, and of a larger one those at each end and some between."""
    count = 2 ** FORMATS[type].width
    if count <= 256:
        return list(range(count))
    return [*range(8), *special_bits(type), *random.Random(0).sample(range(count), 100)]


def near_ties(narrow, wide):
    """Wide values at the narrow ones, half way between them, and one step to either side."""
    format, bits = FORMATS[narrow], special_bits(wide)
    for each in narrow_bits(narrow):
        value = format.decode(each)
        step = abs(value - format.decode(each - 1 if each & 1 else each + 1))
        if math.isfinite(value + step):
            for point in (value, value + math.copysign(step / 2, value)):
                exact = FORMATS[wide].encode(point)
                bits += [(exact + nudge) % 2 ** FORMATS[wide].width for nudge in (-1, 0, 1)]
    return bits


def widening(sample, narrow, wide):
    return sample("arith.extf %a : {0} to {1}", [narrow], [wide], [narrow_bits(narrow)])


def narrowing(sample, wide, narrow, mode=""):
    text = f"arith.truncf %a {mode} : {{0}} to {{1}}"
    return sample(text, [wide], [narrow], [near_ties(narrow, wide)])


@pytest.mark.parametrize("type", NARROW)
def test_conversions_agree(sample, check_agreement, type):
    samples = [widening(sample, type, "f32"), *(narrowing(sample, w, type) for w in ("f32", "f64"))]
    if FORMATS[type].width < 16:
        samples += [widening(sample, type, "bf16"), narrowing(sample, "f16", type)]
    check_agreement(samples, opt_level=0)


@pytest.mark.parametrize("type", [name for name in NARROW if name in DTYPES])
def test_conversions_are_those_of_ml_dtypes(sample, assert_same, type):
    each = widening(sample, type, "f32")
    assert_same(each, each.interpreted(), [as_floats(values_of(each.columns[0], type))])
    each = narrowing(sample, "f32", type)
    values = values_of(each.columns[0], "f32")
    in_range = np.flatnonzero(abs(values) <= float(ml_dtypes.finfo(DTYPES[type]).max))
    each = each.keeping(in_range)
    assert_same(each, each.interpreted(), [as_floats(values[in_range].astype(DTYPES[type]))])


@pytest.mark.parametrize(
    ("wide", "narrow"), [("f64", "f32"), ("f32", "f16"), ("f32", "bf16"), ("f32", "f8E4M3FN")]
)
def test_rounding_modes_agree(sample, check_agreement, wide, narrow):
    check_agreement(
        [narrowing(sample, wide, narrow, mode.name) for mode in RoundingMode], opt_level=0
    )


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("to_nearest_even", [2048, -2048, 2052, math.inf, -math.inf, 0]),
        ("to_nearest_away", [2050, -2050, 2052, math.inf, -math.inf, 0]),
        ("upward", [2050, -2048, 2052, math.inf, -65504, 2**-24]),
        ("downward", [2048, -2050, 2050, 65504, -math.inf, 0]),
        ("toward_zero", [2048, -2048, 2050, 65504, -65504, 0]),
    ],
)
def test_rounding_modes_to_f16(sample, mode, expected):
    bits = map(FORMATS["f32"].encode, [2049, -2049, 2051, 1e9, -1e9, 1e-20])
    each = sample(f"arith.truncf %a {mode} : {{0}} to {{1}}", ["f32"], ["f16"], [bits])
    assert each.interpreted() == [expected]


@pytest.mark.parametrize("type", ["f16", "bf16", "tf32", "f32", "f8E4M3FN"])
def test_integers_are_rounded_once(sample, check_agreement, type):
    half = FORMATS[type].mantissa_bits + 1
    ties = [2**top + 2 ** (top - half) for top in (half, 24, 30, 53, 62, 63)]
    numbers = [
        sign * (tie + nudge) for tie in [1, *ties] for nudge in (-1, 0, 1) for sign in (1, -1)
    ]
    samples = []
    for name, integer in itertools.product(("sitofp", "uitofp"), ("i1", "i32", "i64")):
        bits = map(parse_type(integer).unsigned, numbers)
        samples.append(sample(f"arith.{name} %a : {{0}} to {{1}}", [integer], [type], [bits]))
    check_agreement(samples, opt_level=0)


def test_fma_breaks_a_tie_by_an_addend_far_below(sample, compiled):
    # The product, 385, lies half way between two bf16 values.
    rows = [(5, 77, 1e-30), (5, 77, -1e-30), (5, 77, 0), (-5, 77, -1e-30)]
    columns = [map(FORMATS["bf16"].encode, column) for column in zip(*rows, strict=True)]
    each = sample("math.fma %a, %b, %c : {0}", ["bf16"] * 3, ["bf16"], columns)
    for found in (each.folded(), each.interpreted(), *compiled([each])[0]):
        assert found == [[386, 384, 384, -386]]


@pytest.mark.parametrize(("wide", "scale"), [("f32", "f8E8M0FNU"), ("f16", "f32"), ("bf16", "f16")])
def test_scaling_conversions_agree(sample, check_agreement, wide, scale):
    samples = []
    for name, source, target in (("extf", "f4E2M1FN", wide), ("truncf", wide, "f8E5M2")):
        columns = zip(*itertools.product(special_bits(source), special_bits(scale)), strict=True)
        text = f"arith.scaling_{name} %a, %b : {{0}}, {{1}} to {{2}}"
        samples.append(sample(text, [source, scale], [target], columns))
    check_agreement(samples, opt_level=0)
