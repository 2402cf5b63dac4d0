"""Where a unit is in its cube, and its cube in the launch."""

import enum

from irkit.core import Pure, Result, infer
from irkit.core.builtin import I64
from irkit.dialects.cube.dialect import cube
from irkit.dialects.cube.running import running_unit


class BuiltinName(enum.Enum):
    """`unit_pos` is x + y·dx + z·dx·dy for the cube's dim, and `cube_pos` likewise."""

    unit_pos = "unit_pos"
    unit_pos_x = "unit_pos_x"
    unit_pos_y = "unit_pos_y"
    unit_pos_z = "unit_pos_z"
    cube_pos = "cube_pos"
    cube_pos_x = "cube_pos_x"
    cube_pos_y = "cube_pos_y"
    cube_pos_z = "cube_pos_z"
    cube_dim_x = "cube_dim_x"
    cube_dim_y = "cube_dim_y"
    cube_dim_z = "cube_dim_z"
    cube_count_x = "cube_count_x"
    cube_count_y = "cube_count_y"
    cube_count_z = "cube_count_z"

    @property
    def axis(self) -> int | None:
        """0, 1 or 2 for x, y or z; None for a linear position."""
        return {"_x": 0, "_y": 1, "_z": 2}.get(self.name[-2:])

    @property
    def quantity(self) -> str:
        """The name without its axis."""
        return self.name if self.axis is None else self.name[:-2]


class Builtin(Pure, dialect=cube, name="builtin", syntax="{which}"):
    """A position or size of the launch, as the running unit sees it."""

    which: BuiltinName
    result: Result[I64] = infer()

    def evaluate(self) -> int:
        return running_unit().builtins[self.which.name]
