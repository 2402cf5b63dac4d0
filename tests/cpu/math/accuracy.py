"""Runs expanded functions through the JIT, and measures their error in ulps.

An f32 result is compared with f64 NumPy or libm, and an f64 one with mpmath. As a program, this
measures far more inputs than the tests do: `python accuracy.py f32|f64|every-f32 [NAME...]`.
"""

import functools
import sys

import mpmath
import numpy as np

import irkit

DTYPES = {"f32": np.float32, "f64": np.float64}
BINARY = ("powf", "atan2", "remf")
LANES = 16

# The largest error in ulps, for f32 and f64 alike.
BOUNDS = {
    "exp": 1.1,
    "exp2": 1.1,
    "expm1": 2.0,
    "log": 1.5,
    "log2": 1.5,
    "log10": 0.6,
    "log1p": 1.5,
    "sin": 2.0,
    "cos": 2.0,
    "tan": 3.5,
    "asin": 2.5,
    "acos": 1.5,
    "atan": 2.0,
    "atan2": 2.5,
    "sinh": 2.0,
    "cosh": 2.0,
    "tanh": 3.0,
    "asinh": 2.5,
    "acosh": 2.5,
    "atanh": 2.5,
    "erf": 2.5,
    "erfc": 3.0,
    "cbrt": 0.6,
    "powf": 1.0,
    "rsqrt": 1.5,
    "remf": 0.0,
}

_NUMPY_NAMES = {"powf": "power", "remf": "fmod"}
_MPMATH = {
    "exp2": lambda x: mpmath.mpf(2) ** x,
    "log2": lambda x: mpmath.log(x, 2),
    "cbrt": lambda x: mpmath.sign(x) * mpmath.cbrt(abs(x)),
    "powf": mpmath.power,
    "rsqrt": lambda x: 1 / mpmath.sqrt(x),
}


def module_text(name, element, lanes=LANES, flags=""):
    """A function that applies one op to whole arrays. `lanes` is None for scalar code."""
    array = f"memref<?x{element}>"
    type, dialect = (f"vector<{lanes}x{element}>", "vector") if lanes else (element, "memref")
    access = f"{array}, {type}" if lanes else array
    op = "arith.remf" if name == "remf" else f"math.{name}"
    return f"""
    func.func @apply(%xs: {array}, %ys: {array}, %results: {array}) {{
      %start = arith.constant 0 : index
      %step = arith.constant {lanes or 1} : index
      %count = memref.dim %xs, %start : {array}
      scf.for %i = %start to %count step %step {{
        %x = {dialect}.load %xs[%i] : {access}
        %y = {dialect}.load %ys[%i] : {access}
        %result = {op} {"%x, %y" if name in BINARY else "%x"} {flags} : {type}
        {dialect}.store %result, %results[%i] : {access}
      }}
      return
    }}"""


def expanded(text):
    module = irkit.parse(text)
    irkit.PassManager.parse("expand-math").run(module)
    return module


@functools.cache
def compiled(name, element, lanes=LANES, flags="", read=expanded):
    program = irkit.jit(read(module_text(name, element, lanes, flags)))

    def apply(*operands):
        count = len(operands[0])
        padding = np.zeros(-count % LANES, operands[0].dtype)
        padded = [np.concatenate([each, padding]) for each in operands]
        results = np.empty_like(padded[0])
        program.apply(padded[0], padded[-1], results)
        return results[:count]

    return apply


def in_f64(name, *operands):
    """What NumPy or libm gives, with C's special values."""
    with np.errstate(all="ignore"):
        wide = [each.astype(np.float64) for each in operands]
        if name in ("erf", "erfc"):
            return compiled(name, "f64", None, read=irkit.parse)(*wide)
        if name == "rsqrt":
            return 1 / np.sqrt(wide[0])
        return getattr(np, _NUMPY_NAMES.get(name, name))(*wide)


def _rest_beyond_f64(name, operands, rounded, ulps):
    """How many ulps the exact value lies above its f64 approximation."""
    rest = np.zeros_like(rounded)
    exact = _MPMATH.get(name) or getattr(mpmath, name)
    is_ordinary = np.isfinite([rounded, *operands]).all(axis=0) & np.all(
        [rounded, *operands], axis=0
    )
    # mpmath is slow on an argument far out, where these have long been constant.
    if name in ("erf", "erfc", "tanh", "expm1"):
        is_ordinary &= abs(operands[0]) < 1000
    # A power multiplies the error of mpmath's own square root by as much as 2**63.
    with mpmath.workprec(160):
        for at in np.flatnonzero(is_ordinary):
            value = exact(*(mpmath.mpf(each[at]) for each in operands))
            rest[at] = (value - rounded[at]) / ulps[at]
    return rest


