"""The dialect, and the flags that its ops carry."""

from typing import Annotated

from irkit.core import Attribute, Dialect, Op, prop
from irkit.core.builtin import i32
from irkit.dialects.meaning import FastMath as FastMath
from irkit.dialects.meaning import Overflow as Overflow
from irkit.dialects.meaning import RoundingMode as RoundingMode

arith = Dialect("arith", constants=("ub",))


class OverflowAttr(Attribute, dialect=arith, name="overflow"):
    flags: Overflow


class FastMathAttr(Attribute, dialect=arith, name="fastmath"):
    flags: FastMath


class WithOverflow(Op):
    overflow: Annotated[Overflow, OverflowAttr] = prop(
        name="overflowFlags", default=Overflow.none, kw_only=True
    )


class WithFastMath(Op):
    fastmath: Annotated[FastMath, FastMathAttr] = prop(default=FastMath.none, kw_only=True)


class WithOptionalFastMath(Op):
    fastmath: Annotated[FastMath, FastMathAttr] | None = prop(default=None, kw_only=True)


class WithRounding(Op):
    rounding: Annotated[RoundingMode, i32] | None = prop(
        name="roundingmode", default=None, kw_only=True
    )
