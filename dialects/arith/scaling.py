"""Float conversions with a power-of-two scale, as the OCP microscaling formats have."""

import math
from typing import Any

from irkit.core import Elementwise, Operand, Pure, Result, given
from irkit.core.builtin import f32, scalar_type
from irkit.dialects import meaning
from irkit.dialects.arith.dialect import WithOptionalFastMath, WithRounding, arith
from irkit.dialects.meaning.constraints import FloatLike, require_one_shape
from irkit.dialects.meaning.rounding import round_in_mode

_SMALLEST_SCALE_EXPONENT = -127
_TYPES = " : {operand.type}, {scale.type} to {result.type}"


def _power_of_two(scale: float) -> float:
    """Only the exponent of a scale counts: the one that it has as an f32."""
    magnitude = abs(f32.normalize(scale))
    if not math.isfinite(magnitude):
        return math.nan
    exponent = math.frexp(magnitude)[1] - 1 if magnitude else _SMALLEST_SCALE_EXPONENT
    return math.ldexp(1, max(exponent, _SMALLEST_SCALE_EXPONENT))


class ScalingCast(WithOptionalFastMath, Pure, Elementwise):
    operand: Operand[FloatLike]
    scale: Operand[FloatLike]
    result: Result[FloatLike] = given(alias="type")

    @property
    def source(self) -> Any:
        return scalar_type(self.operand.type)

    @property
    def target(self) -> Any:
        return scalar_type(self.result.type)

    def check(self) -> None:
        require_one_shape(self)


class ScalingExtF(
    ScalingCast,
    dialect=arith,
    name="scaling_extf",
    syntax="{operand}, {scale}{? fastmath<{fastmath}>}" + _TYPES,
):
    """Widens a float, and multiplies it by a power of two."""

    def check(self) -> None:
        if self.target.bit_width <= self.source.bit_width:
            raise self.error(f"must widen, but {self.target} is no wider than {self.source}")

    def evaluate(self, operand: float, scale: float) -> Any:
        product = self.target.normalize(operand) * self.target.normalize(_power_of_two(scale))
        return meaning.unless_excluded(self, product, operand, scale)


class ScalingTruncF(
    WithRounding,
    ScalingCast,
    dialect=arith,
    name="scaling_truncf",
    syntax="{operand}, {scale}{? {rounding}}{? fastmath<{fastmath}>}" + _TYPES,
):
    """Divides a float by a power of two, and narrows it."""

    def check(self) -> None:
        if self.target.bit_width >= self.source.bit_width:
            raise self.error(f"must narrow, but {self.target} is no narrower than {self.source}")

    def evaluate(self, operand: float, scale: float) -> Any:
        divisor = self.source.normalize(_power_of_two(scale))
        quotient = self.source.normalize(meaning.DivideFloats.compute(operand, divisor))
        if self.rounding:
            quotient = round_in_mode(quotient, self.target.format, self.rounding)
        return meaning.unless_excluded(self, quotient, operand, scale)
