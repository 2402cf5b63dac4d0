"""C strings and `printf` formats in the interpreter."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from irkit.core import POISON, CannotEvaluate, UndefinedBehavior
from irkit.core.builtin import IntegerType
from irkit.core.evaluation import as_pointer

_DIRECTIVE = re.compile(rb"%([-+ 0#]*)(\*|\d*)(?:\.(\*|\d*))?(hh|h|ll|[lzjt]|)(.?)", re.DOTALL)
_INTEGER_WIDTHS = {b"hh": 8, b"h": 16, b"": 32}


def read_string(start: Any) -> bytes:
    pointer = as_pointer(start)
    data = bytearray()
    while (byte := pointer.advanced(len(data)).read(1)) != b"\0":
        if byte is POISON:
            raise UndefinedBehavior("a string has a byte that was never written")
        data += byte
    return bytes(data)


def format_text(template: bytes, arguments: Sequence[Any]) -> bytes:
    remaining = iter(arguments)
    return _DIRECTIVE.sub(lambda directive: _format_one(directive, remaining), template)


def _take(arguments: Iterator[Any]) -> Any:
    argument = next(arguments, None)
    if argument is None or argument is POISON:
        raise UndefinedBehavior(f"printf {'prints poison' if argument else 'lacks an argument'}")
    return argument


def _format_one(directive: re.Match[bytes], arguments: Iterator[Any]) -> bytes:
    flags, width, precision, length, kind = directive.groups()
    if kind == b"%":
        return b"%"
    if not kind or kind not in b"diuoxXcseEfFgG" or (b"#" in flags and kind in b"oxX"):
        raise CannotEvaluate(f"the interpreter's printf has no {directive[0]!r}")
    width, precision = (
        b"%d" % _take(arguments) if part == b"*" else part for part in (width, precision)
    )
    value = _take(arguments)
    if kind in b"eEfFgG" and not math.isfinite(value):
        word = ("%" + flags.decode().replace("0", "") + "f") % math.copysign(math.inf, value)
        word = word.replace("inf", "nan") if math.isnan(value) else word
        value = word.upper().encode() if kind.isupper() else word.encode()
        flags, precision, kind = flags.replace(b"0", b""), None, b"s"
    elif kind == b"s":
        value = read_string(value)
    elif kind == b"c":
        value &= 0xFF
    elif kind in b"diuoxX":
        type = IntegerType(_INTEGER_WIDTHS.get(length, 64))
        value = type.normalize(value) if kind in b"di" else type.unsigned(value)
    digits = b"" if precision is None or precision.startswith(b"-") else b"." + precision
    text: bytes = (b"%" + flags + width + digits + kind) % value
    return text
