"""The C libraries of this process."""

import contextlib
import ctypes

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


def flush_native_output() -> None:
    _process.fflush(None)
