"""The conversion to the LLVM dialect, and the pass that runs it for one dialect."""

import importlib
import sys
from collections.abc import Callable

from irkit.core import Dialect, DialectConversion, Module, Op, Pass, SymbolTable, define_pass
from irkit.dialects import llvm
from irkit.passes.to_llvm.interfaces import LegalForLLVM, ToLLVMDialect, ToLLVMType
from irkit.passes.to_llvm.symbols import declare_function as declare_function
from irkit.passes.to_llvm.symbols import string_constant as string_constant

_LOWERED_DIALECTS = (
    "arith",
    "cf",
    "cube",
    "func",
    "index",
    "math",
    "memref",
    "scf",
    "ub",
    "vector",
)


def load_lowerings() -> None:
    """Import the lowering of each bundled dialect that is in use, or that a lowering uses."""
    loaded: set[str] = set()
    # A memref is a builtin type, so it may be there without its dialect.
    pending = {"memref"}
    while pending:
        for name in sorted(pending):
            importlib.import_module(f"irkit.passes.to_llvm.{name}")
        loaded |= pending
        pending = {name for name in _LOWERED_DIALECTS if f"irkit.dialects.{name}" in sys.modules}
        pending -= loaded


def _is_legal(op: Op) -> bool:
    return op.dialect is llvm.llvm or isinstance(op, Module) or LegalForLLVM in op.interfaces


to_llvm = DialectConversion(ToLLVMDialect, ToLLVMType, _is_legal, llvm.is_compatible)


def require_module(root: Op, name: str) -> None:
    if SymbolTable not in root.interfaces:
        raise root.error(
            f"is not a module: '{name}' changes functions together with their callers, so it must "
            "run on the module around them"
        )


def lower_where(root: Op, is_chosen: Callable[[Op], bool]) -> None:
    """Lower the chosen ops, and all that their lowerings build."""
    load_lowerings()
    others = {op for op in root.walk() if not is_chosen(op)}
    to_llvm.apply_partial(root, only=lambda op: op not in others)


def lowering_pass(name: str, dialect: Dialect, module: str, *, whole_module: bool = False) -> Pass:
    """Define the pass that lowers `dialect`. `module` is the caller's `__name__`.

    The ops of other dialects that its rewrites build are lowered too, so one pass leaves none.
    """

    def lower(root: Op) -> None:
        if whole_module:
            require_module(root, name)
        lower_where(root, lambda op: op.dialect is dialect)

    lower.__module__ = module
    lower.__doc__ = f"Lowers the {dialect.name} dialect to the LLVM dialect."
    return define_pass(name)(lower)
