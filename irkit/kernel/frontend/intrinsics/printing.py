"""`print`, and the text of values."""

import enum
from collections.abc import Sequence
from typing import Any

from irkit.dialects import cube
from irkit.kernel.frontend.intrinsics.registry import compiles
from irkit.kernel.frontend.numbers.conversions import to_stored
from irkit.kernel.frontend.values import Number, Text, refuse
from irkit.kernel.language import Vector

Part = str | Number


def text_parts(value: Any) -> list[Part]:
    match value:
        case Number():
            return [value]
        case Text():
            return list(value.parts)
        case str() | int() | float() | enum.Enum() | None:
            return [str(value)]
        case tuple() | Vector():
            items = [repr(item) if isinstance(item, str) else item for item in value]
            return ["(", *_separated(items, ", "), ",)" if len(items) == 1 else ")"]
    refuse("a kernel can print numbers, text, tuples and vectors", value)


def joined_text(parts: Sequence[Part]) -> str | Text:
    strings = [part for part in parts if isinstance(part, str)]
    return "".join(strings) if len(strings) == len(parts) else Text(tuple(parts))


def _separated(values: Sequence[Any], separator: str) -> list[Part]:
    return [part for value in values for part in (separator, *text_parts(value))][1:]


@compiles(print)
def _print(*values: Any, sep: Any = " ", end: Any = "\n") -> None:
    for text in (sep, end):
        if not isinstance(text, str):
            refuse("'sep' and 'end' must be text that is known at compile time", text)
    pieces, numbers = [""], []
    for part in (*_separated(values, sep), end):
        if isinstance(part, str):
            pieces[-1] += part
        else:
            numbers.append(to_stored(part, part.kind))
            pieces.append("")
    cube.Print(tuple(pieces), numbers)
