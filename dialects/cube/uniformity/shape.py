"""How a value changes from one unit to the next, and the arithmetic of that."""

import math
from typing import NamedTuple

from irkit.dialects.cube.kernels import MOST_UNITS


def alignment(number: int) -> int:
    """The largest power of two that divides `number`, up to the size of the largest cube."""
    return math.gcd(number, MOST_UNITS)


class Shape(NamedTuple):
    """In each aligned run of `span` units, the value is base + `stride` * lane, wrapping.

    The base is a multiple of `divisor`. `span` and `divisor` are powers of two, and a pointer's
    stride counts elements. With a span of 1 this says nothing: the value is varying.
    """

    span: int = 1
    stride: int = 0
    divisor: int = 1

    @property
    def uniform_span(self) -> int:
        """The length of the aligned runs in which all units have the same value."""
        return 1 if self.stride else self.span

    def within(self, span: int) -> "Shape":
        if span >= self.span:
            return self
        divisor = math.gcd(self.divisor, self.stride * span)
        return Shape(span, self.stride if span > 1 else 0, divisor)

    def join(self, other: "Shape") -> "Shape":
        """What holds where a run of units takes either value."""
        span = min(self.span, other.span) if self.stride == other.stride else 1
        first, second = self.within(span), other.within(span)
        return first._replace(divisor=min(first.divisor, second.divisor))

    def plus(self, other: "Shape") -> "Shape":
        span = min(self.span, other.span)
        first, second = self.within(span), other.within(span)
        return Shape(span, first.stride + second.stride, min(first.divisor, second.divisor))

    def times(self, factor: int) -> "Shape":
        return Shape(self.span, self.stride * factor, alignment(self.divisor * factor))

    def unbroken(self, period: int) -> "Shape":
        """The shape in runs so short that none of them steps onto a multiple of `period`."""
        if self.stride == 0:
            return self
        span = min(self.divisor, alignment(period)) if self.stride == 1 else 1
        return self.within(span)

    def quotient(self, divisor: int) -> "Shape":
        """After a division that rounds down."""
        return Shape(self.unbroken(divisor).span)

    def remainder(self, divisor: int) -> "Shape":
        kept = self.unbroken(divisor)
        return kept._replace(divisor=math.gcd(kept.divisor, divisor))


VARYING = Shape()
UNIFORM = Shape(MOST_UNITS)
UNIT_POS = Shape(MOST_UNITS, 1, MOST_UNITS)
