"""The folder, the interpreter and the JIT agree with NumPy on every integer op."""

import itertools

import numpy as np
import pytest

from irkit.core import POISON, UndefinedBehavior

EDGES = [0, 1, 2, 5, 31, 63, 64, -1, -2, -5, 2**31, 2**32 + 1, 2**63 - 1, -(2**63), 1 - 2**63]


class Operands:
    """Every pair of values of a narrow type, or the edge values of a wide one, read both ways."""

    def __init__(self, width):
        self.width, self.mask, self.lowest = width, 2**width - 1, -(2 ** (width - 1))
        values = range(2**width) if width <= 8 else [edge & self.mask for edge in EDGES]
        pairs = list(itertools.product(values, repeat=2))
        self.ua, self.ub = np.array(pairs, dtype=np.int64 if width <= 8 else object).T
        self.a, self.b = self.signed(self.ua), self.signed(self.ub)
        # Stand-ins keep NumPy from the cases that are left out anyway.
        self.divisor, self.udivisor = self.b + (self.b == 0), self.ub + (self.b == 0)
        self.amount = np.minimum(self.ub, width)
        self.divides = self.b != 0
        self.divides_signed = self.divides & ~((self.a == self.lowest) & (self.b == -1))
        self.shifts = self.ub < width

    def signed(self, values):
        return ((values - self.lowest) & self.mask) + self.lowest

    def quotient(self):
        return abs(self.a) // abs(self.divisor) * np.sign(self.a) * np.sign(self.divisor)

    def fits(self, signed, unsigned):
        return {"nsw": self.signed(signed) == signed, "nuw": (unsigned & self.mask) == unsigned}


