"""Patterns: plain functions that take an op and return its replacement."""

import inspect
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

import attrs

from irkit.core.errors import DeclarationError, IRError
from irkit.core.ir.interface import subject_classes
from irkit.core.ir.operation import Op
from irkit.core.location import locate_function
from irkit.core.rewrite.rewriter import Replacement

PatternFunction = Callable[..., Replacement]
F = TypeVar("F", bound=PatternFunction)


@attrs.frozen
class Pattern:
    """`def name(op: Cls)`, or `def name(op: Cls, rewriter: Rewriter)` to change more than `op`.

    `Cls` may be a base class, an interface or a union.
    """

    function: PatternFunction
    roots: tuple[type[Op], ...]
    takes_rewriter: bool

    @staticmethod
    def of(function: "PatternFunction | Pattern") -> "Pattern":
        if isinstance(function, Pattern):
            return function
        count = len(inspect.signature(function).parameters)
        if count not in (1, 2):
            problem = f"the pattern '{function.__name__}' must take the op, and may take a rewriter"
            raise DeclarationError(problem, locate_function(function))
        return Pattern(function, subject_classes(function), takes_rewriter=count == 2)

    @property
    def name(self) -> str:
        return self.function.__name__

    def applies_to(self, cls: type[Op]) -> bool:
        return any(issubclass(cls, root) or root in cls.interfaces for root in self.roots)


_canonical: dict[Hashable, Pattern] = {}
_canonical_by_root: dict[type, dict[Hashable, None]] = {}


def canonical(function: F) -> F:
    """Make a pattern part of `canonicalize`. Defining it again replaces it."""
    pattern = Pattern.of(function)
    is_anonymous = "<" in function.__qualname__ or function.__name__ == "_"
    key = function if is_anonymous else (function.__module__, function.__qualname__)
    _canonical[key] = pattern
    for root in pattern.roots:
        _canonical_by_root.setdefault(root, {})[key] = None
    return function


def canonical_patterns(cls: type[Op]) -> list[Pattern]:
    """The patterns for ops of `cls`: its own first, then those of its bases and interfaces."""
    roots = dict.fromkeys([*cls.__mro__, *cls.interfaces])
    keys = dict.fromkeys(key for root in roots for key in list(_canonical_by_root.get(root, ())))
    return [_canonical[key] for key in keys if _canonical[key].applies_to(cls)]


def pattern_selector(
    functions: Iterable[PatternFunction | Pattern],
) -> Callable[[type[Op]], list[Pattern]]:
    patterns = list(map(Pattern.of, functions))
    return lambda cls: [pattern for pattern in patterns if pattern.applies_to(cls)]


def blame(error: Exception, what: str, function: Any, op: Op) -> None:
    """Add to `error` that it came from `function`, at work on `op`."""
    words = f"in {what} '{getattr(function, '__qualname__', function)}', applied to '{op.name}'"
    if isinstance(error, IRError):
        error.locate(op.location).note(words, locate_function(function))
    else:
        position = op.location.position()
        error.add_note(f"{words} at {position}" if position else words)
