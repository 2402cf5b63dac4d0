"""Writes passes/vector_math/coefficients.py.

Each polynomial is a weighted least-squares fit at Chebyshev points, whose largest error is near the
least possible. Coefficients are rounded one by one, and the rest fitted again to make up for it.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from mpmath import mp, mpf

mp.prec = 400
POINTS = 120
TWO_OVER_PI_PLACES = 1216
ERF_LIMITS = {32: 4.0, 64: 6.0}
ERFC_LIMITS = {32: 10.125, 64: 27.3125}
ERFC_CENTRE = 3.0
FLOATS = {32: np.float32, 64: np.float64}


class Fit(NamedTuple):
    """`weight` turns an error of the polynomial into a relative error of the function."""

    target: Callable
    weight: Callable
    interval: Callable
    # How many coefficients, by width.
    terms: dict


def between(low, high):
    return lambda width: (mpf(low), mpf(high))


def of_root(function):
    """For a polynomial in the square of the function's argument."""
    return lambda square: function(mp.sqrt(square))


def odd_series(function, largest, terms):
    """function(x) = x + x³ P(x²)."""
    target = of_root(lambda x: (function(x) - x) / x**3)
    return Fit(target, of_root(lambda x: x**3 / function(x)), between(0, largest**2), terms)


def exp_series(divisor, terms):
    """e^r = 1 + r + r² P(r)."""
    return Fit(lambda r: (mp.expm1(r) - r) / r**2, lambda r: r**2 / divisor(r), REDUCED, terms)


def log_series(target, power, terms):
    return Fit(of_root(target), of_root(lambda s: s**power), between(0, 0.1716**2), terms)


