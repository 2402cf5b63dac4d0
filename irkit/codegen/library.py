"""Object code, linked into this process by LLVM's ORC JIT."""

import ctypes
import weakref
from collections.abc import Iterable
from typing import Any

from llvmlite import binding

from irkit.codegen import backend
from irkit.core import IRError

_process = ctypes.CDLL(None)


def is_in_process(name: str) -> bool:
    """Whether a library that is loaded globally, such as libc or libm, defines `name`."""
    try:
        _process[name]
    except (AttributeError, ValueError):
        return False
    return True


def flush_native_output() -> None:
    _process.fflush(None)


class Library:
    """The code is freed with the last reference to this."""

    def __init__(self, code: bytes, exports: Iterable[str]) -> None:
        backend.initialize()
        builder = binding.JITLibraryBuilder().add_object_img(code).add_current_process()
        for name in exports:
            builder.export_symbol(name)
        # An engine for each library, since one never forgets a library's name.
        engine = binding.create_lljit_compiler(use_jit_link=True, suppress_errors=True)
        try:
            self._tracker = builder.link(engine, "module")
        except RuntimeError as error:
            engine.close()
            raise IRError(
                f"the compiled code cannot be linked into this process: {error}"
            ) from None
        # Not at exit, when a daemon thread may still be running the code.
        weakref.finalize(self, _unload, self._tracker, engine).atexit = False

    def address(self, name: str) -> int:
        address: int = self._tracker[name]
        return address


def _unload(tracker: Any, engine: Any) -> None:
    tracker.close()
    engine.close()
