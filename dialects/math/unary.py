"""Functions of one float."""

from typing import Any

from irkit.core import Elementwise, Operand, Pure, Result, infer
from irkit.core.builtin import scalar_type
from irkit.core.interfaces.conditionals import Costly
from irkit.dialects import meaning
from irkit.dialects.arith import WithFastMath
from irkit.dialects.math.dialect import math
from irkit.dialects.meaning import functions
from irkit.dialects.meaning.constraints import FloatLike

_SYNTAX = "{operand}{? fastmath<{fastmath}>} : {operand.type}"


class _Unary(WithFastMath, meaning.FloatUnary, syntax=_SYNTAX):
    pass


class AbsF(_Unary, dialect=math, name="absf"):
    """The magnitude."""

    compute = functions.fabs


class Ceil(_Unary, dialect=math, name="ceil"):
    """Rounds up to a whole number."""

    compute = functions.ceil


class Floor(_Unary, dialect=math, name="floor"):
    """Rounds down to a whole number."""

    compute = functions.floor


class Trunc(_Unary, dialect=math, name="trunc"):
    """Rounds toward zero to a whole number."""

    compute = functions.trunc


class Round(_Unary, dialect=math, name="round"):
    """The nearest whole number; a tie goes away from zero."""

    compute = functions.round_away


class RoundEven(_Unary, dialect=math, name="roundeven"):
    """The nearest whole number; a tie goes to the even one."""

    compute = functions.round_even


class Sqrt(_Unary, Costly, dialect=math, name="sqrt"):
    """The square root."""

    compute = functions.sqrt


class Cbrt(_Unary, Costly, dialect=math, name="cbrt"):
    """The cube root."""

    compute = functions.cbrt


class Exp(_Unary, Costly, dialect=math, name="exp"):
    """e to the power of the operand."""

    compute = functions.exp


class Exp2(_Unary, Costly, dialect=math, name="exp2"):
    """2 to the power of the operand."""

    compute = functions.exp2


class ExpM1(_Unary, Costly, dialect=math, name="expm1"):
    """`exp(x) - 1`, accurate near zero."""

    compute = functions.expm1


class Log(_Unary, Costly, dialect=math, name="log"):
    """The natural logarithm."""

    compute = functions.log


class Log2(_Unary, Costly, dialect=math, name="log2"):
    """The logarithm to base 2."""

    compute = functions.log2


class Log10(_Unary, Costly, dialect=math, name="log10"):
    """The logarithm to base 10."""

    compute = functions.log10


class Log1p(_Unary, Costly, dialect=math, name="log1p"):
    """`log(1 + x)`, accurate near zero."""

    compute = functions.log1p


class Sin(_Unary, Costly, dialect=math, name="sin"):
    """The sine."""

    compute = functions.sin


class Cos(_Unary, Costly, dialect=math, name="cos"):
    """The cosine."""

    compute = functions.cos


class Tan(_Unary, Costly, dialect=math, name="tan"):
    """The tangent."""

    compute = functions.tan


class Asin(_Unary, Costly, dialect=math, name="asin"):
    """The inverse sine."""

    compute = functions.asin


class Acos(_Unary, Costly, dialect=math, name="acos"):
    """The inverse cosine."""

    compute = functions.acos


class Atan(_Unary, Costly, dialect=math, name="atan"):
    """The inverse tangent."""

    compute = functions.atan


class Sinh(_Unary, Costly, dialect=math, name="sinh"):
    """The hyperbolic sine."""

    compute = functions.sinh


class Cosh(_Unary, Costly, dialect=math, name="cosh"):
    """The hyperbolic cosine."""

    compute = functions.cosh


class Tanh(_Unary, Costly, dialect=math, name="tanh"):
    """The hyperbolic tangent."""

    compute = functions.tanh


class Asinh(_Unary, Costly, dialect=math, name="asinh"):
    """The inverse hyperbolic sine."""

    compute = functions.asinh


class Acosh(_Unary, Costly, dialect=math, name="acosh"):
    """The inverse hyperbolic cosine."""

    compute = functions.acosh


class Atanh(_Unary, Costly, dialect=math, name="atanh"):
    """The inverse hyperbolic tangent."""

    compute = functions.atanh


class Erf(_Unary, Costly, dialect=math, name="erf"):
    """The error function."""

    compute = functions.erf


class Erfc(_Unary, Costly, dialect=math, name="erfc"):
    """`1 - erf(x)`, accurate for large x."""

    compute = functions.erfc


class Rsqrt(_Unary, Costly, dialect=math, name="rsqrt"):
    """One divided by the rounded square root."""

    def evaluate(self, operand: float) -> Any:
        root = scalar_type(self.result.type).normalize(functions.sqrt(operand))
        return meaning.unless_excluded(self, meaning.DivideFloats.compute(1.0, root), operand)


class SinCos(WithFastMath, Pure, Elementwise, Costly, dialect=math, name="sincos", syntax=_SYNTAX):
    """The sine and the cosine."""

    operand: Operand[FloatLike]
    sin: Result[FloatLike] = infer("operand")
    cos: Result[FloatLike] = infer("operand")

    def evaluate(self, operand: float) -> tuple[Any, Any]:
        return (
            meaning.unless_excluded(self, functions.sin(operand), operand),
            meaning.unless_excluded(self, functions.cos(operand), operand),
        )
