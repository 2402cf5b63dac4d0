"""Turns source lines into a function whose text shows in tracebacks."""

import contextlib
import linecache
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from irkit.core.define.specifiers import REQUIRED


class FunctionWriter:
    """Fields are local variables of their own name, so all other names start with `_`."""

    def __init__(self, owner: type, name: str) -> None:
        self._owner = owner
        self._name = name
        self._lines: list[str] = []
        self._depth = 1
        self._globals: dict[str, Any] = {
            f"_{function.__name__}": function for function in (isinstance, len, map, tuple, type)
        }

    def refer(self, target: object, hint: str) -> str:
        """A name by which the function can use `target`."""
        name = f"_{hint}"
        while self._globals.setdefault(name, target) is not target:
            name += "_"
        return name

    def line(self, text: str) -> None:
        self._lines.append("    " * self._depth + text)

    @contextlib.contextmanager
    def under(self, header: str) -> Iterator[None]:
        self.line(header)
        self._depth += 1
        yield
        self._depth -= 1

    def parameters(self, declared: Iterable[tuple[str, Any, bool]]) -> list[str]:
        """A parameter list from (name, default, is keyword-only) triples."""
        positional: list[str] = []
        keywords: list[str] = []
        for name, default, keyword_only in declared:
            suffix = "" if default is REQUIRED else "=" + self.refer(default, f"{name}_default")
            (keywords if keyword_only else positional).append(name + suffix)
        return [*positional, "*", *keywords] if keywords else positional

    def finish(self, *parameters: str) -> Callable[..., Any]:
        lines = [f"def {self._name}({', '.join(parameters)}):", *(self._lines or ["    pass"])]
        qualified = f"{self._owner.__qualname__}.{self._name}"
        filename = f"<generated {self._owner.__module__}.{qualified}>"
        source = "\n".join(lines) + "\n"
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        exec(compile(source, filename, "exec"), self._globals)
        function: Callable[..., Any] = self._globals[self._name]
        function.__qualname__ = qualified
        return function
