"""irkit's benchmark kernels give NumPy's results, at small sizes that leave cubes partly idle."""

import numpy as np
import pytest

from . import kernels


@pytest.mark.parametrize("name", kernels.TUNED + kernels.UNTUNED)
def test_a_kernel_agrees_with_numpy(name):
    benchmark = kernels.load(name)
    inputs = benchmark.inputs(small=True)
    expected = benchmark.expected(*inputs)
    with pytest.raises(AssertionError):
        kernels.check(benchmark, inputs[-1], expected)
    for launch in benchmark.with_irkit(*inputs):
        launch()
    kernels.check(benchmark, inputs[-1], expected)


@pytest.mark.parametrize("wrong", [1.001, np.nan, np.inf])
def test_one_wrong_number_fails_the_check(wrong):
    result = np.ones(1000, np.float32)
    result[500] = wrong
    with pytest.raises(AssertionError, match="1 wrong"):
        kernels.check(kernels.load("exp"), result, np.ones(1000, np.float32))
