"""irkit: an extensible compiler IR framework. `irkit.core` has what dialects are made of."""

import importlib
from typing import TYPE_CHECKING, Any

from irkit.core import IRError, Module, PassManager, parse
from irkit.core.interpret.program import interpret
from irkit.loading import load


__all__ = ["IRError", "Module", "PassManager", "compile", "interpret", "jit", "load", "parse"]

if TYPE_CHECKING:
    from irkit.codegen.compiler import compile
    from irkit.codegen.jit import jit
else:
    # Importing these loads LLVM, which most programs never need.
    _LAZY = {"compile": "irkit.codegen.compiler", "jit": "irkit.codegen.jit"}

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module 'irkit' has no attribute '{name}'")
        return getattr(importlib.import_module(_LAZY[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_LAZY})
