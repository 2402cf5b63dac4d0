"""The C libraries of this process."""

import contextlib
import ctypes
import sys
from collections.abc import Iterable, Iterator

_PRINTING = frozenset(
    [
        "dprintf",
        "fprintf",
        "fputc",
        "fputs",
        "fwrite",
        "printf",
        "putc",
        "putchar",
        "puts",
        "vprintf",
        "write",
    ]
)
_process = ctypes.CDLL(None)
# The second has the arithmetic of f128. On other systems, both are part of the C library.
for _name in ("libm.so.6", "libgcc_s.so.1"):
    with contextlib.suppress(OSError):
        ctypes.CDLL(_name, ctypes.RTLD_GLOBAL)


def is_in_process(name: str) -> bool:
    """Whether a library that is loaded globally, such as libc or libm, defines `name`."""
    try:
        _process[name]
    except (AttributeError, ValueError):
        return False
    return True


def may_print(called: Iterable[str]) -> bool:
    return not _PRINTING.isdisjoint(called)


@contextlib.contextmanager
def ordered_output() -> Iterator[None]:
    """For a call of code that prints. Python and C each have a buffer for standard output."""
    if sys.stdout is not None:
        sys.stdout.flush()
    try:
        yield
    finally:
        _process.fflush(None)
