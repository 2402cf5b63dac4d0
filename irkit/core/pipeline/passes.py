"""Passes: functions of an op, whose keyword-only parameters are their options."""

from __future__ import annotations

import enum
import inspect
import re
import typing
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self

import attrs

from irkit.core.define.introspection import union_members
from irkit.core.errors import DeclarationError, IRError, suggestion
from irkit.core.ir.interface import subject_classes
from irkit.core.ir.operation import Op
from irkit.core.ir.value import Value
from irkit.core.ir.walk import ops_in
from irkit.core.location import locate_function
from irkit.core.registry import Registry
from irkit.core.text.lexical import quote

passes: Registry[Pass] = Registry("pass")


@attrs.frozen
class Option:
    name: str
    annotation: Any
    default: Any

    def read(self, text: str | None) -> Any:
        """The value that `name=text` gives; a name alone means true."""
        kind = next(each for each in union_members(self.annotation) if each is not type(None))
        try:
            if kind is bool:
                return {None: True, "true": True, "1": True, "false": False, "0": False}[text]
            if text is None:
                raise ValueError
            if typing.get_origin(kind) is tuple:
                return tuple(map(typing.get_args(kind)[0], text.split(","))) if text else ()
            return kind[text] if issubclass(kind, enum.Enum) else kind(text)
        except (KeyError, ValueError):
            wanted = getattr(kind, "__name__", kind)
            raise IRError(
                f"the option '{self.name}' takes a {wanted}, not '{text or ''}'"
            ) from None


def _option_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        value = ",".join(map(str, value))
    text = value.name if isinstance(value, enum.Enum) else str(value)
    return text if re.fullmatch(r"[\w.,+-]+", text) else quote(text)


@attrs.frozen(eq=False)
class Pass:
    """Calling it runs it on one op. Its first parameter's class says which ops those are."""

    name: str
    function: Callable[..., object]
    anchors: tuple[type[Op], ...]
    options: Mapping[str, Option]
    values: Mapping[str, Any] = attrs.Factory(dict)

    @classmethod
    def of(cls, function: Callable[..., object], name: str | None = None) -> Self:
        _, *parameters = inspect.signature(function, eval_str=True).parameters.values()
        options = {}
        for parameter in parameters:
            if parameter.default is parameter.empty or parameter.annotation is parameter.empty:
                raise DeclarationError(
                    f"the option '{parameter.name}' of a pass needs an annotation and a default",
                    locate_function(function),
                )
            spelt = parameter.name.replace("_", "-")
            options[parameter.name] = Option(spelt, parameter.annotation, parameter.default)
        first = next(iter(inspect.signature(function).parameters.values()))
        anchors = (Op,) if first.annotation is first.empty else subject_classes(function)
        return cls(name or function.__name__.replace("_", "-"), function, anchors, options)

    def with_options(self, **values: Any) -> Self:
        for name in values:
            self.option(name)
        return attrs.evolve(self, values={**self.values, **values})

    def option(self, name: str) -> Option:
        if name not in self.options:
            spelt = name.replace("_", "-")
            hint = suggestion(spelt, [option.name for option in self.options.values()])
            raise IRError(f"the pass '{self.name}' has no option '{spelt}'{hint}")
        return self.options[name]

    def runs_on(self, op: Op) -> bool:
        return any(isinstance(op, anchor) or anchor in op.interfaces for anchor in self.anchors)

    def __call__(self, op: Op, **values: Any) -> None:
        for anchor in outermost(op, self.runs_on):
            returned = self.function(anchor, **{**self.values, **values})
            if isinstance(returned, Op | Value):
                raise DeclarationError(
                    f"the pass '{self.name}' returned a replacement, as a pattern does; make a "
                    "pattern a pass with `irkit.passes.pipelines.pattern_pass`",
                    locate_function(self.function),
                )

    def __str__(self) -> str:
        shown = [
            f"{self.options[name].name}={_option_text(value)}"
            for name, value in self.values.items()
            if value is not None
        ]
        return f"{self.name}{{{' '.join(shown)}}}" if shown else self.name


def define_pass(name: str | None = None) -> Callable[[Callable[..., object]], Pass]:
    """Make a function a pass that pipelines can name; by default as the function, with dashes."""
    if callable(name):
        raise DeclarationError("write `@define_pass()`, with parentheses", locate_function(name))

    def register(function: Callable[..., object]) -> Pass:
        defined = Pass.of(function, name)
        passes.add(defined.name, defined, function.__module__)
        return defined

    return register


def outermost(root: Op, matches: Callable[[Op], bool], inside: bool = False) -> Iterator[Op]:
    """The ops that match and are in no other that does; with `inside`, never `root` itself."""
    pending = ops_in(root._regions)[::-1] if inside else [root]
    while pending:
        op = pending.pop()
        if op.erased:
            continue
        if matches(op):
            yield op
        elif op._regions:
            pending += reversed(ops_in(op._regions))
