"""The units of a running cube, and the planes and the cube that they form."""

from __future__ import annotations

import enum
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import attrs

from irkit.core import Op
from irkit.core.evaluation import Allocation, Evaluation, Pointer
from irkit.dialects.cube import PLANE_DIM

if TYPE_CHECKING:
    from irkit.kernel.checking.ordering import Event

Triple = tuple[int, ...]


class State(enum.Enum):
    READY = enum.auto()
    WAITING = enum.auto()
    STOPPED = enum.auto()


@attrs.define(eq=False)
class Group:
    """A plane or a cube. Its last barrier ordered all of its accesses from before `synced_at`."""

    units: list[Unit] = attrs.Factory(list)
    synced_at: int = 0


@attrs.define(eq=False)
class Cube(Group):
    name: str = ""
    planes: list[Group] = attrs.Factory(list)
    shared: dict[Op, Pointer] = attrs.Factory(dict)


@attrs.define(eq=False)
class Unit:
    """`op` is where it waits or stopped, and `trips` counts its trips in each loop by number."""

    name: str
    lane: int
    plane: Group
    cube: Cube
    builtins: dict[str, int]
    state: State = State.READY
    running: Evaluation | None = None
    answer: Any = None
    op: Op | None = None
    operands: Sequence[Any] = ()
    trips: dict[int, int] = attrs.Factory(dict)
    frames: list[list[Allocation]] = attrs.Factory(list)
    acquired: Event | None = None
    # Whether it is known to have stopped before a barrier, and so before all later ones.
    is_excused: bool = False

    def __str__(self) -> str:
        return f"unit {self.name} of cube {self.cube.name}"


def _coordinates(position: int, sizes: Triple) -> Triple:
    rest, x = divmod(position, sizes[0])
    z, y = divmod(rest, sizes[1])
    return x, y, z


def _name(position: int, sizes: Triple) -> str:
    """As many coordinates as the launch gave sizes."""
    rank = max((axis + 1 for axis, size in enumerate(sizes) if size > 1), default=1)
    return str(position) if rank == 1 else str(_coordinates(position, sizes)[:rank])


def _by_axis(quantity: str, numbers: Triple) -> dict[str, int]:
    return {f"{quantity}_{axis}": number for axis, number in zip("xyz", numbers, strict=True)}


def build_cube(position: int, cube_count: Triple, cube_dim: Triple) -> Cube:
    cube = Cube(name=_name(position, cube_count))
    common = {"cube_pos": position} | _by_axis("cube_pos", _coordinates(position, cube_count))
    common |= _by_axis("cube_count", cube_count) | _by_axis("cube_dim", cube_dim)
    for number in range(math.prod(cube_dim)):
        if number % PLANE_DIM == 0:
            cube.planes.append(Group())
        own = {"unit_pos": number} | _by_axis("unit_pos", _coordinates(number, cube_dim))
        plane = cube.planes[-1]
        unit = Unit(_name(number, cube_dim), number % PLANE_DIM, plane, cube, common | own)
        plane.units.append(unit)
        cube.units.append(unit)
    return cube
