"""Intrinsics on integers."""

import operator
from collections.abc import Callable, Sequence
from typing import Annotated, Any, ClassVar

from irkit.core import POISON, HandlesPoison, Operand, Pure, Result, Type, infer, prop, same_as
from irkit.core.builtin import IntegerType, VectorType, bool_attribute, i1, scalar_type
from irkit.dialects import meaning
from irkit.dialects.llvm.dialect import llvm
from irkit.dialects.llvm.intrinsics import Intrinsic, IntrinsicArgument
from irkit.dialects.llvm.math_intrinsics.shapes import BinaryIntrinsic, UnaryIntrinsic
from irkit.dialects.llvm.types import OnCompatibleTypes, StructType
from irkit.dialects.meaning.constraints import FixedIntegerLike, bool_like


class SMin(BinaryIntrinsic, meaning.MinSigned, dialect=llvm, name="intr.smin"):
    """The smaller operand, as signed."""


class SMax(BinaryIntrinsic, meaning.MaxSigned, dialect=llvm, name="intr.smax"):
    """The larger operand, as signed."""


class UMin(BinaryIntrinsic, meaning.MinUnsigned, dialect=llvm, name="intr.umin"):
    """The smaller operand, as unsigned."""


class UMax(BinaryIntrinsic, meaning.MaxUnsigned, dialect=llvm, name="intr.umax"):
    """The larger operand, as unsigned."""


class CtPop(UnaryIntrinsic, meaning.CountOnes, dialect=llvm, name="intr.ctpop"):
    """The number of ones."""


class _WithEdge(Intrinsic, OnCompatibleTypes):
    poison_at_edge: Annotated[bool, i1] = prop(name="is_zero_poison", kw_only=True)

    def intrinsic_arguments(self) -> Sequence[IntrinsicArgument]:
        return [*self.operands, bool_attribute(self.poison_at_edge)]


class CtLz(_WithEdge, meaning.CountLeadingZeros, dialect=llvm, name="intr.ctlz"):
    """The number of zeros above the highest one."""


class CtTz(_WithEdge, meaning.CountTrailingZeros, dialect=llvm, name="intr.cttz"):
    """The number of zeros below the lowest one."""


class Abs(_WithEdge, meaning.Absolute, dialect=llvm, name="intr.abs"):
    """The magnitude. That of the smallest value is itself, or poison."""

    poison_at_edge: Annotated[bool, i1] = prop(name="is_int_min_poison", kw_only=True)


class _Bounded(Intrinsic, OnCompatibleTypes):
    """Arithmetic that notices when its exact result is out of range."""

    compute: ClassVar[Callable[[int, int], int]]
    is_signed: ClassVar[bool]

    def exact_and_nearest(self, lhs: int, rhs: int) -> tuple[int, int]:
        scalar: IntegerType = scalar_type(self.operands[0].type)
        if not self.is_signed:
            lhs, rhs = scalar.unsigned(lhs), scalar.unsigned(rhs)
        exact = type(self).compute(lhs, rhs)
        lowest = scalar.minimum if self.is_signed else 0
        return exact, max(lowest, min(exact, lowest + scalar.mask))


class _Saturating(_Bounded, BinaryIntrinsic, meaning.IntegerBinary):
    def evaluate(self, lhs: int, rhs: int) -> int:
        return self.exact_and_nearest(lhs, rhs)[1]


def _with_flag(type: Type) -> Type:
    return StructType((type, bool_like(type)))


class _Checked(_Bounded, Pure, HandlesPoison):
    lhs: Operand[FixedIntegerLike]
    rhs: Operand[FixedIntegerLike] = same_as("lhs")
    result: Result = infer("lhs", _with_flag)

    def evaluate(self, lhs: Any, rhs: Any) -> tuple[Any, ...]:
        if isinstance(self.lhs.type, VectorType):
            return tuple(zip(*map(self._evaluate_lane, lhs, rhs), strict=True))
        return self._evaluate_lane(lhs, rhs)

    def _evaluate_lane(self, lhs: Any, rhs: Any) -> tuple[Any, Any]:
        if POISON in (lhs, rhs):
            return POISON, POISON
        exact, nearest = self.exact_and_nearest(lhs, rhs)
        return scalar_type(self.lhs.type).normalize(exact), i1.normalize(exact != nearest)


class SAddSat(_Saturating, dialect=llvm, name="intr.sadd.sat"):
    """The signed sum, or the end of the range that it passes."""

    compute = operator.add
    is_signed = True


class UAddSat(_Saturating, dialect=llvm, name="intr.uadd.sat"):
    """The unsigned sum, or the end of the range that it passes."""

    compute = operator.add
    is_signed = False


class SSubSat(_Saturating, dialect=llvm, name="intr.ssub.sat"):
    """The signed difference, or the end of the range that it passes."""

    compute = operator.sub
    is_signed = True


class USubSat(_Saturating, dialect=llvm, name="intr.usub.sat"):
    """The unsigned difference, or the end of the range that it passes."""

    compute = operator.sub
    is_signed = False


class SAddWithOverflow(_Checked, dialect=llvm, name="intr.sadd.with.overflow"):
    """The sum, and whether it overflowed as signed."""

    compute = operator.add
    is_signed = True


class UAddWithOverflow(_Checked, dialect=llvm, name="intr.uadd.with.overflow"):
    """The sum, and whether it overflowed as unsigned."""

    compute = operator.add
    is_signed = False


class SSubWithOverflow(_Checked, dialect=llvm, name="intr.ssub.with.overflow"):
    """The difference, and whether it overflowed as signed."""

    compute = operator.sub
    is_signed = True


class USubWithOverflow(_Checked, dialect=llvm, name="intr.usub.with.overflow"):
    """The difference, and whether it overflowed as unsigned."""

    compute = operator.sub
    is_signed = False


class SMulWithOverflow(_Checked, dialect=llvm, name="intr.smul.with.overflow"):
    """The product, and whether it overflowed as signed."""

    compute = operator.mul
    is_signed = True


class UMulWithOverflow(_Checked, dialect=llvm, name="intr.umul.with.overflow"):
    """The product, and whether it overflowed as unsigned."""

    compute = operator.mul
    is_signed = False
