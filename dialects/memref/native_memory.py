"""Who owns the memory of a memref that native code returns, so that an array can keep it alive."""

import ctypes
import weakref
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy
from numpy.lib.array_utils import byte_bounds


class HeapBlock:
    """Memory from `memref.alloc`, which is freed once the last array in it is gone."""

    _living: ClassVar["weakref.WeakValueDictionary[int, HeapBlock]"] = weakref.WeakValueDictionary()

    @classmethod
    def at(cls, address: int) -> "HeapBlock":
        """One for each address, since a call may return several views of one allocation."""
        block = cls._living.get(address)
        if block is None:
            block = cls._living[address] = cls()
            free = ctypes.CDLL(None).free
            # At exit, an array may still be read after its block would have been freed.
            weakref.finalize(block, free, ctypes.c_void_p(address)).atexit = False
        return block


def argument_holding(address: int, arguments: Sequence[Any]) -> Any:
    """The array among `arguments` whose memory `address` is in, or None."""
    for argument in arguments:
        if isinstance(argument, numpy.ndarray) and address in range(*byte_bounds(argument)):
            return argument
    return None


def window(low: int, high: int, owner: Any) -> memoryview:
    """The bytes between two addresses. They keep `owner` alive, and are read-only if it is."""
    memory = (ctypes.c_ubyte * (high - low)).from_address(low)
    memory.owner = owner  # type: ignore[attr-defined]
    is_read_only = isinstance(owner, numpy.ndarray) and not owner.flags.writeable
    return memoryview(memory).toreadonly() if is_read_only else memoryview(memory)
