"""The ranges of loop counters."""

from collections.abc import Sequence

from irkit.core import Value, implements
from irkit.core.analysis.integer_range import IntegerRange
from irkit.core.interfaces.ranges import BoundedCounters
from irkit.dialects.scf.for_loop import For
from irkit.dialects.scf.parallel import Parallel


@implements(BoundedCounters)
def for_counter_range(loop: For, counter: Value, operands: Sequence[IntegerRange]) -> IntegerRange:
    lower, upper, step = operands[:3]
    return _counted(lower, upper, step, signed=not loop.unsigned)


@implements(BoundedCounters)
def parallel_counter_range(
    loop: Parallel, counter: Value, operands: Sequence[IntegerRange]
) -> IntegerRange:
    lower, upper, step = operands[counter.index :: len(loop.lowers)][:3]
    return _counted(lower, upper, step, signed=True)


def _counted(
    lower: IntegerRange, upper: IntegerRange, step: IntegerRange, *, signed: bool
) -> IntegerRange:
    first, _ = lower.bounds(signed=signed)
    last = max(first, upper.bounds(signed=signed)[1] - 1)
    stride, _ = step.bounds(signed=signed)
    if lower.constant is not None and step.constant is not None and stride > 0:
        last -= (last - first) % stride
    return IntegerRange.between(first, last, lower.width)
