"""The budget of `unroll`, and the measure of code against it."""

from collections.abc import Iterable
from typing import NamedTuple

from irkit.core import Convergent, Op
from irkit.core.interfaces.loops import LoopLike


class Limits(NamedTuple):
    max_trips: int
    factor: int
    max_size: int


class Size(NamedTuple):
    ops: int = 0
    has_loop: bool = False
    has_convergent_op: bool = False

    def suits_factor(self, copies: int, limits: Limits) -> bool:
        """Copies under differing conditions would change which threads run an op together."""
        fits = self.ops * copies <= limits.max_size
        return fits and not self.has_loop and not self.has_convergent_op


def total(sizes: Iterable[Size]) -> Size:
    ops, has_loop, has_convergent_op = 0, False, False
    for size in sizes:
        ops += size.ops
        has_loop |= size.has_loop
        has_convergent_op |= size.has_convergent_op
    return Size(ops, has_loop, has_convergent_op)


class Sizes:
    """Measure ops from the inside out, each when nothing in it will change any more."""

    def __init__(self) -> None:
        self._inside: dict[Op, Size] = {}

    def inside(self, op: Op) -> Size:
        """Of all that `op` holds."""
        pending = [op]
        while pending:
            ops = [inner for region in pending[-1].regions for block in region for inner in block]
            unmeasured = [inner for inner in ops if inner.regions and inner not in self._inside]
            if unmeasured:
                pending += unmeasured
            else:
                self._inside[pending.pop()] = self.of(ops)
        return self._inside[op]

    def of(self, ops: Iterable[Op]) -> Size:
        sizes = []
        for op in ops:
            sizes.append(Size(1, LoopLike in op.interfaces, Convergent in op.interfaces))
            if op.regions:
                sizes.append(self._inside.get(op) or self.inside(op))
        return total(sizes)
