"""Sharing a job's cubes among threads.

The launching thread works on its job, and offers it to the workers. All take chunks of cubes from
one counter, so uneven cubes even out. The pool helps with one job at a time. A launch that finds it
taken works alone, and asks again after each chunk; so no launch ever waits for another.
"""

from irkit.kernel.cpu.native import cpython
from irkit.kernel.cpu.native.routines import (
    break_if,
    call_address,
    forever,
    return_if,
    routine,
    variable,
    when,
)
from irkit.kernel.cpu.native.signals import TICK_MICROSECONDS, handle_signals, should_stop
from irkit.kernel.cpu.native.sleeping import wait_while, wake
from irkit.kernel.cpu.native.words import Record, Word
from irkit.kernel.cpu.records import SCRATCH_ALIGNMENT, STOP, Bed, Code, Job, Pool


def allocate_scratch(code: Record) -> Word:
    return cpython.allocate(code.scratch_bytes.get() + SCRATCH_ALIGNMENT)


def run_cubes(job: Record, first: Word | int, end: Word, memory: Word) -> None:
    scratch = (memory + (SCRATCH_ALIGNMENT - 1)) & -SCRATCH_ALIGNMENT
    entry = Record(Code, job.code.get()).entry.get()
    call_address(entry, job.arguments.get(), first, end, scratch, job)


@routine(job=Job)
def run_chunk(job: Record, memory: Word) -> Word:
    """Whether there may be more to do."""
    return_if(should_stop(job))
    chunk, cubes = job.chunk.get(), job.cubes.get()
    first = job.next_cube.fetch_add(chunk)
    return_if(first >= cubes)
    run_cubes(job, first, (first + chunk).at_most(cubes), memory)
    with when(job.fault_site.load()):
        job.flag.store(STOP)
    return first + chunk < cubes


@routine(pool=Pool, job=Job)
def wake_two(pool: Record, job: Record, number: Word) -> None:
    """Threads wake each other along a binary tree, whose root is the launching thread."""
    for child in (number * 2 + 1, number * 2 + 2):
        with when(child < job.threads.get()):
            wake(Record(Bed, pool.beds.get()).following(child))


@routine(pool=Pool, job=Job)
def offer(pool: Record, job: Record) -> int:
    """Whether the pool was free. If so, `withdraw` must follow."""
    return_if(pool.is_owned.replace(0, 1) == 0)
    pool.job.release(job)
    pool.offers.fetch_add(1)
    wake_two(pool, job, 0)
    return 1


@routine(pool=Pool, job=Job)
def withdraw(pool: Record, job: Record) -> None:
    """Returns when no worker can touch the job any more."""
    pool.job.store(0)
    busy = pool.busy_workers
    with forever():
        seen = busy.load()
        break_if(seen == 0)
        wait_while(pool.owner_bed.get(), busy.address, seen, TICK_MICROSECONDS)
        with when(busy.load() == seen):
            handle_signals(job)
    pool.is_owned.release(0)


@routine(pool=Pool, job=Job)
def help_with(pool: Record, job: Record, number: Word) -> None:
    wake_two(pool, job, number)
    memory = allocate_scratch(Record(Code, job.code.get()))
    return_if(memory == 0)
    with forever():
        break_if(run_chunk(job, memory) == 0)
    cpython.free(memory)


@routine(bed=Bed)
def worker(bed: Record) -> None:
    pool = Record(Pool, bed.pool.get())
    offers_seen = variable(0)
    with forever():
        wait_while(bed, pool.offers.address, offers_seen.get(), cpython.FOREVER)
        offers_seen.set(pool.offers.load())
        # Counted before it looks at the job, so that the job cannot end in between.
        pool.busy_workers.fetch_add(1)
        job = pool.job.load()
        with when(job):
            help_with(pool, job, bed.number.get())
        with when(pool.busy_workers.fetch_add(-1) == 1):
            wake(pool.owner_bed.get())
