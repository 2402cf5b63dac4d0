"""Runs one function three ways: as plain Python, in the interpreter, and on the CPU."""

import copy

import numpy as np
import pytest

import irkit.kernel as ik


def arrays_after(launch, arguments):
    copies = [copy.copy(each) if isinstance(each, np.ndarray) else each for each in arguments]
    launch(*copies)
    return [each for each in copies if isinstance(each, np.ndarray)]


@pytest.fixture
def agrees():
    """`agrees(function, *arguments)` checks one unit against plain Python, and gives the arrays."""

    def check(function, *arguments, **options):
        with np.errstate(all="ignore"):
            expected = arrays_after(function, arguments)
        kernel = ik.kernel(**options)(function)
        for name, launch in (("interpreter", kernel.interpret[1, 1]), ("cpu", kernel[1, 1])):
            for found, wanted in zip(arrays_after(launch, arguments), expected, strict=True):
                np.testing.assert_array_equal(found, wanted, err_msg=name, strict=True)
        return expected

    return check


@pytest.fixture(params=["interpreter", "cpu"])
def engine(request):
    """`engine(function)[cubes, units](...)` launches in each way in turn."""

    def launcher(function, **options):
        kernel = ik.kernel(**options)(function)
        return kernel.interpret if request.param == "interpreter" else kernel

    return launcher