# By arith's name: index's name, the result, and where it is defined.
BINARY = {
    "addi": ("add", lambda x: (x.a + x.b, True)),
    "subi": ("sub", lambda x: (x.a - x.b, True)),
    "muli": ("mul", lambda x: (x.a * x.b, True)),
    "divsi": ("divs", lambda x: (x.quotient(), x.divides_signed)),
    "divui": ("divu", lambda x: (x.ua // x.udivisor, x.divides)),
    "ceildivsi": (
        "ceildivs",
        lambda x: (x.a // x.divisor + (x.a % x.divisor != 0), x.divides_signed),
    ),
    "ceildivui": ("ceildivu", lambda x: ((x.ua + x.udivisor - 1) // x.udivisor, x.divides)),
    "floordivsi": ("floordivs", lambda x: (x.a // x.divisor, x.divides_signed)),
    "remsi": ("rems", lambda x: (abs(x.a) % abs(x.divisor) * np.sign(x.a), x.divides_signed)),
    "remui": ("remu", lambda x: (x.ua % x.udivisor, x.divides)),
    "andi": ("and", lambda x: (x.a & x.b, True)),
    "ori": ("or", lambda x: (x.a | x.b, True)),
    "xori": ("xor", lambda x: (x.a ^ x.b, True)),
    "shli": ("shl", lambda x: (x.a << x.amount, x.shifts)),
    "shrsi": ("shrs", lambda x: (x.a >> x.amount, x.shifts)),
    "shrui": ("shru", lambda x: (x.ua >> x.amount, x.shifts)),
    "minsi": ("mins", lambda x: (np.minimum(x.a, x.b), True)),
    "maxsi": ("maxs", lambda x: (np.maximum(x.a, x.b), True)),
    "minui": ("minu", lambda x: (np.minimum(x.ua, x.ub), True)),
    "maxui": ("maxu", lambda x: (np.maximum(x.ua, x.ub), True)),
}
RELATIONS = {"lt": np.less, "le": np.less_equal, "gt": np.greater, "ge": np.greater_equal}


def comparisons(x):
    yield from (("eq", x.a == x.b), ("ne", x.a != x.b))
    for name, relation in RELATIONS.items():
        yield from ((f"s{name}", relation(x.a, x.b)), (f"u{name}", relation(x.ua, x.ub)))


def power(base, exponent):
    if exponent >= 0:
        return pow(base, exponent, 2**64) - 2**63 * 2 * (pow(base, exponent, 2**64) >= 2**63)
    return base ** (exponent % 2) if abs(base) == 1 else 0


def arith_cases(x, type):
    """The op, its result types, their values, and where it is defined."""
    for name, (_, oracle) in BINARY.items():
        result, defined = oracle(x)
        yield f"arith.{name} %a, %b : {{0}}", [type], [result], defined
    for name, result in comparisons(x):
        yield f"arith.cmpi {name}, %a, %b : {{0}}", ["i1"], [result], True
    total = x.ua + x.ub
    yield "arith.addui_extended %a, %b : {0}, {3}", [type, "i1"], [total, total > x.mask], True
    for name, product in (("mulsi", x.a * x.b), ("mului", x.ua * x.ub)):
        halves = [product, product >> x.width]
        yield f"arith.{name}_extended %a, %b : {{0}}", [type, type], halves, True
    powers = np.array(list(map(power, x.a.tolist(), x.b.tolist())), dtype=x.a.dtype)
    yield "math.ipowi %a, %b : {0}", [type], [powers], (x.a != 0) | (x.b >= 0)


def unary_cases(x, type):
    digits = [f"{bits:0{x.width}b}" for bits in x.ua]
    counts = {
        "ctlz": [x.width - len(each.lstrip("0")) for each in digits],
        "cttz": [x.width - len(each.rstrip("0")) for each in digits],
        "ctpop": [each.count("1") for each in digits],
        "absi": abs(x.a),
    }
    once = x.ub == 0
    for name, result in counts.items():
        yield f"math.{name} %a : {{0}}", [type], [np.array(result)], once
    casts = [("index_cast", "i8", x.a), ("index_castui", "i8", x.a)]
    if type != "index":
        casts = [("index_cast", "index", x.a), ("index_castui", "index", x.ua)]
        casts += [("extsi", "i32", x.a), ("extui", "i32", x.ua)]
    if type == "i8":
        casts += [("trunci", "i1", x.a), ("trunci", "i5", x.a)]
    for name, target, result in casts:
        yield f"arith.{name} %a : {{0}} to {{2}}", [target], [result], once


def index_cases(x):
    for name, oracle in BINARY.values():
        result, defined = oracle(x)
        yield f"index.{name} %a, %b", ["index"], [result], defined
    for name, result in comparisons(x):
        yield f"index.cmp {name}(%a, %b)", ["i1"], [result], True
    for name in ("casts", "castu"):
        yield f"index.{name} %a : index to i16", ["i16"], [x.a], x.ub == 0


def flag_cases(x):
    wrapping = {
        "addi": x.fits(x.a + x.b, x.ua + x.ub),
        "subi": x.fits(x.a - x.b, x.ua - x.ub),
        "muli": x.fits(x.a * x.b, x.ua * x.ub),
        "shli": x.fits(x.a << x.amount, x.ua << x.amount),
    }
    for name, fits in wrapping.items():
        result, defined = BINARY[name][1](x)
        for flag, holds in fits.items():
            yield f"arith.{name} %a, %b overflow<{flag}> : {{0}}", result, defined & holds, True
    exact = {
        "divsi": x.a % x.divisor == 0,
        "divui": x.ua % x.udivisor == 0,
        "shrsi": x.shifts & (x.ua % 2**x.amount == 0),
        "shrui": x.shifts & (x.ua % 2**x.amount == 0),
    }
    for name, holds in exact.items():
        result, defined = BINARY[name][1](x)
        yield f"arith.{name} %a, %b exact : {{0}}", result, holds, defined | name.startswith("sh")


@pytest.fixture
def check_cases(sample, compiled, assert_same):
    def check(x, type, cases):
        samples, expectations = [], []
        for text, result_types, results, defined in cases:
            rows = np.broadcast_to(defined, x.a.shape)
            each = sample(text, [type, type], result_types, [x.ua[rows], x.ub[rows]])
            typed = zip(each.result_types, results, strict=True)
            samples.append(each)
            expectations.append([list(map(t.normalize, r[rows].tolist())) for t, r in typed])
        for each, expected, runs in zip(samples, expectations, compiled(samples), strict=True):
            for found in (each.folded(), each.interpreted(), *runs):
                assert_same(each, found, expected)

    return check


@pytest.mark.parametrize(("type", "width"), [("i1", 1), ("i8", 8), ("index", 64)])
def test_arith_and_math(check_cases, type, width):
    x = Operands(width)
    check_cases(x, type, [*arith_cases(x, type), *unary_cases(x, type)])


def test_index(check_cases):
    x = Operands(64)
    few = np.arange(len(x.a)) % 4 == 0
    check_cases(x, "index", [(*case, defined & few) for *case, defined in index_cases(x)])


@pytest.mark.parametrize("width", [1, 4])
def test_flags_give_poison_exactly_where_they_are_broken(sample, width):
    x, type = Operands(width), f"i{width}"
    for text, result, holds, defined in flag_cases(x):
        rows = np.broadcast_to(defined, x.a.shape)
        each = sample(text, [type, type], [type], [x.ua[rows], x.ub[rows]])
        expected = np.where(holds, x.signed(result), POISON)[rows]
        assert each.interpreted() == [expected.tolist()], text


@pytest.mark.parametrize("name", [name for name in BINARY if "div" in name or "rem" in name])
def test_undefined_divisions_are_reported(sample, name):
    for dividend, divisor in [(7, 0), (128, 255)] if name.endswith("si") else [(7, 0)]:
        each = sample(f"arith.{name} %a, %b : {{0}}", ["i8"] * 2, ["i8"], [[dividend], [divisor]])
        with pytest.raises(UndefinedBehavior):
            each.interpreted()
