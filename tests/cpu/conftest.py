import numpy as np
import pytest

import irkit.kernel as ik


def copies(arguments):
    return [each.copy() if isinstance(each, np.ndarray) else each for each in arguments]


@pytest.fixture
def launch():
    """Runs a kernel on the CPU and in the interpreter, which must leave the same bits."""

    def run(kernel, cubes, units, *arguments):
        if isinstance(kernel, str):
            kernel = ik.Kernel.from_ir(kernel)
        expected = copies(arguments)
        kernel.interpret[cubes, units](*expected)
        kernel[cubes, units](*arguments)
        for got, wanted in zip(arguments, expected, strict=True):
            if isinstance(got, np.ndarray):
                np.testing.assert_array_equal(got, wanted)
                assert got.tobytes() == wanted.tobytes()

    return run
