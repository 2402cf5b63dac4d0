"""Any range or stream as a counter that goes up, which is all that `scf.for` has."""

import functools
from collections.abc import Callable
from typing import Any

import attrs

from irkit.kernel.frontend.kinds import INT
from irkit.kernel.frontend.numbers.arithmetic import subtract
from irkit.kernel.frontend.numbers.intervals import interval, lies_within
from irkit.kernel.frontend.sequences import stream_of
from irkit.kernel.frontend.values import Numeric, Range, Stream


@attrs.frozen
class Counter:
    """`step` is positive, and `item` gives the loop's variable for a value of the counter."""

    lower: Numeric
    upper: Numeric
    step: Numeric
    item: Callable[[Numeric], Any]

    @property
    def is_empty(self) -> bool:
        return interval(self.lower)[0] >= interval(self.upper)[1]

    @property
    def runs_at_least_once(self) -> bool:
        return interval(self.lower)[1] < interval(self.upper)[0]

    @property
    def may_wrap(self) -> bool:
        """Whether the step after the last trip may pass the largest integer."""
        return interval(self.upper)[1] - 1 + interval(self.step)[1] > INT.type.maximum


def counter_of(iterable: Range | Stream) -> Counter:
    most = INT.type.maximum
    if isinstance(iterable, Range) and lies_within(iterable.step, 1, most):
        return Counter(iterable.start, iterable.stop, iterable.step, lambda counter: counter)
    if isinstance(iterable, Range) and lies_within(iterable.step, -most, -1):
        # Unlike negation, this reverses the order of all integers with no overflow.
        mirror = functools.partial(subtract, -1)
        step = subtract(0, iterable.step)
        return Counter(mirror(iterable.start), mirror(iterable.stop), step, mirror)
    stream = stream_of(iterable)
    return Counter(0, stream.count, 1, stream.item)
