"""A launch, from its filled slots to its result or exception."""

import ctypes

from irkit.kernel.cpu.native import cpython
from irkit.kernel.cpu.native.pool import allocate_scratch, offer, run_chunk, run_cubes, withdraw
from irkit.kernel.cpu.native.routines import (
    break_if,
    forever,
    give,
    return_if,
    routine,
    stack_memory,
    variable,
    when,
)
from irkit.kernel.cpu.native.signals import watch
from irkit.kernel.cpu.native.words import Record, Word
from irkit.kernel.cpu.records import CHECK_SIGNALS, Code, Job, Pool, Runtime

# More would even out the threads' shares further, but each costs a contended atomic.
_CHUNKS_PER_THREAD = 64
_ZEROED_FIELDS = ("flag", "fault_site", "signal_thread", "has_raised", "next_cube")


@routine(runtime=Runtime, code=Code)
def run(runtime: Record, code: Record, slots: Word, cubes: Word) -> Word:
    """Called with the GIL. Gives None, or 0 with an exception set."""
    pool = Record(Pool, runtime.pool.address)
    is_quick = cubes <= code.most_quick_cubes.get()
    with when((is_quick | pool.threads.get()) == 0):
        started = cpython.vectorcall(runtime.start_pool.get(), 0, 0, 0)
        return_if(started == 0)
        cpython.decref(started)
    memory = allocate_scratch(code)
    with when(memory == 0):
        give(cpython.raise_no_memory())

    job = Record(Job, stack_memory(ctypes.sizeof(Job)))
    for field in _ZEROED_FIELDS:
        getattr(job, field).set(0)
    job.should_stop.set(runtime.should_stop.get())
    job.code.set(code)
    job.arguments.set(slots)
    job.cubes.set(cubes)
    with when(is_quick):
        run_cubes(job, 0, cubes, memory)
    with when(is_quick == 0):
        divide(pool, code, job)
        run_without_gil(pool, job, memory)
    cpython.free(memory)

    return_if(job.has_raised.get())
    with when(job.fault_site.get()):
        give(raise_fault(code, job))
    cpython.incref(runtime.none.get())
    return runtime.none.get()


@routine(pool=Pool, code=Code, job=Job)
def divide(pool: Record, code: Record, job: Record) -> None:
    threads, cubes = pool.threads.get(), job.cubes.get()
    share = variable(cubes)
    with when(threads > 1):
        share.set(cubes // (threads * _CHUNKS_PER_THREAD))
    chunk = share.get().at_least(code.least_chunk.get()).at_most(code.most_chunk.get())
    job.chunk.set(chunk)
    job.threads.set(((cubes + chunk - 1) // chunk).at_most(threads))


@routine(pool=Pool, job=Job)
def run_without_gil(pool: Record, job: Record, memory: Word) -> None:
    is_main = cpython.current_thread() == pool.main_thread.get()
    job.thread_state.set(cpython.release_gil())
    # A signal handler may launch a kernel in the midst of another.
    outer_job = variable(0)
    with when(is_main):
        job.signal_thread.set(pool.main_thread.get())
        outer_job.set(watch(pool, job))
    owns_pool = variable(0)
    with forever():
        with when((owns_pool.get() == 0) & (job.threads.get() > 1)):
            owns_pool.set(offer(pool, job))
        break_if(run_chunk(job, memory) == 0)
    with when(is_main):
        # From here on this thread looks for signals by itself. A raised flag would slow the others.
        watch(pool, outer_job.get())
        job.flag.replace(CHECK_SIGNALS, 0)
    with when(owns_pool.get()):
        withdraw(pool, job)
    cpython.take_gil(job.thread_state.get())


@routine(code=Code)
def raise_fault(code: Record, job: Word) -> Word:
    record = variable(cpython.new_bytes(job, ctypes.sizeof(Job)))
    return_if(record.get() == 0)
    result = cpython.vectorcall(code.raise_fault.get(), record.address, 1, 0)
    cpython.decref(record.get())
    return result
