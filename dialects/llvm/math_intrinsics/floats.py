"""Intrinsics on floats."""

from irkit.core.interfaces.conditionals import Costly
from irkit.dialects import meaning
from irkit.dialects.llvm.dialect import WithFastMath, llvm
from irkit.dialects.llvm.intrinsics import Intrinsic
from irkit.dialects.llvm.math_intrinsics.shapes import BinaryIntrinsic, UnaryIntrinsic, call_syntax
from irkit.dialects.llvm.types import OnCompatibleTypes


class _Unary(UnaryIntrinsic, WithFastMath, meaning.FloatUnary):
    pass


class _Binary(BinaryIntrinsic, WithFastMath, meaning.FloatBinary):
    pass


class _MultiplyAdd(
    Intrinsic,
    OnCompatibleTypes,
    WithFastMath,
    meaning.FusedMultiplyAdd,
    syntax=call_syntax("lhs", "rhs", "addend"),
):
    pass


class FAbs(_Unary, dialect=llvm, name="intr.fabs"):
    """The magnitude."""

    compute = meaning.functions.fabs


class Ceil(_Unary, dialect=llvm, name="intr.ceil"):
    """Rounds up to a whole number."""

    compute = meaning.functions.ceil


class Floor(_Unary, dialect=llvm, name="intr.floor"):
    """Rounds down to a whole number."""

    compute = meaning.functions.floor


class FTrunc(_Unary, dialect=llvm, name="intr.trunc"):
    """Rounds toward zero to a whole number."""

    compute = meaning.functions.trunc


class Round(_Unary, dialect=llvm, name="intr.round"):
    """The nearest whole number; a tie goes away from zero."""

    compute = meaning.functions.round_away


class RoundEven(_Unary, dialect=llvm, name="intr.roundeven"):
    """The nearest whole number; a tie goes to the even one."""

    compute = meaning.functions.round_even


class Rint(_Unary, dialect=llvm, name="intr.rint"):
    """As `roundeven`, in the default rounding mode."""

    compute = meaning.functions.round_even


class NearbyInt(_Unary, dialect=llvm, name="intr.nearbyint"):
    """As `rint`, without the inexact exception."""

    compute = meaning.functions.round_even


class Sqrt(_Unary, Costly, dialect=llvm, name="intr.sqrt"):
    """The square root."""

    compute = meaning.functions.sqrt


class Exp(_Unary, Costly, dialect=llvm, name="intr.exp"):
    """e to the power of the operand."""

    compute = meaning.functions.exp


class Exp2(_Unary, Costly, dialect=llvm, name="intr.exp2"):
    """2 to the power of the operand."""

    compute = meaning.functions.exp2


class Exp10(_Unary, Costly, dialect=llvm, name="intr.exp10"):
    """10 to the power of the operand."""

    compute = meaning.functions.exp10


class Log(_Unary, Costly, dialect=llvm, name="intr.log"):
    """The natural logarithm."""

    compute = meaning.functions.log


class Log2(_Unary, Costly, dialect=llvm, name="intr.log2"):
    """The logarithm to base 2."""

    compute = meaning.functions.log2


class Log10(_Unary, Costly, dialect=llvm, name="intr.log10"):
    """The logarithm to base 10."""

    compute = meaning.functions.log10


class Sin(_Unary, Costly, dialect=llvm, name="intr.sin"):
    """The sine."""

    compute = meaning.functions.sin


class Cos(_Unary, Costly, dialect=llvm, name="intr.cos"):
    """The cosine."""

    compute = meaning.functions.cos


class Tan(_Unary, Costly, dialect=llvm, name="intr.tan"):
    """The tangent."""

    compute = meaning.functions.tan


class Asin(_Unary, Costly, dialect=llvm, name="intr.asin"):
    """The inverse sine."""

    compute = meaning.functions.asin


class Acos(_Unary, Costly, dialect=llvm, name="intr.acos"):
    """The inverse cosine."""

    compute = meaning.functions.acos


class Atan(_Unary, Costly, dialect=llvm, name="intr.atan"):
    """The inverse tangent."""

    compute = meaning.functions.atan


class Sinh(_Unary, Costly, dialect=llvm, name="intr.sinh"):
    """The hyperbolic sine."""

    compute = meaning.functions.sinh


class Cosh(_Unary, Costly, dialect=llvm, name="intr.cosh"):
    """The hyperbolic cosine."""

    compute = meaning.functions.cosh


class Tanh(_Unary, Costly, dialect=llvm, name="intr.tanh"):
    """The hyperbolic tangent."""

    compute = meaning.functions.tanh


class Pow(_Binary, Costly, dialect=llvm, name="intr.pow"):
    """`lhs` to the power of `rhs`."""

    compute = meaning.functions.power


class Atan2(_Binary, Costly, dialect=llvm, name="intr.atan2"):
    """The angle of the point whose y is `lhs` and whose x is `rhs`."""

    compute = meaning.functions.atan2


class CopySign(_Binary, dialect=llvm, name="intr.copysign"):
    """The magnitude of `lhs` with the sign of `rhs`."""

    compute = meaning.functions.copysign


class Minimum(_Binary, meaning.Minimum, dialect=llvm, name="intr.minimum"):
    """The smaller operand; NaN if either is."""


class Maximum(_Binary, meaning.Maximum, dialect=llvm, name="intr.maximum"):
    """The larger operand; NaN if either is."""


class MinNum(_Binary, meaning.MinimumNumber, dialect=llvm, name="intr.minnum"):
    """The smaller operand; the other if one is NaN."""


class MaxNum(_Binary, meaning.MaximumNumber, dialect=llvm, name="intr.maxnum"):
    """The larger operand; the other if one is NaN."""


class Fma(_MultiplyAdd, dialect=llvm, name="intr.fma"):
    """`lhs * rhs + addend`, rounded once."""


class FMulAdd(_MultiplyAdd, dialect=llvm, name="intr.fmuladd"):
    """`lhs * rhs + addend`, which the target may round once or twice."""
