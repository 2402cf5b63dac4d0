"""Running Python's signal handlers during a launch.

Only the main thread can run them, and it may be deep in a kernel's loop. So a ticker thread raises
the flag of its job ten times a second. A loop that sees the flag calls `should_stop`, which runs
the handlers right there, and the loop goes on unless one of them raised.
"""

from irkit.dialects import cube
from irkit.kernel.cpu.native import cpython
from irkit.kernel.cpu.native.routines import break_if, forever, return_if, routine, when
from irkit.kernel.cpu.native.sleeping import sleep_while, wake
from irkit.kernel.cpu.native.words import Record, Word
from irkit.kernel.cpu.records import CHECK_SIGNALS, STOP, Bed, Job, Pool

TICK_MICROSECONDS = 100_000


@routine(job=Job)
def handle_signals(job: Record) -> None:
    """An exception stops the job, and waits in the thread's state until the launch returns."""
    return_if((job.signal_thread.get() == 0) | job.has_raised.get())
    cpython.take_gil(job.thread_state.get())
    with when(cpython.check_signals()):
        job.has_raised.set(1)
        job.flag.store(STOP)
    cpython.release_gil()


@routine(job=Job)
def should_stop(job: Record) -> Word:
    """Any thread of the job may ask."""
    return_if(job.flag.load() == 0)
    with when(cpython.current_thread() == job.signal_thread.get()):  # noqa: SIM117
        with when(job.flag.replace(CHECK_SIGNALS, 0)):
            handle_signals(job)
    return job.flag.load() == STOP


def _lock_watch(pool: Record) -> None:
    with forever():
        break_if(pool.watch_lock.exchange(1) == 0)
        cube.SpinLoopHint()


@routine(pool=Pool)
def watch(pool: Record, job: Word) -> Word:
    """Turn the ticker to `job`, which may be 0. Gives the job that it had, and now leaves alone."""
    _lock_watch(pool)
    previous = pool.watched.exchange(job)
    pool.watch_lock.release(0)
    with when(job):
        wake(pool.beds.get())
    return previous


@routine(bed=Bed)
def ticker(bed: Record) -> None:
    pool = Record(Pool, bed.pool.get())
    with forever():
        sleep_while(bed, pool.watched.address, 0, cpython.FOREVER)
        cpython.acquire_lock(pool.nap_lock.get(), TICK_MICROSECONDS, 0)
        _lock_watch(pool)
        job = Record(Job, pool.watched.load())
        with when(job):
            job.flag.replace(0, CHECK_SIGNALS)
        pool.watch_lock.release(0)
