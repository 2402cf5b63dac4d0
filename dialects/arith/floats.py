"""Float arithmetic and comparison."""

from irkit.dialects import meaning
from irkit.dialects.arith.dialect import WithFastMath, arith
from irkit.dialects.meaning import FloatPredicate as FloatPredicate


class _Binary(WithFastMath, syntax="{lhs}, {rhs}{? fastmath<{fastmath}>} : {result.type}"):
    pass


class AddF(_Binary, meaning.AddFloats, dialect=arith, name="addf"):
    """The sum."""


class SubF(_Binary, meaning.SubtractFloats, dialect=arith, name="subf"):
    """The difference."""


class MulF(_Binary, meaning.MultiplyFloats, dialect=arith, name="mulf"):
    """The product."""


class DivF(_Binary, meaning.DivideFloats, dialect=arith, name="divf"):
    """The quotient."""


class RemF(_Binary, meaning.RemainderFloats, dialect=arith, name="remf"):
    """The remainder, with the sign of the dividend."""


class MinimumF(_Binary, meaning.Minimum, dialect=arith, name="minimumf"):
    """The smaller operand; NaN if either is."""


class MaximumF(_Binary, meaning.Maximum, dialect=arith, name="maximumf"):
    """The larger operand; NaN if either is."""


class MinNumF(_Binary, meaning.MinimumNumber, dialect=arith, name="minnumf"):
    """The smaller operand; the other if one is NaN."""


class MaxNumF(_Binary, meaning.MaximumNumber, dialect=arith, name="maxnumf"):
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
