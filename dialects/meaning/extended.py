"""Integer arithmetic with a second result, for what does not fit in the first."""

from typing import ClassVar

from irkit.core import Commutative, Elementwise, Operand, Pure, Result, infer, same_as
from irkit.core.builtin import scalar_type
from irkit.dialects.meaning.constraints import BoolLike, IntegerLike, bool_like


class AddWithCarry(Pure, Elementwise, Commutative):
    lhs: Operand[IntegerLike]
    rhs: Operand[IntegerLike] = same_as("lhs")
    sum: Result[IntegerLike] = infer("lhs")
    carry: Result[BoolLike] = infer("lhs", bool_like)

    def evaluate(self, lhs: int, rhs: int) -> tuple[int, bool]:
        scalar = scalar_type(self.sum.type)
        total = scalar.unsigned(lhs) + scalar.unsigned(rhs)
        return total, total > scalar.mask


class MultiplyExtended(Pure, Elementwise, Commutative):
    lhs: Operand[IntegerLike]
    rhs: Operand[IntegerLike] = same_as("lhs")
    low: Result[IntegerLike] = infer("lhs")
    high: Result[IntegerLike] = infer("lhs")
    is_signed: ClassVar[bool]

    def evaluate(self, lhs: int, rhs: int) -> tuple[int, int]:
        scalar = scalar_type(self.low.type)
        product = lhs * rhs if self.is_signed else scalar.unsigned(lhs) * scalar.unsigned(rhs)
        return product, product >> scalar.bit_width
