"""`--verify-diagnostics`: comparing diagnostics with the `expected-error` comments of a file."""

import re
from collections.abc import Iterable, Iterator

import attrs

from irkit.cli.files import Input
from irkit.core import Diagnostic, FileLocation, IRError
from irkit.core.location import SourceFile

_DESIGNATOR = re.compile(r"//.*?\b(expected-(?:error|warning|remark|note))\b")
_EXPECTATION = re.compile(
    r"expected-(?P<severity>[a-z]+)(?P<is_pattern>-re)?"
    r"\s*(?:@(?P<place>[+-][0-9]+|above|below|unknown))?\s*\{\{(?P<text>.*)\}\}\s*"
)


@attrs.frozen
class Expectation:
    severity: str
    line: int | None
    text: str
    pattern: re.Pattern[str]
    written_at: FileLocation

    def is_met_by(self, diagnostic: Diagnostic) -> bool:
        line = _line_in(self.written_at.file, diagnostic)
        if (diagnostic.severity, line) != (self.severity, self.line):
            return False
        return self.pattern.search(diagnostic.message) is not None


def check_diagnostics(source: Input, diagnostics: Iterable[Diagnostic]) -> None:
    """Raise unless the diagnostics are those that the comments in `source` expect."""
    unmet = _read_expectations(source)
    problems = []
    for diagnostic in _with_notes(diagnostics):
        met = next((each for each in unmet if each.is_met_by(diagnostic)), None)
        if met is not None:
            unmet.remove(met)
        elif diagnostic.severity != "note" or _line_in(source.name, diagnostic) is not None:
            message = f"unexpected {diagnostic.severity}: {diagnostic.message}"
            problems.append(Diagnostic(message, diagnostic.location))
    for missing in unmet:
        message = f'the expected {missing.severity} "{missing.text}" was not produced'
        problems.append(Diagnostic(message, missing.written_at))
    if problems:
        raise IRError.from_diagnostics(problems)


def _line_in(file: str, diagnostic: Diagnostic) -> int | None:
    position = diagnostic.location.position()
    return position.line if position and position.file == file else None


def _with_notes(diagnostics: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
    for diagnostic in diagnostics:
        yield diagnostic
        yield from diagnostic.notes


def _read_expectations(source: Input) -> list[Expectation]:
    file = SourceFile(source.name, source.text, source.first_line)
    places = [file.locate(found.start(1)) for found in _DESIGNATOR.finditer(source.text)]
    comment_lines = {place.line for place in places}
    return [_read_expectation(place, comment_lines) for place in places]


def _read_expectation(written_at: FileLocation, comment_lines: set[int]) -> Expectation:
    found = _EXPECTATION.fullmatch(written_at.source_line(), written_at.column - 1)
    if found is None:
        raise IRError("write an expectation as `expected-error @+1 {{message}}`", written_at)
    text = found["text"]
    try:
        pattern = re.compile(_with_patterns(text) if found["is_pattern"] else re.escape(text))
    except re.error as error:
        raise IRError(f"the regular expression is not valid: {error.msg}", written_at) from None
    line = _target_line(found["place"], written_at.line, comment_lines)
    return Expectation(found["severity"], line, text, pattern, written_at)


def _with_patterns(text: str) -> str:
    """Only what stands in `{{...}}` is a regular expression."""
    pieces = re.split(r"\{\{(.*?\}*)\}\}", text)
    return "".join(
        f"(?:{piece})" if index % 2 else re.escape(piece) for index, piece in enumerate(pieces)
    )


def _target_line(place: str | None, line: int, comment_lines: set[int]) -> int | None:
    if place == "unknown":
        return None
    if place not in ("above", "below"):
        return line + int(place or 0)
    while line in comment_lines:
        line += 1 if place == "below" else -1
    return line
