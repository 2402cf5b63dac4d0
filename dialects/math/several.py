"""Float functions of several operands."""

from typing import Any

from irkit.core import Elementwise, Operand, Pure, Result, infer, same_as
from irkit.core.interfaces.conditionals import Costly
from irkit.dialects import meaning
from irkit.dialects.arith import WithFastMath
from irkit.dialects.math.dialect import math
from irkit.dialects.meaning import functions
from irkit.dialects.meaning.constraints import FloatLike, IntegerLike, require_one_shape

_FLAGS = "{? fastmath<{fastmath}>}"


class _Binary(
    WithFastMath, meaning.FloatBinary, syntax="{lhs}, {rhs}" + _FLAGS + " : {result.type}"
):
    pass


class Atan2(_Binary, Costly, dialect=math, name="atan2"):
    """The angle of the point whose y is `lhs` and whose x is `rhs`."""

    compute = functions.atan2


class CopySign(_Binary, dialect=math, name="copysign"):
    """The magnitude of `lhs` with the sign of `rhs`."""

    compute = functions.copysign


class PowF(_Binary, Costly, dialect=math, name="powf"):
    """`lhs` to the power of `rhs`."""

    compute = functions.power


class FPowI(
    WithFastMath,
    Pure,
    Elementwise,
    Costly,
    dialect=math,
    name="fpowi",
    syntax="{lhs}, {rhs}" + _FLAGS + " : {lhs.type}, {rhs.type}",
):
    """A float to the power of a signed integer."""

    lhs: Operand[FloatLike]
    rhs: Operand[IntegerLike]
    result: Result[FloatLike] = infer("lhs")

    def check(self) -> None:
        require_one_shape(self)

    def evaluate(self, lhs: float, rhs: int) -> Any:
        return meaning.unless_excluded(self, functions.integer_power(lhs, rhs), lhs)


class Fma(
    WithFastMath,
    meaning.FusedMultiplyAdd,
    dialect=math,
    name="fma",
    syntax="{lhs}, {rhs}, {addend}" + _FLAGS + " : {result.type}",
):
    """`lhs * rhs + addend`, rounded once."""


class ClampF(
    WithFastMath,
    Pure,
    Elementwise,
    dialect=math,
    name="clampf",
    syntax="{operand} to [{lowest}, {highest}]" + _FLAGS + " : {result.type}",
):
    """`maximumf(minimumf(operand, highest), lowest)`."""

    operand: Operand[FloatLike]
    lowest: Operand[FloatLike] = same_as("operand")
    highest: Operand[FloatLike] = same_as("operand")
    result: Result[FloatLike] = infer("operand")

    def evaluate(self, operand: float, lowest: float, highest: float) -> Any:
        clamped = meaning.Maximum.compute(meaning.Minimum.compute(operand, highest), lowest)
        return meaning.unless_excluded(self, clamped, operand, lowest, highest)
