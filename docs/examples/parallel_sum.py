"""Compile parallel_sum.mlir for this CPU, and sum a NumPy array with one thread for each core."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import irkit

LENGTH = 10_000_000


def core_count() -> int:
    """The cores that this process may run on. A thread that spins needs one to itself."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def main() -> None:
    module = irkit.load(Path(__file__).with_suffix(".mlir"))
    irkit.PassManager.parse("optimize").run(module)
    program = irkit.jit(module)

    threads = core_count()
    values = np.random.default_rng().integers(-(10**9), 10**9, LENGTH)
    parts = np.array_split(values, threads)
    subtotals = np.zeros(threads, np.int64)
    arrived, exited = np.zeros(1, np.int32), np.zeros(1, np.int32)

    def work(thread: int) -> int:
        # The arrays are passed without a copy, and the call releases the GIL.
        total: int = program.parallel_sum(parts[thread], thread, subtotals, arrived, exited)
        return total

    with ThreadPoolExecutor(threads) as pool:
        start = time.perf_counter()
        totals = list(pool.map(work, range(threads)))
        seconds = time.perf_counter() - start

    expected = int(values.sum())
    if totals != [expected] * threads:
        raise SystemExit(f"The threads found {totals}, but NumPy's sum is {expected}.")
    print(f"Summed {LENGTH:,} integers in {seconds * 1000:.1f} ms (threads: {threads}).")
    print(f"Each thread found {expected}, as NumPy does.")


if __name__ == "__main__":
    main()
