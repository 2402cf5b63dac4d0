"""Where a unit is in its launch. In a kernel each of these is a weak integer."""

from typing import Any, NoReturn

from irkit.kernel.language.markers import Named, only_in_kernels

__all__ = [
    "ABSOLUTE_POS",
    "ABSOLUTE_POS_X",
    "ABSOLUTE_POS_Y",
    "ABSOLUTE_POS_Z",
    "CUBE_COUNT",
    "CUBE_COUNT_X",
    "CUBE_COUNT_Y",
    "CUBE_COUNT_Z",
    "CUBE_DIM",
    "CUBE_DIM_X",
    "CUBE_DIM_Y",
    "CUBE_DIM_Z",
    "CUBE_POS",
    "CUBE_POS_X",
    "CUBE_POS_Y",
    "CUBE_POS_Z",
    "PLANE_DIM",
    "PLANE_POS",
    "UNIT_POS",
    "UNIT_POS_PLANE",
    "UNIT_POS_X",
    "UNIT_POS_Y",
    "UNIT_POS_Z",
]


class Position(Named):
    def __index__(self) -> NoReturn:
        only_in_kernels(self.name)

    __bool__ = __index__


def _position(name: str) -> Any:
    return Position(name)


UNIT_POS: int = _position("UNIT_POS")
UNIT_POS_X: int = _position("UNIT_POS_X")
UNIT_POS_Y: int = _position("UNIT_POS_Y")
UNIT_POS_Z: int = _position("UNIT_POS_Z")

CUBE_POS: int = _position("CUBE_POS")
CUBE_POS_X: int = _position("CUBE_POS_X")
CUBE_POS_Y: int = _position("CUBE_POS_Y")
CUBE_POS_Z: int = _position("CUBE_POS_Z")

CUBE_DIM: int = _position("CUBE_DIM")
CUBE_DIM_X: int = _position("CUBE_DIM_X")
CUBE_DIM_Y: int = _position("CUBE_DIM_Y")
CUBE_DIM_Z: int = _position("CUBE_DIM_Z")

CUBE_COUNT: int = _position("CUBE_COUNT")
CUBE_COUNT_X: int = _position("CUBE_COUNT_X")
CUBE_COUNT_Y: int = _position("CUBE_COUNT_Y")
CUBE_COUNT_Z: int = _position("CUBE_COUNT_Z")

ABSOLUTE_POS: int = _position("ABSOLUTE_POS")
ABSOLUTE_POS_X: int = _position("ABSOLUTE_POS_X")
ABSOLUTE_POS_Y: int = _position("ABSOLUTE_POS_Y")
ABSOLUTE_POS_Z: int = _position("ABSOLUTE_POS_Z")

PLANE_POS: int = _position("PLANE_POS")
UNIT_POS_PLANE: int = _position("UNIT_POS_PLANE")
PLANE_DIM: int = 32
