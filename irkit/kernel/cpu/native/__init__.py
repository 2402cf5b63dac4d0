"""The runtime of CPU launches, as Python functions that generate its IR."""

from irkit.codegen.compiler import compile
from irkit.core import Module
from irkit.kernel.cpu.native import pool, repeating, running, signals
from irkit.kernel.cpu.native.routines import build_module


def runtime_module() -> Module:
    return build_module(
        [repeating.launch, running.run, signals.should_stop, signals.ticker, pool.worker]
    )


def compile_runtime() -> bytes:
    return compile(runtime_module(), emit="obj")
