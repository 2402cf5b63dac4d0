"""Structured loops. Cycles of blocks need no interface; see `irkit.core.analysis.loops`."""

from abc import abstractmethod

import attrs

from irkit.core.builtin.types import IndexType, IntegralType
from irkit.core.ir.operation import OpInterface
from irkit.core.ir.value import Value


class LoopLike(OpInterface):
    """Runs its regions any number of times, and does nothing else.

    Ops may move out of it, and a copy of a region may stand for a run of it. Passes learn which
    regions run from the op's `evaluate`.
    """


@attrs.frozen
class Bounds:
    """A counter goes from `lower` by a positive `step` while below `upper`, and never wraps."""

    lower: Value
    upper: Value
    step: Value
    unsigned: bool = False


class CountedLoop(LoopLike):
    """A loop of one block, whose first argument counts. It must be a `RegionBranch` too.

    The other arguments are carried from trip to trip, and end as the op's results.
    """

    @abstractmethod
    def bounds(self) -> Bounds:
        """What the counter runs through."""

    @abstractmethod
    def set_bounds(self, bounds: Bounds) -> None:
        """Change `lower`, `upper` and `step`."""


def largest_counter(type: IntegralType) -> int:
    """The largest value that is positive whether signed or not, on every target."""
    return (1 << 31) - 1 if isinstance(type, IndexType) else type.mask >> 1
