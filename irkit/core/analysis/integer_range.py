"""Bounds on an integer of a fixed width."""

from __future__ import annotations

from typing import NamedTuple


class IntegerRange(NamedTuple):
    """Inclusive bounds on `width` bits, read as signed and read as unsigned. Both hold."""

    width: int
    signed_min: int
    signed_max: int
    unsigned_min: int
    unsigned_max: int

    @staticmethod
    def full(width: int) -> IntegerRange:
        return IntegerRange.between(0, (1 << width) - 1, width)

    @staticmethod
    def between(low: int, high: int, width: int) -> IntegerRange:
        """The range of the whole numbers from `low` to `high`, once they are wrapped."""
        signed = _wrapped(low, high, -((1 << width) >> 1), width)
        return IntegerRange(width, *signed, *_wrapped(low, high, 0, width))

    def bounds(self, *, signed: bool) -> tuple[int, int]:
        if signed:
            return self.signed_min, self.signed_max
        return self.unsigned_min, self.unsigned_max

    @property
    def constant(self) -> int | None:
        """The signed value, if there is only one."""
        return self.signed_min if self.signed_min == self.signed_max else None

    def includes(self, value: int) -> bool:
        exact = IntegerRange.between(value, value, self.width)
        return self.union(exact) == self

    def union(self, other: IntegerRange) -> IntegerRange:
        return IntegerRange(
            self.width,
            min(self.signed_min, other.signed_min),
            max(self.signed_max, other.signed_max),
            min(self.unsigned_min, other.unsigned_min),
            max(self.unsigned_max, other.unsigned_max),
        )

    def intersection(self, other: IntegerRange) -> IntegerRange:
        """Ranges that have nothing in common describe poison, which any range does."""
        signed = max(self.signed_min, other.signed_min), min(self.signed_max, other.signed_max)
        unsigned = (
            max(self.unsigned_min, other.unsigned_min),
            min(self.unsigned_max, other.unsigned_max),
        )
        if signed[0] > signed[1] or unsigned[0] > unsigned[1]:
            return self
        return IntegerRange(self.width, *signed, *unsigned)

    def __str__(self) -> str:
        signed, unsigned = self.bounds(signed=True), self.bounds(signed=False)
        return f"signed {list(signed)}, unsigned {list(unsigned)}"


def _wrapped(low: int, high: int, lowest: int, width: int) -> tuple[int, int]:
    size = 1 << width
    shift = (low - lowest) // size * size
    if high - shift < lowest + size:
        return low - shift, high - shift
    return lowest, lowest + size - 1
