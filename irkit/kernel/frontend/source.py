"""Finds the syntax tree of a running function.

A text counts only if it compiles to the function's very code, so an edited file is never used.
"""

import __future__

import ast
import functools
import importlib
import warnings
from collections.abc import Iterator
from types import CodeType, FunctionType

from irkit.core import FileLocation, IRError
from irkit.core.location import SourceFile, locate_function
from irkit.kernel.dependencies import nested_code
from irkit.kernel.fingerprints import fingerprint
from irkit.kernel.frontend.liveness import Liveness
from irkit.kernel.sources import candidate_sources

Definition = ast.FunctionDef | ast.Lambda


class Source:
    """The definition of one function."""

    def __init__(self, node: Definition, file: SourceFile) -> None:
        self.node = node
        self.file = file
        if isinstance(node, ast.Lambda):
            self.body: list[ast.stmt] = [ast.copy_location(ast.Return(node.body), node.body)]
        else:
            self.body = node.body
        self.liveness = Liveness(self.body)

    def locate(self, node: ast.expr | ast.stmt | ast.pattern) -> FileLocation:
        # The tree counts columns in bytes.
        before = self.file.line(node.lineno).encode()[: node.col_offset].decode(errors="ignore")
        return FileLocation(self.file.name, node.lineno, len(before) + 1, source=self.file)


def source_of(function: FunctionType) -> Source:
    code = function.__code__
    texts = candidate_sources(function)
    for text in texts:
        if found := _find(code, code.co_filename, text):
            return found
    name = function.__name__
    if texts:
        message = f"the file of '{name}' has changed since it was imported; import it again"
    else:
        message = (
            f"the source of '{name}' is not available; define it in a file, in a notebook, "
            "or at the prompt of Python 3.13 or later"
        )
    raise IRError(message, locate_function(function))


@functools.lru_cache(maxsize=128)
def _find(code: CodeType, file: str, text: str) -> Source | None:
    tree = _parse(file, text)
    if tree is None or (node := _definition(tree, code)) is None:
        return None
    wanted = fingerprint(code)
    flags = code.co_flags & __future__.annotations.compiler_flag
    by_pytest = any("@pytest_ar" in each.co_names for each in nested_code(code))
    # A notebook or prompt compiles each statement apart, which gives other code than a file does.
    for line in (None, node.lineno):
        for each in _compile(file, text, line, flags, by_pytest):
            if each.co_firstlineno == code.co_firstlineno and fingerprint(each) == wanted:
                return Source(node, SourceFile(file, text))
    return None


@functools.lru_cache(maxsize=8)
def _parse(file: str, text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text, file)
    except (SyntaxError, ValueError):
        return None


@functools.lru_cache(maxsize=8)
def _compile(file: str, text: str, line: int | None, flags: int, by_pytest: bool) -> list[CodeType]:
    """All the code in a text, or in its one statement that holds `line`."""
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text, file) if by_pytest else _parse(file, text)
        assert tree is not None
        if by_pytest:
            importlib.import_module("_pytest.assertion.rewrite").rewrite_asserts(
                tree, text.encode()
            )
        if line is not None:
            chosen = [each for each in tree.body if each.lineno <= line <= (each.end_lineno or 0)]
            tree = ast.Module(chosen, [])
        flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        try:
            return list(nested_code(compile(tree, file, "exec", flags, dont_inherit=True)))
        except SyntaxError:
            return []


def _definition(tree: ast.Module, code: CodeType) -> Definition | None:
    found = list(_definitions_at(tree, code))
    if len(found) > 1:
        found = [node for node in found if isinstance(node, ast.Lambda) and _spans(node.body, code)]
    # Of lambdas within one another, the innermost is found last.
    return found[-1] if found else None


def _definitions_at(tree: ast.Module, code: CodeType) -> Iterator[Definition]:
    line = code.co_firstlineno
    statements = [each for each in tree.body if _first_line(each) <= line <= (each.end_lineno or 0)]
    for node in ast.walk(ast.Module(statements, [])):
        is_definition = isinstance(node, Definition) and _first_line(node) == line
        if is_definition and getattr(node, "name", "<lambda>") == code.co_name:
            assert isinstance(node, Definition)
            yield node


def _first_line(node: ast.stmt | ast.expr) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


def _spans(body: ast.expr, code: CodeType) -> bool:
    """Whether the instructions of `code` came from within `body`."""
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    places = [
        (line, column or 0)
        for line, _, column, end_column in code.co_positions()
        if line and end_column
    ]
    return bool(places) and all(start <= place < end for place in places)
