"""The members of arrays and structs."""

from collections.abc import Sequence
from typing import Any, Self

from irkit.core import (
    HandlesPoison,
    IRError,
    Op,
    Operand,
    Parser,
    Printer,
    Pure,
    Result,
    Type,
    Value,
    ValueLike,
    as_value,
    canonical,
    given,
    infer,
)
from irkit.dialects.llvm.dialect import llvm
from irkit.dialects.llvm.types import AggregateType

# How far back a chain of insertions is searched, which keeps long ones linear.
_LONGEST_SEARCH = 64


def member_at(type: Type, position: Sequence[int]) -> Type:
    """The type of the member that `position` leads to."""
    if not position:
        raise IRError("a position needs at least one number")
    for number in position:
        if not isinstance(type, AggregateType) or not 0 <= number < type.member_count:
            raise IRError(f"{type} has no member {number}")
        type = type.member(number)
    return type


def _parse_place(parser: Parser) -> tuple[Value, tuple[int, ...], dict[str, Any]]:
    container = parser.operand()
    position = parser.delimited("[]", parser.integer)
    attributes = parser.optional_attributes()
    parser.expect(":")
    parser.check_type(container, parser.type())
    return container, tuple(position), attributes


class _AtPosition(Pure, HandlesPoison):
    container: Operand[AggregateType]

    def place_text(self, printer: Printer, position: Sequence[int]) -> str:
        attributes = printer.attributes(self, ["position"])
        container = self.container
        return f"{printer.names[container]}{list(position)}{attributes} : {container.type}"


class ExtractValue(_AtPosition, dialect=llvm, name="extractvalue"):
    """A member of an array or a struct. `ExtractValue.build(container, 0)` makes one."""

    position: tuple[int, ...]
    result: Result = given(alias="type")

    @classmethod
    def build(cls, container: ValueLike, *position: int) -> Self:
        return cls(container, position, member_at(as_value(container).type, position))

    def check(self) -> None:
        member = member_at(self.container.type, self.position)
        if member is not self.result.type:
            raise self.error(f"extracts a {member}, but has the type {self.result.type}")

    def evaluate(self, container: Any) -> Any:
        type: Any = self.container.type
        for number in self.position:
            container, type = type.unpack(container)[number], type.member(number)
        return container

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        container, position, attributes = _parse_place(parser)
        return parser.apply_attributes(cls.build(container, *position), attributes)

    def print_syntax(self, printer: Printer) -> str:
        return " " + self.place_text(printer, self.position)


class InsertValue(_AtPosition, dialect=llvm, name="insertvalue"):
    """An array or a struct with one member replaced."""

    value: Operand
    position: tuple[int, ...]
    result: Result[AggregateType] = infer("container")

    def check(self) -> None:
        member = member_at(self.container.type, self.position)
        if member is not self.value.type:
            raise self.error(f"inserts a {self.value.type} where a {member} belongs")

    def evaluate(self, container: Any, value: Any) -> Any:
        return _replaced(container, self.container.type, self.position, value)

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        value = parser.operand()
        parser.expect(",")
        container, position, attributes = _parse_place(parser)
        parser.check_type(value, member_at(container.type, position))
        return parser.apply_attributes(cls(container, value, position), attributes)

    def print_syntax(self, printer: Printer) -> str:
        return f" {printer.names[self.value]}, {self.place_text(printer, self.position)}"


def _replaced(container: Any, type: Any, position: Sequence[int], value: Any) -> Any:
    if not position:
        return value
    number, *inner = position
    members = list(type.unpack(container))
    members[number] = _replaced(members[number], type.member(number), inner, value)
    return tuple(members)


@canonical
def extract_inserted(op: ExtractValue) -> Value | None:
    source: Op | None = op.container.op
    for _ in range(_LONGEST_SEARCH):
        if not isinstance(source, InsertValue):
            break
        if source.position == op.position:
            return source.value
        shared = min(len(source.position), len(op.position))
        if source.position[:shared] == op.position[:shared]:
            break
        source = source.container.op
    return None
