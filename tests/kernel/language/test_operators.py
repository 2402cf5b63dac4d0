"""Every operator on pairs of kinds at edge values, against NumPy's scalars.

A sample of the pairs runs by default; IRKIT_ALL_PAIRS=1 runs them all.
"""

import itertools
import math
import operator
import os
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest

import irkit
import irkit.kernel as ik

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

INTEGERS = [np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.uint32, np.uint64]
NARROW = [ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2]
FLOATS = [np.float16, np.float32, np.float64, *NARROW]
WEAK = [bool, int, float]
KINDS = [np.bool_, *INTEGERS, *FLOATS, *WEAK]
RELATIONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
ARITHMETIC = [
    getattr(operator, name)
    for name in "add sub mul truediv floordiv mod pow lshift rshift and_ or_ xor".split()  # noqa: SIM905
]
SAMPLE = [
    (np.int8, np.int8),
    (np.uint64, np.int64),
    (np.uint8, int),
    (int, int),
    (np.float32, np.int64),
    (float, np.float16),
    (np.bool_, np.bool_),
    (ml_dtypes.float8_e4m3fn, float),
]
PAIRS = list(itertools.product(KINDS, KINDS)) if os.environ.get("IRKIT_ALL_PAIRS") else SAMPLE
each_pair = pytest.mark.parametrize(("left", "right"), PAIRS, ids=lambda kind: kind.__name__)


def edge_values(kind):
    if kind in (bool, np.bool_):
        return [kind(False), kind(True)]
    if kind is int or kind in INTEGERS:
        limits = np.iinfo(kind)
        numbers = [limits.min, -7, -1, 0, 1, 3, 8, limits.bits, 2**53 + 1, limits.max]
        return [kind(n) for n in dict.fromkeys(numbers) if limits.min <= n <= limits.max]
    limits = ml_dtypes.finfo(kind)
    numbers = [-math.inf, -7, -0.0, 0.0, 0.1, 0.5, 2, 2.0**53, 2.0**63, math.inf, math.nan]
    return [kind(n) for n in (*numbers, limits.smallest_subnormal, limits.max)]


def is_float(value):
    return type(value) is float or type(value) in FLOATS


def wrapped(number, kind):
    limits = np.iinfo(kind)
    return (int(number) - limits.min) % 2**limits.bits + limits.min


def meeting(value, other, is_compared=False):
    """A weak number, as it is once it has met a typed one."""
    if type(value) is int and type(other) in INTEGERS:
        return wrapped(value, type(other))
    if type(value) is float and type(other) is ml_dtypes.float8_e4m3fn and abs(value) > 464:
        return np.float64(value) if is_compared else value
    return value


def expected_relation(function, a, b):
    if is_float(a) and is_float(b):
        result = function(meeting(a, b, True), meeting(b, a, True))
    else:
        result = function(*(float(each) if is_float(each) else int(each) for each in (a, b)))
    return bool(result) if type(a) in WEAK and type(b) in WEAK else np.bool_(result)


def expected(function, a, b):
    """NumPy's result, but for the listed differences. None where the kernel faults."""
    if function in RELATIONS:
        return expected_relation(function, a, b)
    if type(a) in WEAK and type(b) in WEAK:
        if type(function(type(a)(1), type(b)(1))) is bool:
            return function(a, b)
        as_typed = [np.float64(each) if is_float(each) else np.int64(each) for each in (a, b)]
        result = expected(function, *as_typed)
        return None if result is None else result.item()
    if function is not operator.truediv or is_float(a) or is_float(b):
        a, b = meeting(a, b), meeting(b, a)
    try:
        result = function(a, b)
    except ValueError:
        return None
    if function is operator.pow and b == 0.5 and float(a) in (-math.inf, 0):
        # Some of NumPy's loops take a square root here, against IEEE 754 and its other loops.
        return type(result)(abs(float(a)))
    divides = function in (operator.floordiv, operator.mod)
    return None if divides and not is_float(result) and b == 0 else result


def is_defined(function, left, right):
    try:
        function(left(1), right(1))
    except TypeError:
        return False
    return True


def behaviour(value):
    """What tells one kind from every other."""
    return tuple((value * probe(1)).dtype for probe in (ik.bool_, ik.i8, ik.f16))


