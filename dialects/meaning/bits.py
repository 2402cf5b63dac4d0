"""Functions of one integer. With `poison_at_edge`, their one awkward operand gives poison."""

from irkit.core import POISON, CannotEvaluate, Elementwise, Operand, Poison, Pure, Result, infer
from irkit.core.builtin import IndexType, IntegralType, scalar_type
from irkit.core.target import index_width_of
from irkit.dialects.meaning.constraints import IntegerLike


class IntegerUnary(Pure, Elementwise):
    operand: Operand[IntegerLike]
    result: Result[IntegerLike] = infer("operand")

    @property
    def scalar(self) -> IntegralType:
        element: IntegralType = scalar_type(self.result.type)
        return element


class Absolute(IntegerUnary):
    def evaluate(self, operand: int) -> int | Poison:
        if operand == self.scalar.minimum and getattr(self, "poison_at_edge", False):
            return POISON
        return abs(operand)


class CountOnes(IntegerUnary):
    def evaluate(self, operand: int) -> int:
        return self.scalar.unsigned(operand).bit_count()


class CountZeros(IntegerUnary):
    def count(self, bits: int, width: int) -> int:
        raise NotImplementedError

    def evaluate(self, operand: int) -> int | Poison:
        scalar = self.scalar
        if isinstance(scalar, IndexType) and index_width_of(self) != scalar.bit_width:
            raise CannotEvaluate("the count depends on the width of an index")
        if operand == 0:
            return POISON if getattr(self, "poison_at_edge", False) else scalar.bit_width
        return self.count(scalar.unsigned(operand), scalar.bit_width)


class CountLeadingZeros(CountZeros):
    def count(self, bits: int, width: int) -> int:
        return width - bits.bit_length()


class CountTrailingZeros(CountZeros):
    def count(self, bits: int, width: int) -> int:
        return (bits & -bits).bit_length() - 1
