"""The lanes of vectors."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

from irkit.core import (
    POISON,
    HandlesPoison,
    IRError,
    Operand,
    Parser,
    Printer,
    Pure,
    Result,
    Type,
    ValueLike,
    as_value,
    given,
    infer,
    same_as,
)
from irkit.core.builtin import VectorType, i32, scalar_type
from irkit.dialects.llvm.dialect import llvm
from irkit.dialects.llvm.types import Integer, OnCompatibleTypes


class _AtPosition(OnCompatibleTypes, Pure, HandlesPoison):
    vector: Operand[VectorType]

    def lane_number(self, position: Any) -> int | None:
        """None for a position that is poison or out of range."""
        if position is POISON:
            return None
        number: int = self.operands[-1].type.unsigned(position)
        return number if number < self.vector.type.element_count else None


class ExtractElement(
    _AtPosition,
    dialect=llvm,
    name="extractelement",
    syntax="{vector}[{position} : {position.type}]{attrs} : {vector.type}",
):
    """One lane; poison if there is no such lane."""

    position: Operand[Integer]
    result: Result = infer("vector", scalar_type)

    def evaluate(self, vector: tuple[Any, ...], position: Any) -> Any:
        number = self.lane_number(position)
        return POISON if number is None else vector[number]


class InsertElement(
    _AtPosition,
    dialect=llvm,
    name="insertelement",
    syntax="{value}, {vector}[{position} : {position.type}]{attrs} : {vector.type}",
):
    """The vector with one lane replaced; poison if there is no such lane."""

    value: Operand = same_as("vector", scalar_type)
    position: Operand[Integer]
    result: Result[VectorType] = infer("vector")

    def evaluate(self, vector: tuple[Any, ...], value: Any, position: Any) -> Any:
        number = self.lane_number(position)
        return POISON if number is None else (*vector[:number], value, *vector[number + 1 :])


def _shuffled_type(vector: Type, mask: Sequence[int]) -> VectorType:
    if not isinstance(vector, VectorType):
        raise IRError(f"only vectors can be shuffled, unlike {vector}")
    return VectorType((len(mask),), vector.element_type, vector.scalable)


class ShuffleVector(OnCompatibleTypes, Pure, HandlesPoison, dialect=llvm, name="shufflevector"):
    """Lanes of two vectors, numbered through both; -1 gives poison. Made by `build`."""

    first: Operand[VectorType]
    second: Operand[VectorType] = same_as("first")
    mask: tuple[Annotated[int, i32], ...]
    result: Result[VectorType] = given(alias="type")

    @classmethod
    def build(cls, first: ValueLike, second: ValueLike, mask: Sequence[int]) -> Self:
        return cls(first, second, tuple(mask), _shuffled_type(as_value(first).type, mask))

    def check(self) -> None:
        if self.result.type is not _shuffled_type(self.first.type, self.mask):
            raise self.error(f"has a mask that does not give {self.result.type}")
        count = 2 * self.first.type.element_count
        for number in self.mask:
            if not -1 <= number < count:
                raise self.error(f"picks lane {number}, but its operands have {count}")

    def evaluate(self, first: tuple[Any, ...], second: tuple[Any, ...]) -> Any:
        lanes = (*first, *second, POISON)
        return [lanes[number] for number in self.mask]

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        first = parser.operand()
        parser.expect(",")
        second = parser.operand()
        mask = parser.delimited("[]", parser.integer)
        attributes = parser.optional_attributes()
        parser.expect(":")
        parser.check_types([first, second], parser.type())
        return parser.apply_attributes(cls.build(first, second, mask), attributes)

    def print_syntax(self, printer: Printer) -> str:
        attributes = printer.attributes(self, ["mask"])
        return f" {printer.values(self.operands)} {list(self.mask)}{attributes} : {self.first.type}"
