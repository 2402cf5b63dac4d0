import pytest

import irkit


def optimized(module):
    irkit.PassManager.parse("optimize").run(module)
    return irkit.jit(module)


ENGINES = {
    "interpreter": irkit.interpret,
    "jit-O0": lambda module: irkit.jit(module, opt_level=0),
    "optimized": optimized,
}


@pytest.fixture(params=ENGINES)
def program(request):
    """`program(text)` gives the functions of a text, in each way that they can be run."""
    return lambda text: ENGINES[request.param](irkit.parse(text))
