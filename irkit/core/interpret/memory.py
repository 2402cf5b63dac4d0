"""The interpreter's memory: bytes, with poison, and pointers that know what they point into."""

from __future__ import annotations

import itertools
from typing import Any, NamedTuple

from irkit.core.errors import plural
from irkit.core.interpret.values import POISON, CannotEvaluate, Poison, UndefinedBehavior
from irkit.core.ir.operation import Op

POINTER_SIZE = 8
LARGEST_ALLOCATION = 1 << 31

_addresses = itertools.count(1 << 32, 1 << 32)


class Allocation:
    """One object in memory. `kind` is "heap", "stack", "global", "function" or "argument"."""

    __slots__ = ("address", "data", "is_live", "kind", "origin", "pointers", "poison", "writable")

    def __init__(
        self,
        data: bytearray | memoryview,
        kind: str,
        origin: Op | None = None,
        written: bool = True,
    ) -> None:
        self.data = data
        self.kind = kind
        self.origin = origin
        # For each byte, whether it is poison; what was never written is.
        self.poison = bytearray(len(data)) if written else bytearray(b"\1" * len(data))
        # The pointers stored here, by offset, since their bytes do not say what they point into.
        self.pointers: dict[int, Pointer] = {}
        self.is_live = True
        self.writable = not (isinstance(data, memoryview) and data.readonly)
        self.address = next(_addresses)

    @classmethod
    def fresh(cls, size: int, kind: str, origin: Op | None = None) -> Allocation:
        if size < 0:
            raise UndefinedBehavior(f"an allocation cannot have the size {size}")
        if size > LARGEST_ALLOCATION:
            raise CannotEvaluate(f"the interpreter does not allocate {size} bytes at once")
        return cls(bytearray(size), kind, origin, written=False)

    def problem(self, message: str) -> UndefinedBehavior:
        error = UndefinedBehavior(message)
        return error.note("allocated here", self.origin.location) if self.origin else error


class Pointer(NamedTuple):
    """An offset into an allocation. With none, a bare address, through which nothing is reached."""

    allocation: Allocation | None
    offset: int = 0

    @property
    def address(self) -> int:
        return self.offset + (self.allocation.address if self.allocation else 0)

    def advanced(self, byte_count: int) -> Pointer:
        return Pointer(self.allocation, self.offset + byte_count)

    def _reach(self, size: int, access: str) -> Allocation:
        allocation = self.allocation
        if allocation is None:
            raise UndefinedBehavior(
                f"{access} through a {'stray' if self.offset else 'null'} pointer"
            )
        if not allocation.is_live:
            ended = "it was freed" if allocation.kind == "heap" else "its function returned"
            raise allocation.problem(f"use after free: {access} of memory after {ended}")
        if self.offset < 0 or self.offset + size > len(allocation.data):
            raise allocation.problem(
                f"out of bounds: {access} of {plural(size, 'byte')} at offset {self.offset} "
                f"of an allocation of {len(allocation.data)}"
            )
        if access == "write" and not allocation.writable:
            raise allocation.problem("write to constant memory")
        return allocation

    def read(self, size: int) -> bytes | Poison:
        """The bytes here; poison if any of them is."""
        allocation = self._reach(size, "read")
        end = self.offset + size
        if allocation.poison.find(1, self.offset, end) >= 0:
            return POISON
        return bytes(allocation.data[self.offset : end])

    def write(self, data: bytes | Poison, size: int) -> None:
        allocation = self._reach(size, "write")
        start, end = self.offset, self.offset + size
        if data is POISON:
            allocation.poison[start:end] = b"\1" * size
        else:
            allocation.data[start:end] = data
            allocation.poison[start:end] = bytes(size)
        if allocation.pointers:
            for offset in _held_offsets(allocation, start - POINTER_SIZE + 1, end):
                del allocation.pointers[offset]

    def read_pointer(self) -> Pointer | Poison:
        data = self.read(POINTER_SIZE)
        if data is POISON:
            return POISON
        assert self.allocation is not None
        stored = self.allocation.pointers.get(self.offset)
        return stored or Pointer(None, int.from_bytes(data, "little"))

    def write_pointer(self, pointer: Pointer | Poison) -> None:
        if pointer is POISON:
            self.write(POISON, POINTER_SIZE)
            return
        self.write((pointer.address % (1 << 64)).to_bytes(POINTER_SIZE, "little"), POINTER_SIZE)
        assert self.allocation is not None
        self.allocation.pointers[self.offset] = pointer

    def copy_from(self, source: Pointer, size: int) -> None:
        """Copy bytes with their poison and pointers. The two ranges may overlap."""
        if size == 0:
            return
        origin = source._reach(size, "read")
        start, end = source.offset, source.offset + size
        poison = origin.poison[start:end]
        offsets = _held_offsets(origin, start, end - POINTER_SIZE + 1)
        moved = {offset - start + self.offset: origin.pointers[offset] for offset in offsets}
        self.write(bytes(origin.data[start:end]), size)
        assert self.allocation is not None
        self.allocation.poison[self.offset : self.offset + size] = poison
        self.allocation.pointers.update(moved)

    def free(self) -> None:
        if self == NULL:
            return
        allocation = self.allocation
        if allocation is None or allocation.kind != "heap" or self.offset:
            raise UndefinedBehavior("free of memory that is not the start of a heap allocation")
        if not allocation.is_live:
            raise allocation.problem("double free")
        allocation.is_live = False


NULL = Pointer(None)


def _held_offsets(allocation: Allocation, start: int, end: int) -> list[int]:
    if end - start < len(allocation.pointers):
        return [offset for offset in range(start, end) if offset in allocation.pointers]
    return [offset for offset in allocation.pointers if start <= offset < end]


def as_pointer(value: Any) -> Pointer:
    """The value of a pointer operand that is about to be followed."""
    if value is POISON:
        raise UndefinedBehavior("access through a poison pointer")
    pointer: Pointer = value
    return pointer
