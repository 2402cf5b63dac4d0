"""Constants, whose integers may have a sign in their type."""

from typing import Any, Self

from irkit.core import (
    AttributeParser,
    ConstantAttribute,
    ConstantLike,
    IRError,
    Result,
    Type,
    infer,
)
from irkit.core.builtin import DenseElementsAttr, FloatAttr, IntegerAttr, constant_attribute
from irkit.core.evaluation import Allocation, Pointer, stored
from irkit.dialects.cube.dialect import NUMERIC, cube, is_numeric


class ZeroAttr(ConstantAttribute, dialect=cube, name="zero"):
    """The value of any type whose bits are all zero, as in `#cube.zero : vector<4xf32>`."""

    type: Type

    def evaluate(self) -> Any:
        layout = stored(self.type)
        return layout.load(Pointer(Allocation(bytearray(layout.byte_size()), "global")))

    @classmethod
    def parse_syntax(cls, parser: AttributeParser) -> Self:
        parser.expect(":")
        return cls(parser.type())

    def print_syntax(self) -> str:
        return f" : {self.type}"


class Constant(ConstantLike, dialect=cube, name="constant", syntax="{attrs} {value}"):
    """A number, a vector of them, or the zero of any type. `Constant.build(7, i32)` makes one."""

    value: IntegerAttr | FloatAttr | DenseElementsAttr | ZeroAttr
    result: Result = infer("value")

    @classmethod
    def build(cls, value: Any, type: Type) -> Self:
        """From a Python number, which fills a vector, or a tuple of them."""
        constant = cls.materialize(value, type)
        if constant is None:
            raise IRError(f"'cube.constant' cannot hold {value!r} as {type}")
        return constant

    @classmethod
    def materialize(cls, value: Any, type: Type) -> Self | None:
        attribute = constant_attribute(value, type) if is_numeric(type) else None
        return cls(attribute) if attribute else None

    def check(self) -> None:
        if not isinstance(self.value, ZeroAttr) and not is_numeric(self.result.type):
            raise self.error(f"holds {NUMERIC}, not {self.result.type}")

    def evaluate(self) -> Any:
        return self.value.evaluate()
