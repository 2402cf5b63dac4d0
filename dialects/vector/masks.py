"""Masks whose first lanes are on."""

from typing import Any, Self

from irkit.core import Operand, Parser, Printer, Pure, Result, given, prop
from irkit.core.builtin import Index, VectorType, index
from irkit.dialects.vector.dialect import MaskVector, vector


def _first_lanes(count: int, type: VectorType) -> tuple[bool, ...]:
    return tuple([lane < count for lane in range(type.element_count)])


class CreateMask(Pure, dialect=vector, name="create_mask"):
    """True in the lanes below `count`, which is signed and may be outside the vector."""

    count: Operand[Index]
    result: Result[MaskVector] = given(alias="type")

    def evaluate(self, count: int) -> tuple[bool, ...]:
        return _first_lanes(count, self.result.type)

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        count = parser.operand()
        if parser.at(","):
            raise parser.error("a mask has one dimension, so it takes one count")
        parser.check_type(count, index)
        attributes = parser.optional_attributes()
        parser.expect(":")
        type: Any = parser.type()
        return parser.apply_attributes(cls(count, type), attributes)

    def print_syntax(self, printer: Printer) -> str:
        return f" {printer.names[self.count]}{printer.attributes(self)} : {self.result.type}"


class ConstantMask(Pure, dialect=vector, name="constant_mask", syntax=" [{sizes}] : {result.type}"):
    """True in the lanes below the one number in `sizes`."""

    sizes: tuple[int, ...] = prop(name="mask_dim_sizes")
    result: Result[MaskVector] = given(alias="type")

    def check(self) -> None:
        type = self.result.type
        if len(self.sizes) != 1 or not 0 <= self.sizes[0] <= type.element_count:
            raise self.error(
                f"needs one size from 0 to {type.element_count}, but has {list(self.sizes)}"
            )

    def evaluate(self) -> tuple[bool, ...]:
        return _first_lanes(self.sizes[0], self.result.type)
