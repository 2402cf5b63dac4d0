"""Pausing the cyclic garbage collector, which otherwise dominates bulk work on IR."""

import gc
import os
import threading


class _CollectorPause:
    """A context manager that nests, and counts across threads, since the collector is global."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._depths: dict[int, int] = {}
        self._was_enabled = False

    def __enter__(self) -> None:
        thread = threading.get_ident()
        with self._lock:
            if not self._depths:
                self._was_enabled = gc.isenabled()
                gc.disable()
            self._depths[thread] = self._depths.get(thread, 0) + 1

    def __exit__(self, *exception: object) -> None:
        thread = threading.get_ident()
        with self._lock:
            self._depths[thread] -= 1
            if self._depths[thread]:
                return
            del self._depths[thread]
            if not self._was_enabled:
                return
            if not self._depths:
                gc.enable()
                return
        # Threads whose pauses always overlap would otherwise never free dropped IR.
        gc.collect(1)

    def forget_other_threads(self) -> None:
        self._lock = threading.RLock()
        paused = bool(self._depths)
        thread = threading.get_ident()
        self._depths = {thread: self._depths[thread]} if thread in self._depths else {}
        if paused and not self._depths and self._was_enabled:
            gc.enable()


collector_paused = _CollectorPause()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=collector_paused.forget_other_threads)
