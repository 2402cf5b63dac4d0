"""The benchmark kernels, one to a module. Importing one needs only irkit and NumPy.

A module has:

- `inputs(small)`: NumPy arrays and scalars. The last of them receives the result.
- `expected(*inputs)`: that result, by NumPy.
- `with_<tool>(*inputs)`: the steps that compute it, to be called in order. It is given the tool's
  own arrays. A peer may have more forms, `with_<tool>_<form>`, and its fastest one counts.
"""

import importlib

import numpy as np

# The compiler was developed against the first set. The second was written afterwards.
TUNED = [
    "saxpy",
    "exp",
    "gelu",
    "mandelbrot",
    "reduction",
    "matmul",
    "softmax",
    "histogram",
    "stencil",
    "nbody",
]
UNTUNED = [
    "scan",
    "transpose",
    "layer_norm",
    "convolution",
    "sparse_matvec",
    "bitonic_sort",
    "attention",
    "murmur_hash",
]
TOLERANCE = 1e-4


def load(name):
    return importlib.import_module(f".{name}", __name__)


def check(benchmark, result, expected):
    """Integers must be equal. Floats must be close, relative to their own or the mean magnitude."""
    assert result.shape == expected.shape
    if result.dtype.kind == "f":
        floor = TOLERANCE * np.abs(expected).mean()
        wrong = ~np.isclose(result, expected, rtol=TOLERANCE, atol=floor)
    else:
        wrong = result != expected
    is_right = wrong.mean() <= getattr(benchmark, "SHARE_THAT_MAY_DIFFER", 0)
    assert is_right, f"{wrong.sum()} wrong: {result[wrong][:4]}, not {expected[wrong][:4]}"
