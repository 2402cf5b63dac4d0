"""The base class of the `llvm.intr.*` ops, each of which is a call of one LLVM intrinsic."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple, TypeAlias

from irkit.core import Op, Operand, UndefinedBehavior, Value, prop
from irkit.core.builtin import I1, FloatAttr, IntegerAttr, i32
from irkit.core.evaluation import Abort
from irkit.dialects.llvm.dialect import llvm


class Aligned(NamedTuple):
    """A pointer argument, or a vector of them, with an `align` attribute."""

    pointer: Value
    alignment: int


IntrinsicArgument: TypeAlias = Value | IntegerAttr | FloatAttr | Aligned


class Intrinsic(Op):
    """`llvm.intr.x.y` calls `llvm.x.y`, with the op's `fastmath` flags if it has them.

    The name needs no suffix for the types, which LLVM works out from the call.
    """

    def intrinsic_name(self) -> str:
        return self.name.replace(".intr.", ".", 1)

    def intrinsic_arguments(self) -> Sequence[IntrinsicArgument]:
        """Override where the call takes more than the operands, such as a constant flag."""
        return self.operands


class Trap(Intrinsic, dialect=llvm, name="intr.trap", syntax=""):
    """Ends the program abnormally."""

    def evaluate(self) -> None:
        raise Abort("the program ran into a trap")


class Assume(Intrinsic, dialect=llvm, name="intr.assume", syntax="{condition} : {condition.type}"):
    """Promises that a condition holds. It is undefined if it does not."""

    condition: Operand[I1]
    op_bundle_sizes: tuple[Annotated[int, i32], ...] = prop(default=(), kw_only=True)

    def evaluate(self, condition: int) -> None:
        if not condition:
            raise UndefinedBehavior("an assumption does not hold")
