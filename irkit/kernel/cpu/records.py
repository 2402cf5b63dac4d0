"""The records that Python and the generated runtime share. Every field is a 64-bit word."""

import ctypes
import enum
from typing import Any

_WORD = ctypes.c_int64
# A word that one thread writes often is kept this far from those that others read.
_APART = _WORD * 15

# The values of `Job.flag`, other than 0.
STOP, CHECK_SIGNALS = 1, 2
SCRATCH_ALIGNMENT = 64


def _words(*names: str) -> list[tuple[str, Any]]:
    return [(name, _WORD) for name in names]


class Code(ctypes.Structure):
    """A compiled kernel."""

    _fields_ = _words(
        "entry",
        "scratch_bytes",
        # Up to this many cubes end so soon that neither the GIL nor the pool is worth touching.
        "most_quick_cubes",
        # How many cubes a thread takes at a time.
        "least_chunk",
        "most_chunk",
        # A Python function, which raises the fault of a job that it is given as bytes.
        "raise_fault",
    )


class Job(ctypes.Structure):
    """A launch in progress. Its first five words are the state that a kernel's entry takes."""

    _fields_ = (
        *_words("flag", "fault_site", "fault_index", "fault_size", "should_stop"),
        *_words("code", "arguments", "cubes", "chunk", "threads"),
        # The launching thread if it is the main one, else 0. Only it uses the two words after.
        *_words("signal_thread", "thread_state", "has_raised"),
        ("_before", _APART),
        *_words("next_cube"),
        ("_after", _APART),
    )


class Bed(ctypes.Structure):
    """Where one thread sleeps. `lock` is held, except when it is released to wake that thread."""

    _fields_ = (*_words("is_occupied", "lock", "pool", "number"), ("_after", _APART))


class Pool(ctypes.Structure):
    """The worker threads, and the job that they are offered. It is all zero until they start."""

    _fields_ = (
        # With the launching thread. The bed of worker n is the n-th, and the ticker has bed 0.
        *_words("threads", "beds", "owner_bed", "main_thread", "nap_lock"),
        # The main thread's job, and a spin lock under which that stays alive.
        *_words("watched", "watch_lock"),
        ("_before_offer", _APART),
        *_words("is_owned", "job", "offers"),
        ("_before_count", _APART),
        *_words("busy_workers"),
        ("_after", _APART),
    )


class Runtime(ctypes.Structure):
    """What every launch needs. `start_pool` is a Python function."""

    _fields_ = (*_words("start_pool", "should_stop", "none"), ("pool", Pool))


class StepKind(enum.IntEnum):
    # Checks that the `key` of a dict, a cell, or an attribute still holds `expected`.
    ITEM = enum.auto()
    CELL = enum.auto()
    ATTRIBUTE = enum.auto()
    # Checks of an argument against `expected`.
    SAME = enum.auto()
    EQUAL = enum.auto()
    TYPE = enum.auto()
    # Checks of an array. The first takes a dtype, NumPy's flags as `key`, and the rank as `axis`.
    ARRAY = enum.auto()
    CONTIGUOUS = enum.auto()
    EXTENT = enum.auto()
    # These fill a slot. `key` is the size of an element, or for `BITS` a mask.
    CUBE_COUNT = enum.auto()
    ADDRESS = enum.auto()
    SIZE = enum.auto()
    STRIDE = enum.auto()
    INTEGER = enum.auto()
    BITS = enum.auto()


class Step(ctypes.Structure):
    """Its subject is the argument at `position`, or if that is negative, `holder`."""

    _fields_ = _words("kind", "position", "holder", "key", "expected", "axis", "slot")


class Plan(ctypes.Structure):
    """How to repeat a launch: steps that check that a call is like it, and fill the slots."""

    _fields_ = _words(
        "runtime",
        "code",
        "dim_x",
        "dim_y",
        "dim_z",
        "positional_count",
        # A tuple, or 0 for no keywords.
        "keywords",
        "steps",
        "step_count",
    )


# The slots of a repeated launch are on the stack.
MOST_SLOTS = 256