def erf_series(terms):
    """ln erfc x = x P(x) - x. The least weight keeps the fit sane where erf is nearly 1."""

    def weight(x):
        return x * (mp.erfc(x) + mp.sqrt(mp.erfc(x)) * 2.0 ** -(max(terms) // 4)) / mp.erf(x)

    return Fit(lambda x: mp.log(mp.erfc(x)) / x + 1, weight, lambda w: (0, ERF_LIMITS[w]), terms)


def erfc_level(variable):
    x = ERFC_CENTRE * (1 + variable) / (1 - variable)
    return (1 + 2 * x) * mp.exp(x * x) * mp.erfc(x) - 1


def erfc_interval(width):
    return -1, (ERFC_LIMITS[width] - ERFC_CENTRE) / (ERFC_LIMITS[width] + ERFC_CENTRE)


REDUCED = between(-0.3467, 0.3467)
EIGHTH_TURN = 0.79
FITS = {
    "exp": exp_series(mp.exp, {32: 5, 64: 10}),
    "precise exp": exp_series(mp.exp, {32: 6, 64: 11}),
    "expm1": exp_series(mp.expm1, {32: 5, 64: 11}),
    "approximate expm1": exp_series(mp.expm1, {32: 4}),
    "approximate exp": Fit(lambda r: mp.expm1(r) / r, lambda r: r / mp.exp(r), REDUCED, {32: 4}),
    "exp2": Fit(lambda r: (2**r - 1) / r, lambda r: r / 2**r, between(-0.5, 0.5), {32: 6, 64: 11}),
    "sinh": odd_series(mp.sinh, 1, {32: 4, 64: 7}),
    "log": log_series(lambda s: 2 * (mp.atanh(s) - s) / s**3, 2, {32: 3, 64: 7}),
    "precise log": log_series(lambda s: 2 * (mp.atanh(s) - s - s**3 / 3) / s**5, 4, {32: 4, 64: 8}),
    "cbrt": Fit(mp.cbrt, lambda x: 1 / mp.cbrt(x), between(0.35, 2.83), {32: 4, 64: 4}),
    "sin": odd_series(mp.sin, EIGHTH_TURN, {32: 3, 64: 6}),
    "cos": Fit(
        of_root(lambda x: (mp.cos(x) - 1) / x**2),
        of_root(lambda x: x**2 / mp.cos(x)),
        between(0, EIGHTH_TURN**2),
        {32: 4, 64: 7},
    ),
    "atan": odd_series(mp.atan, 1, {32: 9, 64: 20}),
    "asin": odd_series(mp.asin, 0.5, {32: 5, 64: 12}),
    "erf": erf_series({32: 9, 64: 26}),
    "approximate erf": erf_series({32: 6}),
    "erfc": Fit(erfc_level, lambda _: 1, erfc_interval, {32: 12, 64: 25}),
}


def fit(wanted, width):
    """The coefficients, and the largest weighted error at the points."""
    low, high = map(mpf, wanted.interval(width))
    angles = [mp.pi * (number + 0.5) / POINTS for number in range(POINTS)]
    points = [(low + high + (high - low) * mp.cos(angle)) / 2 for angle in angles]
    weights = [wanted.weight(x) for x in points]
    rest = [wanted.target(x) * weight for x, weight in zip(points, weights, strict=True)]
    columns = [
        [x**power * weight for x, weight in zip(points, weights, strict=True)]
        for power in range(wanted.terms[width])
    ]
    gram = mp.matrix([[mp.fdot(left, right) for left in columns] for right in columns])
    coefficients = []
    for first, column in enumerate(columns):
        moments = [mp.fdot(each, rest) for each in columns[first:]]
        coefficients.append(float(FLOATS[width](mp.lu_solve(gram[first:, first:], moments)[0])))
        rest = [left - coefficients[-1] * part for left, part in zip(rest, column, strict=True)]
    return coefficients, max(map(abs, rest))


def rational_tanh(degree=4, reach=8.5):
    """tanh x = x P(x²) / Q(x²) in f32. Each round weighs by the denominator of the one before."""
    points = [reach * mp.sin(mp.pi / 2 * (number + 0.5) / POINTS) for number in range(POINTS)]
    denominator = [1]
    for _ in range(6):
        rows, sides = [], []
        for x in points:
            ratio, powers = mp.tanh(x) / x, [x ** (2 * power + 2) for power in range(degree)]
            weight = 1 / (ratio * mp.polyval(denominator[::-1], x * x))
            rows.append([weight * factor * power for factor in (1, -ratio) for power in powers])
            sides.append(weight * (ratio - 1))
        solution = [float(np.float32(each)) for each in mp.lu_solve(mp.matrix(rows), sides)]
        numerator, denominator = [1.0, *solution[:degree]], [1.0, *solution[degree:]]
    return numerator, denominator


def first_to_reach_one(numerator, denominator):
    """Where the fraction, as f32 arithmetic computes it, first gives 1."""
    xs = np.arange(*np.float32([4, 12]).view(np.uint32), dtype=np.uint32).view(np.float32)

    def horner(coefficients):
        total = np.zeros_like(xs)
        for coefficient in reversed(coefficients):
            total = (total.astype(np.float64) * (xs * xs) + coefficient).astype(np.float32)
        return total

    return float(xs[np.flatnonzero(xs * horner(numerator) / horner(denominator) >= 1)[0]])


def constants():
    for name, number in {"LN_2": mp.ln2, "LN_10": mp.ln10, "HALF_PI": mp.pi / 2}.items():
        yield f"{name} = Fraction({int(mp.ldexp(number, 200)):#x}, 1 << 200)"
    with mp.workprec(TWO_OVER_PI_PLACES + 64):
        digits = f"{int(mp.ldexp(2 / mp.pi, TWO_OVER_PI_PLACES)):x}"
    yield f"TWO_OVER_PI_PLACES = {TWO_OVER_PI_PLACES}"
    yield "TWO_OVER_PI_BITS = int("
    yield "\n".join(f'    "{digits[at : at + 76]}"' for at in range(0, len(digits), 76)) + ","
    yield "    16,\n)"
    yield f"ERF_LIMITS = {ERF_LIMITS}\nERFC_LIMITS = {ERFC_LIMITS}\nERFC_CENTRE = {ERFC_CENTRE}"


def entry(name, width, coefficients):
    yield f'    ("{name}", {width}): ('
    for at in range(0, len(coefficients), 3):
        yield " " * 8 + " ".join(f"{each!r}," for each in coefficients[at : at + 3])
    yield "    ),"


def polynomials():
    yield "# By name and width, with the constant term first.\n# fmt: off"
    yield "POLYNOMIALS: dict[tuple[str, int], tuple[float, ...]] = {"
    for name, wanted in FITS.items():
        for width in wanted.terms:
            coefficients, error = fit(wanted, width)
            yield f"    # Within 2^{float(mp.log(error, 2)):.1f}."
            yield from entry(name, width, coefficients)
    fraction = rational_tanh()
    for name, coefficients in zip(("tanh numerator", "tanh denominator"), fraction, strict=True):
        yield from entry(name, 32, coefficients)
    yield "}\n# fmt: on"
    yield f"TANH_LIMIT = {first_to_reach_one(*fraction)}"


def source():
    header = '"""Written by tests/cpu/math/fit_coefficients.py, which says what each one fits."""'
    lines = [header, "", "from fractions import Fraction", "", *constants(), "", *polynomials()]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(source())
