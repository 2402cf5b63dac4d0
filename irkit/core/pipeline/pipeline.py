"""Pipelines, and their text: `canonicalize{max-rewrites=100},func.func(cse,dce)`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Self, TypeAlias

from irkit.core.define.dialect import find_op_class
from irkit.core.errors import IRError, suggestion
from irkit.core.interfaces.structure import IsolatedFromAbove
from irkit.core.ir.operation import Op
from irkit.core.location import SourceFile
from irkit.core.pipeline.passes import Pass, passes
from irkit.core.text.scanner import Scanner, token

_name = token(r"([A-Za-z_][\w.-]*)")
_bare_value = token(r"([^\s{}]+)")
_DEEPEST_NESTING = 100

Step: TypeAlias = "Pass | Pipeline | str | Callable[..., object]"


class Pipeline:
    """Passes in order. With an `anchor`, such as "func.func", they run on each such op in turn."""

    def __init__(self, steps: Iterable[Step] | str = (), anchor: str | None = None) -> None:
        self.anchor = anchor
        self.steps: list[Pass | Pipeline] = []
        for step in [steps] if isinstance(steps, str) else steps:
            self.add(step)

    def add(self, step: Step) -> Self:
        """Add a pass, a pipeline, the text of one, or a function of an op."""
        if isinstance(step, str):
            self.steps += _parse(step)
        else:
            self.steps.append(step if isinstance(step, Pass | Pipeline) else Pass.of(step))
        return self

    def nest(self, anchor: str | type[Op]) -> Pipeline:
        """Add an empty pipeline for the ops of one name or class, and return it."""
        nested = Pipeline(anchor=anchor if isinstance(anchor, str) else anchor.name)
        self.add(nested)
        return nested

    def runs_on(self, op: Op) -> bool:
        return (
            IsolatedFromAbove in op.interfaces if self.anchor == "any" else op.name == self.anchor
        )

    def __str__(self) -> str:
        steps = ",".join(map(str, self.steps))
        return f"{self.anchor}({steps})" if self.anchor else steps


def _parse(text: str) -> list[Pass | Pipeline]:
    scanner = Scanner(SourceFile("<pipeline>", text))
    steps = scanner.separated(lambda: _parse_step(scanner, 0)) if scanner.peek() else []
    if scanner.peek():
        raise scanner.expected("',' or the end")
    return steps


def _parse_step(scanner: Scanner, depth: int) -> Pass | Pipeline:
    start = scanner.position
    name = scanner.require(_name, "the name of a pass")[1]
    if scanner.at("("):
        if name != "any" and find_op_class(name) is None:
            raise scanner.error(f"'{name}' is not an op that passes could run on", start)
        if depth > _DEEPEST_NESTING:
            raise scanner.error(f"pipelines nest at most {_DEEPEST_NESTING} deep", start)
        return Pipeline(scanner.delimited("()", lambda: _parse_step(scanner, depth + 1)), name)
    found = passes.get(name)
    if found is None:
        raise scanner.error(f"there is no pass '{name}'{suggestion(name, passes.names())}", start)
    if scanner.accept("{"):
        while not scanner.accept("}"):
            found = _parse_option(scanner, found)
    return found


def _parse_option(scanner: Scanner, owner: Pass) -> Pass:
    start = scanner.position
    name = scanner.require(_name, "an option or '}'")[1].replace("-", "_")
    text = None
    if scanner.accept("="):
        text = scanner.string() if scanner.at('"') else scanner.require(_bare_value, "a value")[1]
    try:
        return owner.with_options(**{name: owner.option(name).read(text)})
    except IRError as error:
        raise scanner.located(error, start) from None
