"""Barriers."""

import enum

from irkit.core import Convergent
from irkit.core.evaluation import Evaluation
from irkit.dialects.cube.dialect import cube
from irkit.dialects.cube.running import Meeting


class Scope(enum.Enum):
    """`storage` waits for the whole cube, as `cube` does."""

    cube = "cube"
    plane = "plane"
    storage = "storage"


class Sync(Convergent, dialect=cube, name="sync", syntax="{scope}"):
    """Waits for the live units of the cube or plane, and orders their accesses of all memory."""

    scope: Scope

    def evaluate(self) -> Evaluation:
        yield Meeting(self)
