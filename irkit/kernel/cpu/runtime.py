"""The generated runtime, loaded once for the process. `native/` has its source."""

from __future__ import annotations

import ctypes
import functools
import os
from collections.abc import Callable
from typing import Any

from irkit.codegen.library import Library
from irkit.kernel import cache
from irkit.kernel.cpu import records, threads
from irkit.kernel.locking import compiler_lock

_CACHE_KEY = "the runtime of CPU launches"
_EXPORTS = ("launch", "run", "should_stop", "worker", "ticker")
_FASTCALL_WITH_KEYWORDS = 0x82

_Run = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.c_void_p] * 3, ctypes.c_int64)
_new_builtin = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
)(("PyCFunction_NewEx", ctypes.pythonapi))


class _MethodDefinition(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


class Runtime:
    def __init__(self, code: bytes) -> None:
        self._library = Library(code, [f"irkit_{name}" for name in _EXPORTS])
        addresses = {name: self._library.address(f"irkit_{name}") for name in _EXPORTS}
        self.record = records.Runtime(should_stop=addresses["should_stop"], none=id(None))
        self._start_pool = functools.partial(
            threads.start, self.record.pool, addresses["worker"], addresses["ticker"]
        )
        self.record.start_pool = id(self._start_pool)
        self._run = _Run(addresses["run"])
        self._launch = _MethodDefinition(b"launch", addresses["launch"], _FASTCALL_WITH_KEYWORDS)
        os.register_at_fork(after_in_child=functools.partial(threads.forget, self.record.pool))
        # The threads outlive the interpreter, so their code and the pool are never freed.
        threads.keep_for_good(self)

    def run(self, code: records.Code, slots: Any, cubes: int) -> None:
        self._run(ctypes.byref(self.record), ctypes.byref(code), slots, cubes)

    def builtin(self, context: tuple[Any, ...]) -> Callable[..., None]:
        """The native launcher, as a builtin function whose `self` is `context`."""
        function: Callable[..., None] = _new_builtin(ctypes.byref(self._launch), context, None)
        return function


_runtime: Runtime | None = None
_was_put_off = False


def loaded() -> Runtime:
    global _runtime
    if _runtime is None:
        with compiler_lock:
            _runtime = _runtime or Runtime((cache.load(_CACHE_KEY) or _compile()).code)
    return _runtime


def is_loaded() -> bool:
    return _runtime is not None


def can_be_put_off() -> bool:
    """True once, if the runtime has yet to be compiled: a first result should not wait for that."""
    global _was_put_off
    if _runtime or _was_put_off or cache.load(_CACHE_KEY):
        return False
    _was_put_off = True
    return True


def _compile() -> cache.Entry:
    from irkit.kernel.cpu.native import compile_runtime

    entry = cache.Entry(compile_runtime(), None)
    cache.store(_CACHE_KEY, entry)
    return entry
