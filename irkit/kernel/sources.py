"""Keeps the text that a kernel was defined from, in case its file is edited later."""

import linecache
import weakref
from types import FunctionType

_remembered: weakref.WeakKeyDictionary[FunctionType, list[str]] = weakref.WeakKeyDictionary()


def remember_source(function: FunctionType) -> None:
    linecache.checkcache(function.__code__.co_filename)
    _remembered[function] = _cached_lines(function)


def candidate_sources(function: FunctionType) -> list[str]:
    """Texts that the function's file has had. The caller checks which one gave its code."""
    file = function.__code__.co_filename
    versions = [
        lines for other, lines in list(_remembered.items()) if other.__code__.co_filename == file
    ]
    versions.append(_cached_lines(function))
    linecache.checkcache(file)
    versions.append(_cached_lines(function))
    distinct = {id(lines): lines for lines in reversed(versions) if lines}
    return list(dict.fromkeys("".join(lines) for lines in distinct.values()))


def _cached_lines(function: FunctionType) -> list[str]:
    code = function.__code__
    lines = linecache.getlines(code.co_filename, function.__globals__)
    # Since Python 3.13.3, the text typed at the prompt or given with -c is kept by code object.
    if not lines and hasattr(linecache, "_getlines_from_code"):
        lines = linecache._getlines_from_code(code)
    return lines
