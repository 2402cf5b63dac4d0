"""irkit: an extensible compiler IR framework. `irkit.core` has what dialects are made of."""

import importlib
from typing import TYPE_CHECKING, Any

__all__ = ["IRError", "Module", "PassManager", "compile", "interpret", "jit", "load", "parse"]

if TYPE_CHECKING:
    from irkit.codegen.compiler import compile
    from irkit.codegen.jit import jit
    from irkit.core import IRError, Module, PassManager, parse
    from irkit.core.interpret.program import interpret
    from irkit.loading import load
else:
    # Each name is imported on first use. Most programs never need LLVM, and pytest imports this
    # package for its plug-in in projects that need none of it.
    _MODULES = {
        "IRError": "irkit.core",
        "Module": "irkit.core",
        "PassManager": "irkit.core",
        "compile": "irkit.codegen.compiler",
        "interpret": "irkit.core.interpret.program",
        "jit": "irkit.codegen.jit",
        "load": "irkit.loading",
        "parse": "irkit.core",
    }

    def __getattr__(name: str) -> Any:
        if name == "core":
            return importlib.import_module("irkit.core")
        if name not in _MODULES:
            raise AttributeError(f"module 'irkit' has no attribute '{name}'")
        globals()[name] = getattr(importlib.import_module(_MODULES[name]), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *_MODULES})
