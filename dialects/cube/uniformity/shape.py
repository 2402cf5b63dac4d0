"""How a value changes from one unit to the next, and the arithmetic of that."""

from __future__ import annotations

import math

import attrs

# No run of units is longer than a cube, so no larger alignment tells more.
LARGEST_ALIGNMENT = 1024


def alignment_of(number: int) -> int:
    return math.gcd(number, LARGEST_ALIGNMENT)


@attrs.frozen
class Shape:
    """If linear, lane i holds base + i * stride, wrapped. A pointer's stride counts elements.

    A stride of None is the same in all lanes, but not known at compile time. `alignment` is a
    power of two that divides the base.
    """

    stride: int | None = 0
    alignment: int = 1
    is_linear: bool = True

    @property
    def is_uniform(self) -> bool:
        return self.stride == 0

    def join(self, other: Shape) -> Shape:
        """One of the two, where all lanes make the same choice."""
        if not (self.is_linear and other.is_linear):
            return VARYING
        stride = self.stride if self.stride == other.stride else None
        return Shape(stride, min(self.alignment, other.alignment))

    def plus(self, other: Shape) -> Shape:
        if not (self.is_linear and other.is_linear):
            return VARYING
        stride = None if self.stride is None or other.stride is None else self.stride + other.stride
        return Shape(stride, min(self.alignment, other.alignment))

    def scaled(self, factor: int | None, factor_alignment: int = 1) -> Shape:
        """Times a factor that all lanes share, which is None if it is not a constant."""
        if not self.is_linear:
            return VARYING
        if factor is None:
            stride = 0 if self.is_uniform else None
            return Shape(stride, alignment_of(self.alignment * factor_alignment))
        stride = None if self.stride is None else self.stride * factor
        return Shape(stride, alignment_of(self.alignment * factor))

    def stays_in_block(self, size: int, span: int) -> bool:
        """Whether `span` lanes count up by one, and cross no multiple of the power of two."""
        return self.stride == 1 and span <= min(self.alignment, size)


UNIFORM = Shape()
VARYING = Shape(None, is_linear=False)