def check_results(cases, integers, floats):
    for (function, a, b, wanted), integer, real in zip(cases, integers, floats, strict=True):
        label = f"{function.__name__}({a!r}, {b!r})"
        if wanted is None:
            continue
        if not is_float(wanted):
            assert int(integer) == int(wanted) % 2**64, label
        elif function is operator.pow and math.isfinite(wanted) and wanted != 0:
            limits = ml_dtypes.finfo(type(wanted))
            allowed = 2 * float(limits.eps) * abs(float(wanted)) + float(limits.smallest_subnormal)
            assert abs(Fraction(real) - Fraction(float(wanted))) <= allowed, label
        else:
            assert repr(float(real)) == repr(float(wanted)), label


def load(array, index, kind):
    return array[index] if kind is None else kind(array[index])


def at_run_time(lhs, rhs, valid, integers, floats, kinds: ik.Const, functions: ik.Const):
    i = ik.ABSOLUTE_POS
    a, b = load(lhs, i, kinds[0]), load(rhs, i, kinds[1])
    for k, (function, model) in enumerate(functions):
        if valid[i, k]:
            result = function(a, b)
            assert behaviour(result) == behaviour(model)
            integers[i, k] = result
            floats[i, k] = result


@each_pair
def test_run_time_operands(engine, left, right):
    pairs = list(itertools.product(edge_values(left), edge_values(right)))
    functions = [each for each in ARITHMETIC + RELATIONS if is_defined(each, left, right)]
    cases = [(each, a, b, expected(each, a, b)) for a, b in pairs for each in functions]
    valid = np.array([case[3] is not None for case in cases]).reshape(len(pairs), -1)
    integers, floats = np.zeros(valid.shape, np.uint64), np.zeros(valid.shape)
    lhs, rhs = (np.array(values) for values in zip(*pairs, strict=True))
    kinds = tuple(kind if kind in WEAK else None for kind in (left, right))
    models = tuple((each, expected(each, left(1), right(1))) for each in functions)
    engine(at_run_time)[1, len(pairs)](lhs, rhs, valid, integers, floats, kinds, models)
    check_results(cases, integers.flat, floats.flat)


def with_constants(lhs, integers, floats, kind: ik.Const, cases: ik.Const):
    """The right operand is a constant, and then both are."""
    for k, (function, a, b) in enumerate(cases):
        result = function(load(lhs, k, kind) if a is None else a, b)
        integers[k] = ik.u64(result)
        floats[k] = result


def fits(value, other):
    return type(value) is not int or meeting(value, other) == value or is_float(other)


@each_pair
def test_constant_operands(left, right):
    functions = [each for each in ARITHMETIC + RELATIONS if is_defined(each, left, right)]
    every = itertools.product(functions, edge_values(left), edge_values(right))
    cases = [
        (function, a, b, wanted)
        for function, a, b in every
        if (wanted := expected(function, a, b)) is not None
        and (function in RELATIONS or (fits(a, b) and fits(b, a)))
    ]
    cases = cases[:: 1 if os.environ.get("IRKIT_ALL_PAIRS") else 7]
    lhs = np.array([a for _, a, _, _ in cases])
    for is_folded in (False, True)[: 1 if left in WEAK and right in WEAK else 2]:
        integers, floats = np.zeros(len(cases), np.uint64), np.zeros(len(cases))
        given = tuple((function, a if is_folded else None, b) for function, a, b, _ in cases)
        kind = left if left in WEAK else None
        ik.kernel(with_constants).interpret[1, 1](lhs, integers, floats, kind, given)
        check_results(cases, integers, floats)


@each_pair
def test_what_numpy_lacks_is_refused(left, right):
    def apply(a, b, function: ik.Const):
        function(a, b)

    for function in ARITHMETIC:
        if not is_defined(function, left, right):
            with pytest.raises(irkit.IRError, match="is not defined for"):
                ik.kernel(apply).interpret[1, 1](left(1), right(1), function)


def unary(values, integers, floats, kind: ik.Const, functions: ik.Const):
    i = ik.ABSOLUTE_POS
    for k, (function, model) in enumerate(functions):
        result = function(load(values, i, kind))
        assert behaviour(result) == behaviour(model)
        integers[i, k] = result
        floats[i, k] = result


