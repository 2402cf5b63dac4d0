"""How strings, names, numbers, type lists and locations are spelt."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from irkit.core.errors import IRError
from irkit.core.location import (
    CallSiteLocation,
    FileLocation,
    FusedLocation,
    Location,
    NameLocation,
    UnknownLocation,
)

if TYPE_CHECKING:
    from irkit.core.ir.attribute import Type

IDENTIFIER = r"[A-Za-z_][A-Za-z0-9_$.]*"
# What follows `%`, `^`, `#` or `!`.
SUFFIX = r"(?:[0-9]+|[A-Za-z_$.-][A-Za-z0-9_$.-]*)"
STRING = r'"(?:[^"\\\n\r\f\v]++|\\.)*+"'
BLANK = r"[ \t\r\n]*+(?://[^\n\r]*+[ \t\r\n]*+)*+"
# After a `%`: the rest of the results that start the next op.
_RESULT = rf"{SUFFIX}[ \t]*+(?::[ \t]*+[0-9]++[ \t]*+)?"
RESULTS_AHEAD = rf"{_RESULT}(?:,[ \t]*+%{_RESULT})*+="

_is_identifier = re.compile(IDENTIFIER).fullmatch
_NEEDS_ESCAPE = re.compile(r"[^ !#-\[\]-~]")
_ESCAPE = re.compile(rb"\\([0-9A-Fa-f]{2}|.)")
_ESCAPED = {b"n": b"\n", b"t": b"\t", b'"': b'"', b"\\": b"\\"}
_LONGEST_DECIMAL_BITS = 4096


def quote(text: str) -> str:
    return f'"{_NEEDS_ESCAPE.sub(_escape, text)}"'


def _escape(character: re.Match[str]) -> str:
    if character[0] == "\\":
        return "\\\\"
    return "".join(f"\\{byte:02X}" for byte in character[0].encode(errors="surrogateescape"))


def unquote(literal: str) -> str:
    if "\\" not in literal:
        return literal[1:-1]
    data = _ESCAPE.sub(_unescape, literal[1:-1].encode(errors="surrogateescape"))
    return data.decode(errors="surrogateescape")


def _unescape(escape: re.Match[bytes]) -> bytes:
    if len(escape[1]) == 2:
        return bytes([int(escape[1], 16)])
    if escape[1] not in _ESCAPED:
        raise IRError(
            'unknown escape in a string; use \\n, \\t, \\", \\\\ or two hexadecimal digits'
        )
    return _ESCAPED[escape[1]]


def name_text(name: str) -> str:
    return name if _is_identifier(name) else quote(name)


def symbol_text(name: str) -> str:
    return "@" + name_text(name)


def integer_text(value: int) -> str:
    # Python refuses to convert very long integers to and from decimal.
    return str(value) if value.bit_length() <= _LONGEST_DECIMAL_BITS else hex(value)


def types_text(types: Iterable[Type]) -> str:
    return ", ".join([each._text for each in types])


def result_types_text(types: Sequence[Type]) -> str:
    """What follows `->`: in parentheses, unless it is one type that is not a function's."""
    if len(types) == 1 and not types[0]._text.startswith("("):
        return types[0]._text
    return f"({types_text(types)})"


def function_type_text(inputs: Iterable[Type], outputs: Sequence[Type]) -> str:
    return f"({types_text(inputs)}) -> {result_types_text(outputs)}"


def location_text(location: Location) -> str:
    """What stands inside `loc(...)`."""
    match location:
        case FileLocation(file, line, column, end):
            until = f" to {'' if end[0] == line else end[0]}:{end[1]}" if end else ""
            return f"{quote(file)}:{line}:{column}{until}"
        case NameLocation(name, UnknownLocation()):
            return quote(name)
        case NameLocation(name, child):
            return f"{quote(name)}({location_text(child)})"
        case CallSiteLocation(callee, caller):
            return f"callsite({location_text(callee)} at {location_text(caller)})"
        case FusedLocation(locations, metadata):
            shown = f"<{metadata}>" if metadata else ""
            return f"fused{shown}[{', '.join(map(location_text, locations))}]"
        case _:
            return "unknown"
