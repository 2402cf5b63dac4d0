"""MLIR's index dialect: arithmetic on integers as wide as the target's sizes."""

from typing import Annotated, Any, Self

from irkit.core import (
    POISON,
    Attribute,
    ConstantLike,
    Dialect,
    Operand,
    Pure,
    Result,
    Type,
    given,
    infer,
    prop,
)
from irkit.core.builtin import I1, Index, IndexType, IntegerType, i1
from irkit.core.builtin import index as index_type
from irkit.core.evaluation import machine
from irkit.dialects import meaning
from irkit.dialects.meaning import IntPredicate as IntPredicate

index = Dialect("index", constants=("arith", "ub"))


class PredicateAttr(Attribute, dialect=index, name="cmp_predicate", syntax=" {predicate}"):
    predicate: IntPredicate


class Constant(ConstantLike, dialect=index, name="constant", syntax="{attrs} {value}"):
    """An index."""

    value: Annotated[int, index_type]
    result: Result[Index] = infer()

    @classmethod
    def materialize(cls, value: Any, type: Type) -> Self | None:
        return cls(value) if type is index_type and value is not POISON else None

    def evaluate(self) -> int:
        return self.value


class BoolConstant(ConstantLike, dialect=index, name="bool.constant", syntax="{attrs} {value}"):
    """True or false."""

    value: Annotated[bool, i1]
    result: Result[I1] = infer()

    @classmethod
    def materialize(cls, value: Any, type: Type) -> Self | None:
        return cls(bool(value)) if type is i1 and value is not POISON else None

    def evaluate(self) -> int:
        return i1.normalize(self.value)


class SizeOf(Pure, dialect=index, name="sizeof", syntax=""):
    """The number of bits in an index."""

    result: Result[Index] = infer()

    def evaluate(self) -> int:
        # Asking for the machine keeps the op from folding before the target is fixed.
        machine()
        return index_type.bit_width


class Binary(meaning.IntegerBinary, syntax="{lhs}, {rhs}"):
    lhs: Operand[Index]
    rhs: Operand[Index]
    result: Result[Index] = infer()


class Add(Binary, meaning.Add, dialect=index, name="add"):
    """The sum."""


class Sub(Binary, meaning.Subtract, dialect=index, name="sub"):
    """The difference."""


class Mul(Binary, meaning.Multiply, dialect=index, name="mul"):
    """The low half of the product."""


class DivS(Binary, meaning.DivideSigned, dialect=index, name="divs"):
    """The signed quotient, rounded toward zero."""


class DivU(Binary, meaning.DivideUnsigned, dialect=index, name="divu"):
    """The unsigned quotient, rounded down."""


class CeilDivS(Binary, meaning.CeilDivideSigned, dialect=index, name="ceildivs"):
    """The signed quotient, rounded up."""


class CeilDivU(Binary, meaning.CeilDivideUnsigned, dialect=index, name="ceildivu"):
    """The unsigned quotient, rounded up."""


class FloorDivS(Binary, meaning.FloorDivideSigned, dialect=index, name="floordivs"):
    """The signed quotient, rounded down."""


class RemS(Binary, meaning.RemainderSigned, dialect=index, name="rems"):
    """The signed remainder, with the sign of the dividend."""


class RemU(Binary, meaning.RemainderUnsigned, dialect=index, name="remu"):
    """The unsigned remainder."""


class MinS(Binary, meaning.MinSigned, dialect=index, name="mins"):
    """The smaller operand, as signed."""


class MaxS(Binary, meaning.MaxSigned, dialect=index, name="maxs"):
    """The larger operand, as signed."""


class MinU(Binary, meaning.MinUnsigned, dialect=index, name="minu"):
    """The smaller operand, as unsigned."""


class MaxU(Binary, meaning.MaxUnsigned, dialect=index, name="maxu"):
    """The larger operand, as unsigned."""


class Shl(Binary, meaning.ShiftLeft, dialect=index, name="shl"):
    """A shift to the left."""


class ShrS(Binary, meaning.ShiftRightSigned, dialect=index, name="shrs"):
    """A shift to the right that copies the sign."""


class ShrU(Binary, meaning.ShiftRightUnsigned, dialect=index, name="shru"):
    """A shift to the right that fills with zeros."""


class And(Binary, meaning.And, dialect=index, name="and"):
    """Bitwise and."""


class Or(Binary, meaning.Or, dialect=index, name="or"):
    """Bitwise or."""


class XOr(Binary, meaning.Xor, dialect=index, name="xor"):
    """Bitwise exclusive or."""


class Cmp(meaning.CompareIntegers, dialect=index, name="cmp", syntax="{predicate}({lhs}, {rhs})"):
    """Compares two indices."""

    predicate: Annotated[IntPredicate, PredicateAttr] = prop(name="pred")
    lhs: Operand[Index]
    rhs: Operand[Index]
    result: Result[I1] = infer()


class _Cast(meaning.Cast, syntax="{operand} : {operand.type} to {result.type}"):
    operand: Operand[IntegerType | IndexType]
    result: Result[IntegerType | IndexType] = given(alias="type")

    def check(self) -> None:
        if (self.source is index_type) == (self.target is index_type):
            raise self.error(f"casts to or from index, not {self.source} to {self.target}")


class CastS(_Cast, meaning.SignedIndexCast, dialect=index, name="casts"):
    """Casts to or from index, extending with the sign or truncating."""

    def evaluate(self, operand: int) -> int:
        # The value of a `ui` type arrives unsigned.
        return IntegerType(self.source.bit_width).normalize(operand)


class CastU(_Cast, meaning.UnsignedIndexCast, dialect=index, name="castu"):
    """Casts to or from index, extending with zeros or truncating."""
