"""Sleeping until a word changes, built on a lock that another thread releases."""

from irkit.dialects import cube
from irkit.kernel.cpu.native import cpython
from irkit.kernel.cpu.native.routines import counting, return_if, routine, when
from irkit.kernel.cpu.native.words import Place, Record, Word
from irkit.kernel.cpu.records import Bed

# Some tens of microseconds, which is what waking from a sleep would take.
_SPINS = 2000


@routine(bed=Bed)
def sleep_while(bed: Record, address: Word, value: Word, microseconds: Word) -> None:
    """Whoever changes the word at `address` calls `wake` afterwards. This may return early."""
    bed.is_occupied.store(1)
    with when(Place(address).load() == value):
        return_if(cpython.acquire_lock(bed.lock.get(), microseconds, 0))
    # If somebody has begun to wake this thread, their release must not be left for the next sleep.
    with when(bed.is_occupied.exchange(0) == 0):
        cpython.acquire_lock(bed.lock.get(), cpython.FOREVER, 0)


@routine(bed=Bed)
def wait_while(bed: Record, address: Word, value: Word, microseconds: Word) -> None:
    """As `sleep_while`, but spins first."""
    with counting(0, _SPINS):
        return_if(Place(address).load() != value)
        cube.SpinLoopHint()
    sleep_while(bed, address, value, microseconds)


@routine(bed=Bed)
def wake(bed: Record) -> None:
    return_if(bed.is_occupied.load() == 0)
    with when(bed.is_occupied.exchange(0)):
        cpython.release_lock(bed.lock.get())
