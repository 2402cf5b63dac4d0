"""Integer arithmetic and comparison."""

from irkit.core import Op, prop
from irkit.dialects import meaning
from irkit.dialects.arith.dialect import WithOverflow, arith
from irkit.dialects.meaning import IntPredicate as IntPredicate


class IntegerOp(Op):
    """An op of this dialect that takes two integers and gives one."""


class _Plain(IntegerOp, syntax="{lhs}, {rhs} : {result.type}"):
    pass


class _Wrapping(
    IntegerOp, WithOverflow, syntax="{lhs}, {rhs}{? overflow<{overflow}>} : {result.type}"
):
    pass


class _Exact(IntegerOp, syntax="{lhs}, {rhs}{? {exact:exact}} : {result.type}"):
    exact: bool = prop(name="isExact", default=False, kw_only=True)


class AddI(_Wrapping, meaning.Add, dialect=arith, name="addi"):
    """The sum."""


class SubI(_Wrapping, meaning.Subtract, dialect=arith, name="subi"):
    """The difference."""


class MulI(_Wrapping, meaning.Multiply, dialect=arith, name="muli"):
    """The low half of the product."""


class DivSI(_Exact, meaning.DivideSigned, dialect=arith, name="divsi"):
    """The signed quotient, rounded toward zero."""


class DivUI(_Exact, meaning.DivideUnsigned, dialect=arith, name="divui"):
    """The unsigned quotient, rounded down."""


class CeilDivSI(_Plain, meaning.CeilDivideSigned, dialect=arith, name="ceildivsi"):
    """The signed quotient, rounded up."""


class CeilDivUI(_Plain, meaning.CeilDivideUnsigned, dialect=arith, name="ceildivui"):
    """The unsigned quotient, rounded up."""


class FloorDivSI(_Plain, meaning.FloorDivideSigned, dialect=arith, name="floordivsi"):
    """The signed quotient, rounded down."""


class RemSI(_Plain, meaning.RemainderSigned, dialect=arith, name="remsi"):
    """The signed remainder, with the sign of the dividend."""


class RemUI(_Plain, meaning.RemainderUnsigned, dialect=arith, name="remui"):
    """The unsigned remainder."""


class AndI(_Plain, meaning.And, dialect=arith, name="andi"):
    """Bitwise and."""


class OrI(_Plain, meaning.Or, dialect=arith, name="ori"):
    """Bitwise or."""


class XOrI(_Plain, meaning.Xor, dialect=arith, name="xori"):
    """Bitwise exclusive or."""


class ShLI(_Wrapping, meaning.ShiftLeft, dialect=arith, name="shli"):
    """A shift to the left."""


class ShRSI(_Exact, meaning.ShiftRightSigned, dialect=arith, name="shrsi"):
    """A shift to the right that copies the sign."""


class ShRUI(_Exact, meaning.ShiftRightUnsigned, dialect=arith, name="shrui"):
    """A shift to the right that fills with zeros."""


class MinSI(_Plain, meaning.MinSigned, dialect=arith, name="minsi"):
    """The smaller operand, as signed."""


class MaxSI(_Plain, meaning.MaxSigned, dialect=arith, name="maxsi"):
    """The larger operand, as signed."""


class MinUI(_Plain, meaning.MinUnsigned, dialect=arith, name="minui"):
    """The smaller operand, as unsigned."""


class MaxUI(_Plain, meaning.MaxUnsigned, dialect=arith, name="maxui"):
    """The larger operand, as unsigned."""


class CmpI(
    meaning.CompareIntegers,
    dialect=arith,
    name="cmpi",
    syntax="{predicate}, {lhs}, {rhs} : {lhs.type}",
):
    """Compares two integers."""
