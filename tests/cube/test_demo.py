"""The example that `make demo` runs, and its barrier."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import irkit

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "parallel_sum.mlir"
ROUNDS = 10_000
MOST_THREADS = 4

# In each round a thread stamps its slot with a plain store, and counts the slots without the stamp.
STAMPING = """
func.func @stale_reads(%thread: index, %rounds: index, %slots: memref<?xindex>,
    %arrived: !cube.ptr<i32>, %exited: !cube.ptr<i32>, %threads: i32) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %length = memref.dim %slots, %c0 : memref<?xindex>
  %total = scf.for %round = %c0 to %rounds step %c1 iter_args(%before = %c0) -> index {
    memref.store %round, %slots[%thread] : memref<?xindex>
    func.call @barrier(%arrived, %exited, %threads) : (!cube.ptr<i32>, !cube.ptr<i32>, i32) -> ()
    %after = scf.for %other = %c0 to %length step %c1 iter_args(%stale = %before) -> index {
      %stamp = memref.load %slots[%other] : memref<?xindex>
      %is_stale = arith.cmpi ne, %stamp, %round : index
      %one_or_none = cube.cast %is_stale : i1 to index
      %next = arith.addi %stale, %one_or_none : index
      scf.yield %next : index
    }
    func.call @barrier(%arrived, %exited, %threads) : (!cube.ptr<i32>, !cube.ptr<i32>, i32) -> ()
    scf.yield %after : index
  }
  return %total : index
}
func.func private @usleep(i32) -> i32
"""
NAP = """%microsecond = arith.constant 1 : i32
    %status = func.call @usleep(%microsecond) : (i32) -> i32"""


def optimized(text):
    module = irkit.parse(text)
    irkit.PassManager.parse("optimize").run(module)
    return module


def test_the_demo_runs():
    script = EXAMPLE.with_suffix(".py")
    finished = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    assert re.search(r"in [\d.]+ ms.*\n.*as NumPy does", finished.stdout)


@pytest.mark.parametrize("target", ["x86_64-linux-gnu", "aarch64-linux-gnu"])
def test_the_loop_is_vectorized(target):
    code = irkit.compile(optimized(EXAMPLE.read_text()), target=target, emit="llvm")
    assert re.search(r"load <\d+ x i64>", code)
    assert re.search(r"add <\d+ x i64>", code)


def test_the_barrier_leaves_no_stale_read():
    can_pin = hasattr(os, "sched_getaffinity")
    cores = sorted(os.sched_getaffinity(0))[:MOST_THREADS] if can_pin else []
    threads = max(len(cores), 2)
    text = EXAMPLE.read_text() + STAMPING
    if len(cores) < threads:
        # Threads that share a core must give it up, or each wait lasts a whole time slice.
        text = text.replace("cube.spin_loop_hint", NAP)
    stale_reads = irkit.jit(optimized(text)).stale_reads
    slots = np.full(threads, -1)
    arrived, exited = np.zeros(1, np.int32), np.zeros(1, np.int32)

    def work(thread):
        if len(cores) == threads:
            os.sched_setaffinity(0, [cores[thread]])
        return stale_reads(thread, ROUNDS, slots, arrived, exited, threads)

    with ThreadPoolExecutor(threads) as pool:
        assert list(pool.map(work, range(threads))) == [0] * threads
    assert slots.tolist() == [ROUNDS - 1] * threads
    assert (arrived[0], exited[0]) == (0, 0)
    # A thread that waits for nobody does find the other slots stale.
    assert stale_reads(0, 10, slots, arrived, exited, 1) == 10 * (threads - 1)
