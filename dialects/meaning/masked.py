"""Memory access lane by lane. A lane that is off touches no memory, and its address is not asked."""

from collections.abc import Callable, Sequence
from typing import Any

from irkit.core import Type
from irkit.core.evaluation import Pointer, stored

LaneAddress = Callable[[int], Pointer]


def load_lanes(
    element: Type, address: LaneAddress, mask: Sequence[Any], pass_thru: Sequence[Any]
) -> tuple[Any, ...]:
    load = stored(element).load
    return tuple([load(address(lane)) if on else pass_thru[lane] for lane, on in enumerate(mask)])


def store_lanes(
    element: Type, address: LaneAddress, mask: Sequence[Any], values: Sequence[Any]
) -> None:
    """Of lanes with one address, the last wins."""
    store = stored(element).store
    for lane, on in enumerate(mask):
        if on:
            store(address(lane), values[lane])
