"""Constants."""

from typing import Any, Self

from irkit.core import POISON, Attribute, ConstantLike, IRError, Pure, Result, Type, given
from irkit.core.builtin import constant_attribute
from irkit.core.evaluation import NULL, arbitrary, machine, poison_of
from irkit.dialects.llvm.dialect import llvm
from irkit.dialects.llvm.types import Compatible, PointerType, is_compatible
from irkit.dialects.llvm.values import constant_bits, value_of_bits, zero_of


class Constant(
    ConstantLike, dialect=llvm, name="mlir.constant", syntax="({value}){attrs} : {result.type}"
):
    """A number, a string or elements. `Constant.build(7, i32)` makes one."""

    value: Attribute
    result: Result[Compatible] = given(alias="type")

    @classmethod
    def build(cls, value: Any, type: Type) -> Self:
        """From a Python number, which fills a vector, or a tuple of them."""
        constant = cls.materialize(value, type)
        if constant is None:
            raise IRError(f"'llvm.mlir.constant' cannot hold {value!r} as {type}")
        return constant

    @classmethod
    def materialize(cls, value: Any, type: Type) -> Self | None:
        attribute = constant_attribute(value, type) if is_compatible(type) else None
        return cls(attribute, type) if attribute else None

    def check(self) -> None:
        if getattr(self.value, "type", None) is not self.result.type:
            constant_bits(self.value, self.result.type)

    def evaluate(self) -> Any:
        type = self.result.type
        return value_of_bits(constant_bits(self.value, type), type)


class _OfType(Pure, syntax="{attrs} : {result.type}"):
    result: Result[Compatible] = given(alias="type")


class Zero(_OfType, ConstantLike, dialect=llvm, name="mlir.zero"):
    """The value whose bits are all zero, such as the null pointer."""

    @classmethod
    def materialize(cls, value: Any, type: Type) -> Self | None:
        return cls(type) if isinstance(type, PointerType) and value == NULL else None

    def evaluate(self) -> Any:
        return zero_of(self.result.type)


class Poison(_OfType, ConstantLike, dialect=llvm, name="mlir.poison"):
    """A poison value."""

    @classmethod
    def materialize(cls, value: Any, type: Type) -> Self | None:
        is_poison = value is POISON or value == poison_of(type)
        return cls(type) if is_poison and is_compatible(type) else None

    def evaluate(self) -> Any:
        return poison_of(self.result.type)


class Undef(_OfType, dialect=llvm, name="mlir.undef"):
    """Any value, but not poison. The interpreter takes zero."""

    def evaluate(self) -> Any:
        machine()  # Folding would take the choice away from LLVM.
        return arbitrary(zero_of(self.result.type))
