"""Pausing the cyclic garbage collector, which otherwise dominates bulk work on IR.

What a long pause has built is nearly all alive, so it goes straight to the oldest generation and
is spared two traversals. CPython does not count such objects toward its next full collection, so
one is started from here whenever the heap has doubled.
"""

import gc
import os
import sys
import threading

_MANY_OBJECTS = 10_000
_SPARE_BLOCKS = 1_000_000


class _CollectorPause:
    """A context manager that nests, and counts across threads, since the collector is global."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._depths: dict[int, int] = {}
        self._was_enabled = False
        self._has_promoted = False
        self._blocks_after_collection = sys.getallocatedblocks()

    def __enter__(self) -> None:
        thread = threading.get_ident()
        with self._lock:
            if not self._depths:
                self._was_enabled = gc.isenabled()
                gc.disable()
            depth = self._depths[thread] = self._depths.get(thread, 0) + 1
        if depth == 1 and self._has_promoted and self._was_enabled:
            self._collect_if_grown()

    def __exit__(self, *exception: object) -> None:
        thread = threading.get_ident()
        with self._lock:
            self._depths[thread] -= 1
            if self._depths[thread]:
                return
            del self._depths[thread]
            if not self._was_enabled:
                return
            if gc.get_count()[0] > _MANY_OBJECTS and not gc.get_freeze_count():
                gc.freeze()
                gc.unfreeze()
                self._has_promoted = True
            if not self._depths:
                gc.enable()

    def _collect_if_grown(self) -> None:
        self._has_promoted = False
        if sys.getallocatedblocks() > 2 * self._blocks_after_collection + _SPARE_BLOCKS:
            gc.collect()
            self._blocks_after_collection = sys.getallocatedblocks()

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
