"""The parts of Python that kernels lack, each with what to write instead."""

import ast

from irkit.core import IRError

_NO_LISTS = "kernels do not have lists; use a tuple, or an array from ik.local"
_NO_DEFINITIONS = "define functions and classes outside the kernel"
_NO_IMPORTS = "import outside the kernel"
_NO_HANDLERS = "a kernel cannot catch exceptions"
_NO_REBINDING = "a kernel cannot assign to a variable outside it; write to an array"

_REASONS: dict[type[ast.AST], str] = {
    ast.List: _NO_LISTS,
    ast.ListComp: _NO_LISTS,
    ast.Dict: "kernels do not have dicts",
    ast.DictComp: "kernels do not have dicts",
    ast.Set: "kernels do not have sets; use a tuple",
    ast.SetComp: "kernels do not have sets; use a tuple",
    ast.GeneratorExp: "a generator can be given only to sum, min, max or tuple, or spread by '*'",
    ast.Lambda: _NO_DEFINITIONS,
    ast.FunctionDef: _NO_DEFINITIONS,
    ast.AsyncFunctionDef: _NO_DEFINITIONS,
    ast.ClassDef: _NO_DEFINITIONS,
    ast.Import: _NO_IMPORTS,
    ast.ImportFrom: _NO_IMPORTS,
    ast.Try: _NO_HANDLERS,
    ast.TryStar: _NO_HANDLERS,
    ast.Raise: "a kernel cannot raise; use 'assert'",
    ast.With: "kernels do not have 'with'",
    ast.Delete: "kernels do not have 'del'",
    ast.Global: _NO_REBINDING,
    ast.Nonlocal: _NO_REBINDING,
}


def unsupported(node: ast.AST) -> IRError:
    if isinstance(node, ast.pattern):
        return IRError("a case in a kernel can be a value, values joined by '|', a name or '_'")
    return IRError(_REASONS.get(type(node), f"kernels do not have this ({type(node).__name__})"))
