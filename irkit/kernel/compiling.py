"""From a specialization to code. Importing this loads the compiler."""

from typing import Any

from irkit.codegen import backend
from irkit.codegen.compiler import compile as compile_module
from irkit.codegen.export import export
from irkit.codegen.machines import choose_target
from irkit.codegen.pipeline import run_llvm
from irkit.core import Module, Target, detached
from irkit.kernel.errors import refusal
from irkit.kernel.locking import compiler_lock
from irkit.kernel.programs import Specialization
from irkit.passes.targets import KernelDescription, lower_kernel, lowering_for

_FORMS = ("ir", "llvm", "asm", "obj")
_OPT_LEVEL = 2


def emit_code(
    specialization: Specialization,
    emit: str,
    target: Target | str | None,
    cpu: str | None,
    features: str | None,
    grid_constants: bool,
) -> Any:
    """What `Kernel.compile` gives."""
    if emit not in _FORMS:
        raise refusal(f"`emit` is one of {', '.join(map(repr, _FORMS))}, not {emit!r}")
    with compiler_lock, detached():
        module = specialization.build()
        if emit == "ir":
            return str(module)
        chosen = choose_target(module, None if target == "cpu" else target, cpu, features, None)
        lowering = lowering_for(chosen)
        if chosen.architecture == "nvptx64":
            from irkit.passes.nvptx import NVPTXLowering

            lowering = NVPTXLowering(chosen, grid_constants)
        lower_kernel(module, lowering)
        return compile_module(module, chosen, emit, _OPT_LEVEL)


def compile_for_launch(module: Module, target: Target) -> tuple[backend.Output, KernelDescription]:
    """An object file of the module's only kernel. The module is used up."""
    (description,) = lower_kernel(module, lowering_for(target))
    return run_llvm(export(module, target), _OPT_LEVEL, "obj"), description
