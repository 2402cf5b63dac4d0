"""The functions that a GPU provides: libdevice's, and `vprintf`."""

import re
from typing import Any

from irkit.core import Type
from irkit.core.builtin import f64, i64
from irkit.core.evaluation import as_pointer, machine, stored
from irkit.dialects import llvm
from irkit.dialects.llvm.printf import format_text, read_string

# Before the name that the C library has for the same function.
LIBDEVICE_PREFIX = "__nv_"
MOST_PRINTED_VALUES = 32

_WIDE_DIRECTIVE = re.compile(rb"%%|%[.\d]*(ll[du]|[sfg])")
_ARGUMENT_TYPES: dict[bytes, Type] = {b"s": llvm.ptr, b"f": f64, b"g": f64}


def vprintf(template: Any, packed: Any) -> int:
    """For the interpreter, which knows the directives whose arguments take 8 bytes."""
    text = read_string(template)
    types = [_ARGUMENT_TYPES.get(kind, i64) for kind in _WIDE_DIRECTIVE.findall(text) if kind]
    arguments = [
        stored(type).load(as_pointer(packed).advanced(8 * number))
        for number, type in enumerate(types)
    ]
    machine().write(format_text(text, arguments).decode(errors="replace"))
    return len(arguments)
