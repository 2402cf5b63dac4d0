"""Exchanges among the live units of a plane, all of which must reach the call.

A shuffle from an absent unit keeps the unit's own value.
"""

from irkit.kernel.language.markers import only_in_kernels
from irkit.kernel.language.types import Number

__all__ = [
    "plane_all",
    "plane_any",
    "plane_ballot",
    "plane_broadcast",
    "plane_elect",
    "plane_exclusive_sum",
    "plane_inclusive_sum",
    "plane_max",
    "plane_min",
    "plane_prod",
    "plane_shuffle",
    "plane_shuffle_down",
    "plane_shuffle_up",
    "plane_shuffle_xor",
    "plane_sum",
]


def plane_sum(value: Number) -> Number:
    """The sum over the plane."""
    only_in_kernels("plane_sum")


def plane_prod(value: Number) -> Number:
    """The product over the plane."""
    only_in_kernels("plane_prod")


def plane_min(value: Number) -> Number:
    """The least value in the plane, or NaN if any is."""
    only_in_kernels("plane_min")


def plane_max(value: Number) -> Number:
    """The greatest value in the plane, or NaN if any is."""
    only_in_kernels("plane_max")


def plane_inclusive_sum(value: Number) -> Number:
    """The sum over the lanes up to this one."""
    only_in_kernels("plane_inclusive_sum")


def plane_exclusive_sum(value: Number) -> Number:
    """The sum over the lanes before this one."""
    only_in_kernels("plane_exclusive_sum")


def plane_all(condition: object) -> bool:
    """Whether the condition holds in every lane."""
    only_in_kernels("plane_all")


def plane_any(condition: object) -> bool:
    """Whether the condition holds in some lane."""
    only_in_kernels("plane_any")


def plane_ballot(condition: object) -> int:
    """A u32 with a bit for each lane in which the condition holds."""
    only_in_kernels("plane_ballot")


def plane_elect() -> bool:
    """True in the first live lane alone."""
    only_in_kernels("plane_elect")


def plane_broadcast(value: Number, lane: int) -> Number:
    """The value of one lane, which is the same lane for all."""
    only_in_kernels("plane_broadcast")


def plane_shuffle(value: Number, lane: int) -> Number:
    """The value of any lane."""
    only_in_kernels("plane_shuffle")


def plane_shuffle_xor(value: Number, mask: int) -> Number:
    """The value of the lane whose number is this one's `^ mask`."""
    only_in_kernels("plane_shuffle_xor")


def plane_shuffle_up(value: Number, delta: int) -> Number:
    """The value of the lane `delta` before this one."""
    only_in_kernels("plane_shuffle_up")


def plane_shuffle_down(value: Number, delta: int) -> Number:
    """The value of the lane `delta` after this one."""
    only_in_kernels("plane_shuffle_down")
