"""Integer arithmetic with two results."""

from irkit.dialects import meaning
from irkit.dialects.arith.dialect import arith


class AddUIExtended(
    meaning.AddWithCarry,
    dialect=arith,
    name="addui_extended",
    syntax="{lhs}, {rhs} : {sum.type}, {carry.type}",
):
    """The sum, and whether it overflowed as unsigned."""


class _Product(meaning.MultiplyExtended, syntax="{lhs}, {rhs} : {lhs.type}"):
    pass


class MulSIExtended(_Product, dialect=arith, name="mulsi_extended"):
    """The low and high halves of the signed product."""

    is_signed = True


class MulUIExtended(_Product, dialect=arith, name="mului_extended"):
    """The low and high halves of the unsigned product."""

    is_signed = False
