"""Text that stands for a compile-time value, and is the same in each run."""

import enum
import struct
import sys
from types import CodeType, ModuleType
from typing import Any

from irkit.kernel.language.markers import Named
from irkit.kernel.language.vectors import Vector


def fingerprint(value: Any) -> str:
    """The whole of a number, text, tuple or code; of anything else only its name, within `<>`."""
    kind = type(value).__qualname__
    if isinstance(value, enum.Enum):
        return f"{kind}.{value.name}={fingerprint(value.value)}"
    if isinstance(value, tuple):
        fields = getattr(value, "_fields", "")
        return f"{kind}{fields}({', '.join(map(fingerprint, value))})"
    if isinstance(value, Vector):
        return f"{kind}{fingerprint(value.components)}"
    if isinstance(value, frozenset):
        return f"{kind}({', '.join(sorted(map(fingerprint, value)))})"
    if isinstance(value, float):
        return f"{kind}:{struct.pack('>d', value).hex()}"
    if isinstance(value, int):
        return f"{kind}:{value:x}"
    if value is None or isinstance(value, str | bytes | complex | range | slice | Named):
        return repr(value)
    if isinstance(value, CodeType):
        return _code_fingerprint(value)
    # Until something has imported NumPy, no value can be one of its own.
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.generic):
        return f"{kind}:{value.tobytes().hex()}"
    if numpy and isinstance(value, numpy.dtype):
        return f"dtype:{value.name}"
    if isinstance(value, ModuleType):
        return f"<module {value.__name__}>"
    named = value if callable(value) and hasattr(value, "__name__") else type(value)
    return f"<{kind} {getattr(named, '__module__', '')}.{named.__name__}>"


def _code_fingerprint(code: CodeType) -> str:
    place = (code.co_filename, code.co_qualname, code.co_firstlineno, code.co_linetable)
    counts = (code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags)
    names = (code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars)
    return repr((place, counts, names, code.co_code)) + fingerprint(code.co_consts)