def errors_in_ulps(name, operands, results):
    """Infinite where a NaN, an infinity or the sign of a zero is wrong."""
    limits = np.finfo(results.dtype)
    expected = in_f64(name, *operands)
    with np.errstate(all="ignore"):
        exponents = np.where(expected == 0, limits.minexp, np.frexp(expected)[1] - 1)
        ulps = np.ldexp(1.0, np.maximum(exponents, limits.minexp) - limits.nmant)
        errors = (results - expected) / ulps
        if results.dtype == np.float64 and name != "remf":
            errors -= _rest_beyond_f64(name, operands, expected, ulps)
        rounded = expected.astype(results.dtype)
    is_same = (results == rounded) | (np.isnan(results) & np.isnan(rounded))
    errors = np.where(np.isfinite(rounded), abs(errors), np.where(is_same, 0, np.inf))
    has_wrong_sign = (np.signbit(results) != np.signbit(expected)) & ~np.isnan(expected)
    return np.where(has_wrong_sign | np.isnan(errors), np.inf, errors)


def special_values(dtype):
    limits = np.finfo(dtype)
    sizes = [0, limits.smallest_subnormal, limits.tiny, 0.5, 1, 2, 2.5, 3, 2**limits.nmant + 1]
    sizes += [1 - limits.epsneg, 1 + limits.eps, limits.max, np.inf, np.nan]
    return np.array([sign * dtype(size) for size in sizes for sign in (1, -1)], dtype)


def _spread(rng, dtype, count):
    """All bit patterns, all sizes that functions change over, and the neighbours of edges."""
    limits = np.finfo(dtype)
    edges = [limits.max, limits.tiny, limits.smallest_subnormal]
    edges = [*np.log(edges), *np.log2(edges), np.log(limits.max) + np.log(2), 1, 0.5, 2**0.5]
    nearby = 1 + rng.normal(size=count) * 2.0 ** rng.uniform(-limits.nmant, -2, count)
    groups = [
        np.frombuffer(rng.bytes(count * limits.bits // 8), dtype),
        rng.uniform(-1, 1, count),
        rng.uniform(-4, 4, count),
        rng.normal(size=count) * 2.0 ** rng.uniform(-12, 10, count),
        rng.choice(edges, count) * nearby * rng.choice([1, -1], count),
        np.floor(2.0 ** rng.uniform(0, 50, count)) * (np.pi / 2),
    ]
    return np.concatenate([group.astype(dtype) for group in groups])


def samples(name, dtype, count, seed=0):
    """Operands: six or more times `count`, and all special values."""
    rng = np.random.default_rng(seed)
    special, xs = special_values(dtype), _spread(rng, dtype, count)
    if name not in BINARY:
        return [np.concatenate([special, xs])]
    ys = rng.permutation(_spread(rng, dtype, count))
    if name == "powf":
        # Exponents that take each base anywhere from underflow to overflow.
        with np.errstate(all="ignore"):
            reaching = rng.uniform(-1.2, 1.02, len(xs)) * np.finfo(dtype).maxexp / np.log2(abs(xs))
            ys = np.concatenate([ys, np.where(xs < 0, reaching.round(), reaching).astype(dtype)])
        xs = np.concatenate([xs, xs])
    grid = [each.ravel() for each in np.meshgrid(special, special)]
    return [np.concatenate([grid[0], xs]), np.concatenate([grid[1], ys])]


def worst(name, element, operands):
    errors = errors_in_ulps(name, operands, compiled(name, element)(*operands))
    at = errors.argmax()
    return float(errors[at]), [float(each[at]) for each in operands]


def _misrounded_singles(name):
    """Every f32 whose result is not the nearest one, and so may be over half an ulp off."""
    apply, counting = compiled(name, "f32"), np.arange(1 << 15, dtype=np.uint32)
    for start in range(0, 1 << 32, len(counting)):
        xs = (counting + start).view(np.float32)
        with np.errstate(all="ignore"):
            results, nearest = apply(xs), in_f64(name, xs).astype(np.float32)
        differs = results.view(np.uint32) != nearest.view(np.uint32)
        if (suspects := differs & ~(np.isnan(results) & np.isnan(nearest))).any():
            yield [xs[suspects]]


def _batches(name, element):
    if element == "every-f32":
        return _misrounded_singles(name)
    count = 50_000 if element == "f32" else 1_000
    return (samples(name, DTYPES[element], count, seed) for seed in range(10))


if __name__ == "__main__":
    element, *names = sys.argv[1:]
    for name in names or BOUNDS:
        errors = (worst(name, element[-3:], batch) for batch in _batches(name, element))
        print(name, *max(errors, default=["correctly rounded"]))
