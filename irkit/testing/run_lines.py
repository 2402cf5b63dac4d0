"""Reading RUN lines: the small part of the shell's syntax that IR tests use."""

import re
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path

import attrs

from irkit.loading import decode

_RUN_LINE = re.compile(r"[ \t]*//[ \t]*RUN:(.*)")
_TOKEN = re.compile(
    r"""\s*(?:(?P<operator>2>&1|2?>>?|&&|\|\||[|<;&])
             |(?P<word>(?:[^\s|<>;&'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+))""",
    re.VERBOSE,
)


class RunLineError(Exception):
    """A RUN line that cannot be read, or that failed."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


@attrs.define
class Command:
    """`redirections` are pairs such as (">", path) and ("2>&1", ""), in the order written."""

    words: list[str] = attrs.Factory(list)
    redirections: list[tuple[str, str]] = attrs.Factory(list)
    must_fail: bool = False

    def __str__(self) -> str:
        return shlex.join(["not", *self.words] if self.must_fail else self.words)


@attrs.frozen
class RunLine:
    """Pipelines that stand between `&&`."""

    number: int
    text: str
    pipelines: list[list[Command]]


def read_run_lines(path: Path, temporary: Path) -> list[RunLine]:
    substitutions = {"%s": str(path), "%S": str(path.parent), "%t": str(temporary), "%%": "%"}
    lines = []
    for number, text in _joined_lines(decode(path.read_bytes())):
        try:
            lines.append(RunLine(number, text, _parse(text, substitutions)))
        except ValueError as error:
            raise RunLineError(f"{error}\nRUN: {text}", number) from None
    return lines


def _joined_lines(text: str) -> Iterator[tuple[int, str]]:
    pieces: list[str] = []
    start = 0
    for number, line in enumerate(text.split("\n"), 1):
        found = _RUN_LINE.match(line)
        if found is None:
            continue
        if not pieces:
            start = number
        piece = found[1].strip()
        pieces.append(piece.removesuffix("\\").rstrip())
        if not piece.endswith("\\"):
            yield start, " ".join(pieces)
            pieces = []
    if pieces:
        raise RunLineError("the RUN line ends in a backslash, but no RUN line follows", start)


def _parse(text: str, substitutions: Mapping[str, str]) -> list[list[Command]]:
    pipelines = [[Command()]]
    tokens = _tokens(text, substitutions)
    for kind, token in tokens:
        command = pipelines[-1][-1]
        if kind == "word" and token == "not" and not command.words:
            command.must_fail = not command.must_fail
        elif kind == "word":
            command.words.append(token)
        elif token == "|":
            pipelines[-1].append(Command())
        elif token == "&&":
            pipelines.append([Command()])
        elif token == "2>&1":
            command.redirections.append((token, ""))
        elif token in ("||", ";", "&"):
            raise ValueError(f"a RUN line cannot use '{token}'")
        else:
            kind, path = next(tokens, ("end", ""))
            if kind != "word":
                raise ValueError(f"expected a file after '{token}'")
            command.redirections.append((token, path))
    if not all(command.words for pipeline in pipelines for command in pipeline):
        raise ValueError("a command is missing")
    return pipelines


def _tokens(text: str, substitutions: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    position = 0
    while position < len(text):
        found = _TOKEN.match(text, position)
        if found is None:
            raise ValueError("a quotation mark is not closed")
        position = found.end()
        if found["operator"]:
            yield "operator", found["operator"]
        else:
            # After splitting, so that a path is one word whatever characters it has.
            (word,) = shlex.split(found["word"])
            yield "word", re.sub("%[sSt%]", lambda name: substitutions[name[0]], word)
