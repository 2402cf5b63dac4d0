import pytest

import irkit


def _lowered(text):
    module = irkit.parse(text)
    irkit.PassManager.parse("convert-to-llvm").run(module)
    return module


@pytest.fixture
def engines():
    """`engines(text)` has the module's functions from the interpreter and from native code."""
    return lambda text: [
        irkit.interpret(irkit.parse(text)),
        irkit.jit(irkit.parse(text), opt_level=0),
        irkit.jit(irkit.parse(text), opt_level=2),
    ]


@pytest.fixture
def interpret_lowered():
    return lambda text, **options: irkit.interpret(_lowered(text), **options)
