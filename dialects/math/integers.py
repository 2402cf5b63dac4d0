"""Functions of integers."""

from irkit.core import POISON, Op, Poison
from irkit.core.interfaces.conditionals import Costly
from irkit.dialects import meaning
from irkit.dialects.math.dialect import math


class _Unary(Op, syntax="{operand} : {result.type}"):
    pass


class AbsI(_Unary, meaning.Absolute, dialect=math, name="absi"):
    """The magnitude. That of the smallest value wraps to itself."""


class CtLz(_Unary, meaning.CountLeadingZeros, dialect=math, name="ctlz"):
    """The number of zeros above the highest one."""


class CtTz(_Unary, meaning.CountTrailingZeros, dialect=math, name="cttz"):
    """The number of zeros below the lowest one."""


class CtPop(_Unary, meaning.CountOnes, dialect=math, name="ctpop"):
    """The number of ones."""


class IPowI(
    meaning.IntegerBinary, Costly, dialect=math, name="ipowi", syntax="{lhs}, {rhs} : {result.type}"
):
    """The signed power, rounded toward zero. Poison for zero to a negative power."""

    def evaluate(self, lhs: int, rhs: int) -> int | Poison:
        if rhs < 0 and abs(lhs) != 1:
            return 0 if lhs else POISON
        return pow(lhs, abs(rhs), self.scalar.mask + 1)
