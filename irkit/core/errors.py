"""Errors, and how they are shown."""

import difflib
import re
from collections.abc import Iterable
from typing import Any, Self

import attrs

from irkit.core.location import UNKNOWN_LOCATION, FileLocation, Location

_EXCERPT_WIDTH = 160


@attrs.frozen
class Diagnostic:
    """One message about one place, with any notes that explain it."""

    message: str
    location: Location = UNKNOWN_LOCATION
    severity: str = "error"
    notes: "tuple[Diagnostic, ...]" = ()

    def __str__(self) -> str:
        position = self.location.position()
        heading = f"{self.severity}: {self.message}"
        lines = [f"{position}: {heading}", *_excerpt(position)] if position else [heading]
        return "\n".join([*lines, *map(str, self.notes)])


def _excerpt(position: FileLocation) -> list[str]:
    line = position.source_line()
    if not line:
        return []
    column = max(position.column - 1, 0)
    start = max(column - _EXCERPT_WIDTH // 2, 0) if len(line) > _EXCERPT_WIDTH else 0
    shown = re.sub(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]", "?", line[start : start + _EXCERPT_WIDTH])
    padding = re.sub(r"[^\t]", " ", shown[: column - start])
    return [shown, padding + "^"]


class IRError(Exception):
    """The base of every error about IR or kernel source. It holds one or more diagnostics."""

    def __init__(self, message: str, location: Location = UNKNOWN_LOCATION) -> None:
        super().__init__(message)
        self.diagnostics = [Diagnostic(message, location)]

    @classmethod
    def from_diagnostics(cls, diagnostics: Iterable[Diagnostic]) -> Self:
        first, *others = diagnostics
        error = cls(first.message)
        error.diagnostics = [first, *others]
        return error

    def note(self, message: str, location: Location = UNKNOWN_LOCATION) -> Self:
        """Add a note to the last diagnostic."""
        last = self.diagnostics[-1]
        note = Diagnostic(message, location, "note")
        self.diagnostics[-1] = attrs.evolve(last, notes=(*last.notes, note))
        return self

    def locate(self, location: Location) -> Self:
        """Give `location` to the diagnostics that have none."""
        self.diagnostics = [
            found if found.location.position() else attrs.evolve(found, location=location)
            for found in self.diagnostics
        ]
        return self

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_diagnostics, (self.diagnostics,)


class ParseError(IRError):
    """Text that is not IR, or not a pipeline."""


class VerificationError(IRError):
    """IR that breaks a rule."""


class DeclarationError(IRError):
    """A mistake in the definition of a dialect, an interface, a pattern or a pass."""


def add_note(error: BaseException, message: str) -> None:
    """Add a note to an error of any kind."""
    if isinstance(error, IRError):
        error.note(message)
    else:
        error.add_note(message)


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about a misspelt name: empty if nothing is close."""
    close = difflib.get_close_matches(name, list(known), n=1)
    return f"; did you mean '{close[0]}'?" if close else ""


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
