"""Constants."""

from typing import Any, Self

from irkit.core import (
    Attribute,
    CannotEvaluate,
    ConstantAttribute,
    ConstantLike,
    IRError,
    Result,
    Type,
    infer,
)
from irkit.core.builtin import IntegerAttr, IntegerType, OpaqueAttr, StringAttr, constant_attribute
from irkit.dialects.arith.dialect import arith


class Constant(ConstantLike, dialect=arith, name="constant", syntax="{attrs} {value}"):
    """A number, or a vector or tensor of numbers. `Constant.build(7, i32)` makes one."""

    value: Attribute
    result: Result = infer("value")

    @classmethod
    def build(cls, value: Any, type: Type) -> Self:
        """From a Python number, which fills a vector, or a tuple of them."""
        constant = cls.materialize(value, type)
        if constant is None:
            raise IRError(f"'arith.constant' cannot hold {value!r} as {type}")
        return constant

    @classmethod
    def materialize(cls, value: Any, type: Type) -> Self | None:
        if isinstance(type, IntegerType) and not type.is_signless:
            return None
        attribute = constant_attribute(value, type)
        return cls(attribute) if attribute else None

    def check(self) -> None:
        type = self.result.type
        if isinstance(type, IntegerType) and not type.is_signless:
            raise self.error(f"must have a signless type, unlike {type}")
        if isinstance(self.value, Type | StringAttr | OpaqueAttr):
            raise self.error(f"holds a number or elements, not {self.value}")

    def evaluate(self) -> Any:
        value = self.value
        if type(value) is IntegerAttr:
            return value.value
        constant = ConstantAttribute.of(value)
        if constant is None:
            raise CannotEvaluate(f"{self.value} is stored, but not computed with")
        return constant.evaluate()