CASTS = [ik.bool_, ik.i8, ik.i16, ik.i32, ik.i64, ik.u8, ik.u16, ik.u32, ik.u64]
CASTS += [ik.f16, ik.bf16, ik.f32, ik.f64, ik.e4m3, ik.e5m2]


@pytest.mark.parametrize("kind", sorted({left for left, _ in PAIRS}, key=KINDS.index))
def test_unary_operators_and_casts(engine, kind):
    def result_of(function, value):
        result = function(+value if type(value) is bool else value)
        return wrapped(result, int) if type(result) is int else result

    def applies(function):
        return is_defined(lambda a, _: result_of(function, a), kind, kind)

    def negated(value):
        return not value

    values = edge_values(kind)
    unaries = filter(applies, (operator.neg, operator.pos, operator.invert, abs, bool, negated))
    functions = [*unaries, float, *CASTS]
    integers = np.zeros((len(values), len(functions)), np.uint64)
    floats = np.zeros(integers.shape)
    models = tuple((each, result_of(each, kind(1))) for each in functions)
    weak = kind if kind in WEAK else None
    engine(unary)[1, len(values)](np.array(values), integers, floats, weak, models)
    for (row, value), (column, function) in itertools.product(*map(enumerate, (values, functions))):
        wanted = result_of(function, value)
        if is_float(wanted):
            assert repr(float(floats[row, column])) == repr(float(wanted)), (function, value)
        else:
            assert integers[row, column] == int(wanted) % 2**64, (function, value)


def test_plain_casts_agree_with_numpy_in_range():
    for cast, value in itertools.product(CASTS, (0, 1, 100, 2.75, 0.3, np.float32(7.5), True)):
        wanted = np.array(value).astype(cast)[()]
        assert type(cast(value)) is type(wanted) and cast(value) == wanted


def test_casts_saturate_and_round_once(agrees):
    def convert(x, integers, floats):
        integers[0], integers[1], integers[2] = ik.i8(x[0]), ik.u8(-x[0]), ik.i32(x[1])
        integers[3], integers[4] = ik.u8(-1), ik.i8(ik.i32(x[0]))
        floats[0], floats[1] = ik.f16(x[2]), ik.e4m3(x[0])

    x = np.array([1000.5, math.nan, 1 + 2**-11 + 2**-30])
    _, integers, floats = agrees(convert, x, np.zeros(5, int), np.zeros(2))
    assert list(integers) == [127, 0, 0, 255, -24]
    assert list(floats) == [1.0009765625, 448]


def test_literals_are_exact(agrees):
    def exact(out, floats):
        out[0] = 2**70 // 2**10 + 1
        out[1] = (1 << 64) - 1
        out[2] = -11 % 4 + 10**30 % 97
        floats[0], floats[1], floats[2] = 2**-2, -11.0 % 4.0, 10**400 / 10**399

    agrees(exact, np.zeros(3, np.uint64), np.zeros(3))


def test_literals_that_python_refuses_follow_the_run_time_rules(engine):
    def odd(floats, n):
        floats[0], floats[1], floats[2] = 1.0 / 0, (-8) ** 0.5, 1 << 2**62
        floats[3] = n**-1
        if n > 5:
            floats[4] = 7 // 0

    floats = np.zeros(5)
    engine(odd)[1, 1](floats, 4)
    np.testing.assert_array_equal(floats, [math.inf, math.nan, 0, 0.25, 0])
    with pytest.raises(ZeroDivisionError):
        engine(odd)[1, 1](floats, 6)


def test_faults_of_integers(engine):
    def faulty(out, which, n):
        out[0] = 7 // n if which == 0 else 7 % n if which == 1 else 2 ** (n - 1)

    kernel = engine(faulty)
    for which, error in enumerate([ZeroDivisionError, ZeroDivisionError, ValueError]):
        with pytest.raises(error, match=r"test_operators\.py"):
            kernel[1, 1](np.zeros(1, int), which, 0)


def test_integers_beyond_every_type_compare_exactly(agrees):
    def far(x, y, out):
        out[0], out[1], out[2] = x[0] < 2**70, x[0] == -(2**70), x[0] > -1
        out[3], out[4] = float(y[0]) < 10**400, float(y[1]) > 10**400

    agrees(far, np.array([2**64 - 1], np.uint64), np.array([1e308, math.inf]), np.zeros(5, bool))
