"""Source locations: MLIR's five kinds, and the text that they point into."""

import bisect
import functools
import linecache
import re
from types import CodeType
from typing import TYPE_CHECKING

import attrs

if TYPE_CHECKING:
    from irkit.core.ir.attribute import Attribute


class SourceFile:
    """Text that IR was read from. Ops keep an offset into it; lines are worked out on demand."""

    def __init__(self, name: str, text: str, first_line: int = 1) -> None:
        self.name = name
        self.text = text
        self.first_line = first_line

    @functools.cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(newline.end() for newline in re.finditer("\n", self.text))]

    def locate(self, offset: int) -> "FileLocation":
        row = bisect.bisect_right(self._line_starts, offset) - 1
        column = offset - self._line_starts[row] + 1
        return FileLocation(self.name, row + self.first_line, column, source=self)

    def line(self, number: int) -> str:
        start = self._line_starts[number - self.first_line]
        end = self.text.find("\n", start)
        return self.text[start:] if end < 0 else self.text[start:end]


@attrs.frozen
class Location:
    """Where an op came from."""

    # Errors fall back on this when a `loc(...)` in the text names no file.
    written_at: "FileLocation | None" = attrs.field(
        default=None, kw_only=True, eq=False, repr=False
    )

    def children(self) -> "tuple[Location, ...]":
        return ()

    def position(self) -> "FileLocation | None":
        """The file position to show in a message, if there is one."""
        for child in self.children():
            if position := child.position():
                return position
        return self.written_at


@attrs.frozen
class UnknownLocation(Location):
    pass


@attrs.frozen
class FileLocation(Location):
    file: str
    line: int
    column: int = 0
    end: tuple[int, int] | None = None
    source: SourceFile | None = attrs.field(default=None, kw_only=True, eq=False, repr=False)

    def position(self) -> "FileLocation":
        return self

    def source_line(self) -> str:
        if self.source is not None:
            return self.source.line(self.line).rstrip()
        # A file that IR merely names is not opened: the IR may come from anyone.
        return ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@attrs.frozen
class PythonLocation(FileLocation):
    """A place in Python code that is running, so its text is safe to show."""

    def source_line(self) -> str:
        return linecache.getline(self.file, self.line).rstrip()


@attrs.frozen
class NameLocation(Location):
    name: str
    child: Location = UnknownLocation()

    def children(self) -> tuple[Location, ...]:
        return (self.child,)


@attrs.frozen
class CallSiteLocation(Location):
    callee: Location
    caller: Location

    def children(self) -> tuple[Location, ...]:
        return (self.callee, self.caller)


@attrs.frozen
class FusedLocation(Location):
    locations: tuple[Location, ...]
    metadata: "Attribute | None" = None

    def children(self) -> tuple[Location, ...]:
        return self.locations


UNKNOWN_LOCATION = UnknownLocation()

# With an offset, an origin is a location that costs nothing until somebody asks for it.
Origin = Location | SourceFile | CodeType


def resolve_origin(origin: Origin, offset: int) -> Location:
    if isinstance(origin, SourceFile):
        return origin.locate(offset)
    if isinstance(origin, CodeType):
        return locate_instruction(origin, offset)
    return origin


def locate_instruction(code: CodeType, offset: int) -> PythonLocation:
    line, _, column, _ = list(code.co_positions())[offset // 2]
    return PythonLocation(code.co_filename, line or code.co_firstlineno, (column or 0) + 1)


def locate_function(function: object) -> Location:
    code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
    if code is None:
        return UNKNOWN_LOCATION
    return PythonLocation(code.co_filename, code.co_firstlineno, 1)
