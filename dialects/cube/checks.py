"""Ops that may stop a unit, as if it had returned.

None is a terminator, so they can stand in structured regions. None lists its effects, so no pass
removes one, or moves an access or a division above it.
"""

import enum
from typing import NoReturn

from irkit.core import Op, Operand, prop
from irkit.core.builtin import I1, I64
from irkit.dialects.cube.dialect import cube
from irkit.dialects.cube.running import UnitStopped


class Stopping(Op):
    """An op after which the unit may no longer be live."""


class Exit(Stopping, dialect=cube, name="exit", syntax=""):
    """Stops the unit without a fault."""

    def evaluate(self) -> NoReturn:
        raise UnitStopped(self)


class CheckIndex(
    Stopping, dialect=cube, name="check_index", syntax="{index}, {size}, {array}{? axis {axis}}"
):
    """Faults unless 0 <= `index` < `size`. The fault names `array` and its `axis`."""

    index: Operand[I64]
    size: Operand[I64]
    array: str
    axis: int = prop(default=0)

    def evaluate(self, index: int, size: int) -> None:
        if not 0 <= index < size:
            raise UnitStopped(self, (index, size))


class FaultKind(enum.Enum):
    zero_division = "zero_division"
    assertion = "assertion"
    value = "value"


class Check(Stopping, dialect=cube, name="check", syntax="{condition}, {kind}{? {message}}"):
    """Faults unless `condition` holds."""

    condition: Operand[I1]
    kind: FaultKind
    message: str = prop(default="")

    def evaluate(self, condition: int) -> None:
        if not condition:
            raise UnitStopped(self)
