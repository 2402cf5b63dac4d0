"""Conversions between number types."""

from typing import Any

from irkit.core import CannotEvaluate, Op, Replacement, Type, canonical
from irkit.core.builtin import FloatType, IndexType, MemRefType, scalar_type
from irkit.core.evaluation import from_bits, to_bits
from irkit.dialects import meaning
from irkit.dialects.arith.dialect import WithOptionalFastMath, WithOverflow, WithRounding, arith
from irkit.dialects.meaning.constraints import is_signless


class _Plain(Op, syntax="{operand} : {operand.type} to {result.type}"):
    pass


class ExtSI(_Plain, meaning.SignExtend, dialect=arith, name="extsi"):
    """Widens an integer with copies of its sign."""


class ExtUI(_Plain, meaning.ZeroExtend, dialect=arith, name="extui"):
    """Widens an integer with zeros."""


class TruncI(
    WithOverflow,
    meaning.Truncate,
    dialect=arith,
    name="trunci",
    syntax="{operand}{? overflow<{overflow}>} : {operand.type} to {result.type}",
):
    """Keeps the low bits of an integer."""


class SIToFP(_Plain, meaning.SignedToFloat, dialect=arith, name="sitofp"):
    """The float nearest to a signed integer."""


class UIToFP(_Plain, meaning.UnsignedToFloat, dialect=arith, name="uitofp"):
    """The float nearest to an unsigned integer."""


class FPToSI(_Plain, meaning.FloatToSigned, dialect=arith, name="fptosi"):
    """Rounds toward zero to a signed integer. Poison if that does not fit."""


class FPToUI(_Plain, meaning.FloatToUnsigned, dialect=arith, name="fptoui"):
    """Rounds toward zero to an unsigned integer. Poison if that does not fit."""


class ExtF(
    WithOptionalFastMath,
    meaning.ExtendFloat,
    dialect=arith,
    name="extf",
    syntax="{operand}{? fastmath<{fastmath}>} : {operand.type} to {result.type}",
):
    """Widens a float."""


class TruncF(
    WithOptionalFastMath,
    WithRounding,
    meaning.TruncateFloat,
    dialect=arith,
    name="truncf",
    syntax="{operand}{? {rounding}}{? fastmath<{fastmath}>} : {operand.type} to {result.type}",
):
    """Narrows a float, to the nearest even value unless it names another rounding."""


def _element(type: Type) -> Any:
    return type.element_type if isinstance(type, MemRefType) else scalar_type(type)


class _AlsoOfMemRefs(_Plain, meaning.Cast):
    """MLIR lets these casts take memrefs, to which it gives no meaning."""

    def check(self) -> None:
        source, target = self.operand.type, self.result.type
        shapes = [each.shape if isinstance(each, MemRefType) else None for each in (source, target)]
        if shapes[0] != shapes[1] or not self.can_cast(_element(source), _element(target)):
            raise self.error(f"cannot cast {source} to {target}")

    def can_cast(self, source: Type, target: Type) -> bool:
        raise NotImplementedError

    def require_numbers(self) -> None:
        if isinstance(self.operand.type, MemRefType):
            raise CannotEvaluate(f"'{self.name}' has no meaning for a memref")


class _IndexCast(_AlsoOfMemRefs):
    def can_cast(self, source: Type, target: Type) -> bool:
        if isinstance(source, IndexType):
            return is_signless(target)
        return is_signless(source) and isinstance(target, IndexType)

    def evaluate(self, operand: int) -> Any:
        self.require_numbers()
        return super().evaluate(operand)  # type: ignore[misc]


class IndexCast(_IndexCast, meaning.SignedIndexCast, dialect=arith, name="index_cast"):
    """Casts to or from index, extending with the sign or truncating."""


class IndexCastUI(_IndexCast, meaning.UnsignedIndexCast, dialect=arith, name="index_castui"):
    """Casts to or from index, extending with zeros or truncating."""


class Bitcast(_AlsoOfMemRefs, dialect=arith, name="bitcast"):
    """Reads the bits of a number as another type of the same width."""

    def can_cast(self, source: Any, target: Any) -> bool:
        numbers = all(is_signless(each) or isinstance(each, FloatType) for each in (source, target))
        return numbers and bool(source.bit_width == target.bit_width)

    def evaluate(self, operand: Any) -> Any:
        self.require_numbers()
        return from_bits(to_bits(operand, self.source), self.target)


@canonical
def merge_bitcasts(op: Bitcast) -> Replacement:
    value = op.operand
    if value.type is op.result.type:
        return value
    return Bitcast(value.op.operand, op.result.type) if isinstance(value.op, Bitcast) else None
