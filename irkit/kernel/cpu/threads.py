"""Starting the pool's threads. They run native code only, and Python does not know of them."""

import ctypes
import os
import threading
from typing import Any

from irkit.kernel.cpu.records import Bed, Pool
from irkit.kernel.errors import refusal

_NO_THREAD = ctypes.c_ulong(-1).value


def _c_function(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


keep_for_good = _c_function("Py_IncRef", None, ctypes.py_object)
_new_lock = _c_function("PyThread_allocate_lock", ctypes.c_void_p)
_acquire = _c_function("PyThread_acquire_lock", ctypes.c_int, ctypes.c_void_p, ctypes.c_int)
_new_thread = _c_function(
    "PyThread_start_new_thread", ctypes.c_ulong, ctypes.c_void_p, ctypes.c_void_p
)
_starting = threading.RLock()


def thread_count() -> int:
    """One for each CPU that the process may use, but at most IRKIT_NUM_THREADS."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    cap = os.environ.get("IRKIT_NUM_THREADS", "").strip()
    if cap and not (cap.isdecimal() and int(cap) > 0):
        raise refusal(f"IRKIT_NUM_THREADS must be a positive integer, not {cap!r}")
    return min(cpus, int(cap)) if cap else cpus


def start(pool: Pool, worker: int, ticker: int) -> None:
    """`worker` and `ticker` are the addresses of the functions that the threads run."""
    with _starting:
        if pool.threads:
            return
        wanted = thread_count()
        beds = (Bed * (wanted + 1))()
        keep_for_good(beds)
        for number, bed in enumerate(beds):
            bed.lock, bed.pool, bed.number = _held_lock(), ctypes.addressof(pool), number
        pool.beds, pool.owner_bed = ctypes.addressof(beds), ctypes.addressof(beds[wanted])
        pool.main_thread, pool.nap_lock = threading.main_thread().ident, _held_lock()
        if _new_thread(ticker, ctypes.byref(beds[0])) == _NO_THREAD:
            raise RuntimeError("cannot start a thread for kernel launches")
        count = 1
        while count < wanted and _new_thread(worker, ctypes.byref(beds[count])) != _NO_THREAD:
            count += 1
        pool.threads = count


def forget(pool: Pool) -> None:
    """A forked child has none of the threads, and starts its own when it needs them."""
    global _starting
    _starting = threading.RLock()
    ctypes.memset(ctypes.byref(pool), 0, ctypes.sizeof(pool))


def _held_lock() -> int:
    lock: int | None = _new_lock()
    if lock is None:
        raise MemoryError
    _acquire(lock, True)
    return lock
