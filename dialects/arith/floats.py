"""Float arithmetic and comparison."""

from irkit.dialects import meaning
from irkit.dialects.arith.dialect import WithFastMath, arith
from irkit.dialects.meaning import FloatPredicate as FloatPredicate


class FloatOp(WithFastMath, syntax="{lhs}, {rhs}{? fastmath<{fastmath}>} : {result.type}"):
    """An op of this dialect that takes two floats and gives one."""


class AddF(FloatOp, meaning.AddFloats, dialect=arith, name="addf"):
    """The sum."""


class SubF(FloatOp, meaning.SubtractFloats, dialect=arith, name="subf"):
    """The difference."""


class MulF(FloatOp, meaning.MultiplyFloats, dialect=arith, name="mulf"):
    """The product."""


class DivF(FloatOp, meaning.DivideFloats, dialect=arith, name="divf"):
    """The quotient."""


class RemF(FloatOp, meaning.RemainderFloats, dialect=arith, name="remf"):
    """The remainder, with the sign of the dividend."""


class MinimumF(FloatOp, meaning.Minimum, dialect=arith, name="minimumf"):
    """The smaller operand; NaN if either is."""


class MaximumF(FloatOp, meaning.Maximum, dialect=arith, name="maximumf"):
    """The larger operand; NaN if either is."""


class MinNumF(FloatOp, meaning.MinimumNumber, dialect=arith, name="minnumf"):
    """The smaller operand; the other if one is NaN."""


class MaxNumF(FloatOp, meaning.MaximumNumber, dialect=arith, name="maxnumf"):
    """The larger operand; the other if one is NaN."""


class NegF(
    WithFastMath,
    meaning.Negate,
    dialect=arith,
    name="negf",
    syntax="{operand}{? fastmath<{fastmath}>} : {result.type}",
):
    """Flips the sign."""


class CmpF(
    WithFastMath,
    meaning.CompareFloats,
    dialect=arith,
    name="cmpf",
    syntax="{predicate}, {lhs}, {rhs}{? fastmath<{fastmath}>} : {lhs.type}",
):
    """Compares two floats. An ordered predicate is false for NaN, and an unordered one true."""
