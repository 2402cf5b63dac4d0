"""What an `evaluate` that is a generator may yield. It returns a tuple of all the op's results."""

from collections.abc import Generator, Sequence
from typing import Any, NamedTuple, TypeAlias

from irkit.core.ir.region import Region


class RunRegion(NamedTuple):
    """Run a region. The answer is the values of the operands of the terminator that leaves it."""

    region: Region
    arguments: Sequence[Any] = ()


class Call(NamedTuple):
    """Call a function op, or a pointer to one. The answer is a tuple of its results."""

    function: Any
    arguments: Sequence[Any] = ()


# Anything else that is yielded, such as a barrier, goes out to whoever runs the machine.
Evaluation: TypeAlias = Generator[Any, Any, Any]
