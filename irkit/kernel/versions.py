"""A stamp of the software that compiles kernels, and of the CPU that it compiles for."""

import functools
import importlib.util
import os
import sys
from collections.abc import Iterator

import numpy

from irkit.codegen.native import host_cpu, llvmlite_version

_PACKAGES = ("irkit", "irkit.dialects", "irkit.passes")


@functools.cache
def stamp() -> str:
    return ascii((_sources, sys.version, numpy.__version__, llvmlite_version(), host_cpu()))


def _source_files() -> Iterator[tuple[str, int, int]]:
    """A version number would miss the edits of a checkout."""
    specs = [importlib.util.find_spec(package) for package in _PACKAGES]
    pending = [path for spec in specs if spec for path in spec.submodule_search_locations or ()]
    while pending:
        for entry in os.scandir(pending.pop()):
            if entry.name.endswith(".py") and entry.is_file():
                status = entry.stat()
                yield entry.path, status.st_size, status.st_mtime_ns
            elif entry.name != "__pycache__" and entry.is_dir():
                pending.append(entry.path)


# Read at import. Later, the files may be newer than the code that this process runs.
_sources = sorted(_source_files())
