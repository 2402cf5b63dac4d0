"""The subscript of a launch: how many cubes, of how many units."""

import math
import operator
from typing import Any, NamedTuple

from irkit.kernel.errors import refusal

Triple = tuple[int, int, int]

_MOST_UNITS_IN_CUBE = 1024
# Positions are 64-bit integers, and need room to be counted past their end.
_MOST_UNITS_IN_LAUNCH = 1 << 62


class Grid(NamedTuple):
    cube_count: Triple
    cube_dim: Triple


def read_grid(subscript: Any) -> Grid:
    if not isinstance(subscript, tuple) or len(subscript) != 2:
        raise refusal(f"a launch is written kernel[cube count, cube dim], not with {subscript!r}")
    cube_count, cube_dim = _triple(subscript[0], "cube count"), read_cube_dim(subscript[1])
    if min(cube_count) < 0:
        raise refusal(f"the cube count cannot be negative, as in {subscript[0]!r}")
    if math.prod(cube_count) * math.prod(cube_dim) > _MOST_UNITS_IN_LAUNCH:
        raise refusal(f"the cube count {subscript[0]!r} gives a launch of more than 2**62 units")
    return Grid(cube_count, cube_dim)


def read_cube_dim(given: Any) -> Triple:
    cube_dim = _triple(given, "cube dim")
    if min(cube_dim) < 1:
        raise refusal(f"the cube dim must be at least 1 on each axis, unlike {given!r}")
    if (units := math.prod(cube_dim)) > _MOST_UNITS_IN_CUBE:
        raise refusal(f"the cube dim {given!r} has {units} units; the most is 1024")
    return cube_dim


def _triple(given: Any, what: str) -> Triple:
    axes = tuple(given) if isinstance(given, tuple | list) else (given,)
    try:
        numbers = [operator.index(axis) for axis in axes]
    except TypeError:
        numbers = []
    if not 1 <= len(numbers) <= 3:
        raise refusal(f"the {what} is an integer, (x, y) or (x, y, z), not {given!r}")
    x, y, z, *_ = [*numbers, 1, 1]
    return x, y, z
