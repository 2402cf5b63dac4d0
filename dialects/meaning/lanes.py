"""What happens to the lanes of vectors, for the vector dialect and the LLVM dialect alike."""

from collections.abc import Callable, Sequence
from typing import Any

from irkit.core import POISON, Type
from irkit.core.builtin import FloatType, IntegralType
from irkit.core.evaluation import Pointer, from_bits, stored, to_bits

# Only asked about a lane that is on, since one that is off may have no valid address.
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


def reinterpret_lanes(
    lanes: Sequence[Any], source: IntegralType | FloatType, target: IntegralType | FloatType
) -> list[Any]:
    """The same bits as lanes of `target`, lowest first. A lane with any poison bit is poison."""
    bits = poisoned = width = 0
    for lane in lanes:
        if lane is POISON:
            poisoned |= ((1 << source.bit_width) - 1) << width
        else:
            bits |= to_bits(lane, source) << width
        width += source.bit_width
    mask = (1 << target.bit_width) - 1
    return [
        POISON if poisoned >> start & mask else from_bits(bits >> start, target)
        for start in range(0, width, target.bit_width)
    ]
