"""The one conversion between numbers, which is defined for every value."""

import math

from irkit.core import Operand, Replacement, Result, canonical, given
from irkit.core.builtin import FloatType, i1
from irkit.dialects import meaning
from irkit.dialects.cube.dialect import FP8_TYPES, Numeric, cube


class Cast(
    meaning.Cast, dialect=cube, name="cast", syntax="{operand} : {operand.type} to {result.type}"
):
    """A number as another type. Integers wrap; casts to fp8 and from float to integer saturate."""

    operand: Operand[Numeric]
    result: Result[Numeric] = given(alias="type")

    def evaluate(self, operand: int | float) -> int | float:
        source, target = self.source, self.target
        if source is target:
            return operand
        if target is i1:
            return operand != 0
        number = -operand if source is i1 else operand
        if isinstance(number, float) and math.isnan(number):
            # As in hardware, a signalling NaN comes out quiet.
            return number + number if isinstance(target, FloatType) else 0
        if target in FP8_TYPES:
            rounded: float = target.format.decode(target.format.encode(number, saturate=True))
            return rounded
        if isinstance(source, FloatType) and not isinstance(target, FloatType):
            return int(min(max(number, target.minimum), target.maximum))
        return number


@canonical
def needless_cast(op: Cast) -> Replacement:
    is_needless = op.operand.type is op.result.type and op.operand is not op.result
    return op.operand if is_needless else None
