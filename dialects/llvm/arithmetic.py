"""Integer and float arithmetic, comparisons, and the choice of a value."""

from typing import Annotated, Any

from irkit.core import POISON, HandlesPoison, Operand, Pure, Result, Type, infer, prop, same_as
from irkit.core.evaluation import Pointer, arbitrary
from irkit.dialects import meaning
from irkit.dialects.llvm.dialect import KeywordCodec, WithFastMath, WithOverflow, llvm
from irkit.dialects.llvm.types import Compatible, OnCompatibleTypes, PointerLike
from irkit.dialects.llvm.values import member_types, zero_of
from irkit.dialects.meaning import FloatPredicate as FloatPredicate
from irkit.dialects.meaning import IntPredicate as IntPredicate
from irkit.dialects.meaning.constraints import FixedIntegerLike


class Binary(OnCompatibleTypes, syntax="{lhs}, {rhs} : {result.type}"):
    """An instruction with two operands of its result's type."""


class _Wrapping(
    Binary, WithOverflow, syntax="{lhs}, {rhs}{? overflow<{overflow}>} : {result.type}"
):
    pass


class _Exact(Binary, syntax="{? {exact:exact}} {lhs}, {rhs} : {result.type}"):
    exact: bool = prop(name="isExact", default=False, kw_only=True)


class Add(_Wrapping, meaning.Add, dialect=llvm, name="add"):
    """The sum."""


class Sub(_Wrapping, meaning.Subtract, dialect=llvm, name="sub"):
    """The difference."""


class Mul(_Wrapping, meaning.Multiply, dialect=llvm, name="mul"):
    """The low half of the product."""


class SDiv(_Exact, meaning.DivideSigned, dialect=llvm, name="sdiv"):
    """The signed quotient, rounded toward zero."""


class UDiv(_Exact, meaning.DivideUnsigned, dialect=llvm, name="udiv"):
    """The unsigned quotient, rounded down."""


class SRem(Binary, meaning.RemainderSigned, dialect=llvm, name="srem"):
    """The signed remainder, with the sign of the dividend."""


class URem(Binary, meaning.RemainderUnsigned, dialect=llvm, name="urem"):
    """The unsigned remainder."""


class And(Binary, meaning.And, dialect=llvm, name="and"):
    """Bitwise and."""


class Or(
    Binary,
    meaning.Or,
    dialect=llvm,
    name="or",
    syntax="{? {disjoint:disjoint}} {lhs}, {rhs} : {result.type}",
):
    """Bitwise or."""

    disjoint: bool = prop(name="isDisjoint", default=False, kw_only=True)


class Xor(Binary, meaning.Xor, dialect=llvm, name="xor"):
    """Bitwise exclusive or."""


class Shl(_Wrapping, meaning.ShiftLeft, dialect=llvm, name="shl"):
    """A shift to the left."""


class AShr(_Exact, meaning.ShiftRightSigned, dialect=llvm, name="ashr"):
    """A shift to the right that copies the sign."""


class LShr(_Exact, meaning.ShiftRightUnsigned, dialect=llvm, name="lshr"):
    """A shift to the right that fills with zeros."""


class FAdd(Binary, WithFastMath, meaning.AddFloats, dialect=llvm, name="fadd"):
    """The sum."""


class FSub(Binary, WithFastMath, meaning.SubtractFloats, dialect=llvm, name="fsub"):
    """The difference."""


class FMul(Binary, WithFastMath, meaning.MultiplyFloats, dialect=llvm, name="fmul"):
    """The product."""


class FDiv(Binary, WithFastMath, meaning.DivideFloats, dialect=llvm, name="fdiv"):
    """The quotient."""


class FRem(Binary, WithFastMath, meaning.RemainderFloats, dialect=llvm, name="frem"):
    """The remainder, with the sign of the dividend."""


class FNeg(
    OnCompatibleTypes,
    WithFastMath,
    meaning.Negate,
    dialect=llvm,
    name="fneg",
    syntax="{operand} : {result.type}",
):
    """Flips the sign."""


class _Comparison(OnCompatibleTypes, syntax="{predicate} {lhs}, {rhs} : {lhs.type}"):
    pass


class ICmp(_Comparison, meaning.CompareIntegers, dialect=llvm, name="icmp"):
    """Compares two integers, or two addresses."""

    predicate: Annotated[IntPredicate, KeywordCodec(IntPredicate, quoted=True)]
    lhs: Operand[FixedIntegerLike | PointerLike]
    rhs: Operand[FixedIntegerLike | PointerLike] = same_as("lhs")

    def evaluate(self, lhs: int | Pointer, rhs: int | Pointer) -> bool:
        numbers = [each.address if isinstance(each, Pointer) else each for each in (lhs, rhs)]
        return super().evaluate(*numbers)


class FCmp(_Comparison, WithFastMath, meaning.CompareFloats, dialect=llvm, name="fcmp"):
    """Compares two floats. An ordered predicate is false for NaN, and an unordered one true."""

    predicate: Annotated[
        FloatPredicate, KeywordCodec(FloatPredicate, ("false", "true"), quoted=True)
    ]


class Select(
    OnCompatibleTypes,
    WithFastMath,
    meaning.Select,
    dialect=llvm,
    name="select",
    syntax="{condition}, {true_value}, {false_value} : {condition.type}, {result.type}",
):
    """One of two values, by a condition."""


class Freeze(Pure, HandlesPoison, dialect=llvm, name="freeze", syntax="{operand} : {result.type}"):
    """Its operand, with some fixed value in place of poison. The interpreter takes zero."""

    operand: Operand[Compatible]
    result: Result = infer("operand")

    def evaluate(self, operand: Any) -> Any:
        return _frozen(operand, self.result.type)


def _frozen(value: Any, value_type: Type) -> Any:
    if value is POISON:
        return arbitrary(zero_of(value_type))
    if type(value) is tuple:
        return tuple(map(_frozen, value, member_types(value_type)))
    return value
