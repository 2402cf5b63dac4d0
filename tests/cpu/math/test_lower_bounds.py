"""A fast reciprocal root needs no branch where its argument cannot be tiny, and only there."""

import numpy as np
import pytest

import irkit.kernel as ik

NUMBERS = np.float32([0, -0.0, 1e-30, 1e-20, 0.5, -1, 1, 7, 1e18, 1e30, np.inf, -np.inf, np.nan])


def softened(x):
    return x * x + abs(x) + 0.01


def square(x):
    return x * x


def subnormal_floor(x):
    return x * x + 1e-40


def signed_term(x):
    return x + 1.0


def negative_term(x):
    return x * x + -1.0


@pytest.mark.parametrize(
    "argument", [softened, square, subnormal_floor, signed_term, negative_term]
)
def test_special_values_are_kept(argument):
    @ik.kernel(fastmath=True)
    def rsqrt(x, out):
        out[ik.UNIT_POS] = ik.rsqrt(argument(x[ik.UNIT_POS]))

    xs = np.resize(NUMBERS, 16)
    results = np.empty_like(xs)
    rsqrt[1, 16](xs, results)
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(results, 1 / np.sqrt(argument(xs)), rtol=1e-5)
    code = rsqrt.compile(xs, xs, cube_dim=16, target="x86_64-linux", cpu="x86-64-v4", emit="asm")
    assert ("vsqrtps" in code) == (argument is not softened)
