"""The dialect, its common terminator, and syntax that its ops share."""

from collections.abc import Sequence

from irkit.core import (
    Argument,
    Dialect,
    NoEffects,
    Operands,
    Parser,
    Printer,
    ReturnLike,
    Type,
    Value,
    given,
)

scf = Dialect("scf", constants=["arith"])


class Yield(
    ReturnLike, NoEffects, dialect=scf, name="yield", syntax="{attrs}{? {values} : {values.type}}"
):
    """Ends a region, and hands `values` to the op around it."""

    values: Operands = given(default=())

    def check(self) -> None:
        holder = self.parent_op
        if holder is None or holder.dialect is not self.dialect:
            raise self.error("must be directly inside an scf op")


def parse_assignments(parser: Parser) -> tuple[list[Argument], list[Value]]:
    """`(%argument = %initial, ...)`."""

    def assignment() -> tuple[Argument, Value]:
        argument = parser.argument()
        parser.expect("=")
        return argument, parser.operand()

    pairs = parser.delimited("()", assignment)
    return [argument for argument, _ in pairs], [value for _, value in pairs]


def type_assignments(
    parser: Parser, arguments: Sequence[Argument], values: Sequence[Value], types: Sequence[Type]
) -> None:
    parser.check_types(values, types)
    for argument, type in zip(arguments, types, strict=True):
        argument.type = type


def assignments_text(printer: Printer, arguments: Sequence[Value], values: Sequence[Value]) -> str:
    names = printer.names
    pairs = zip(arguments, values, strict=True)
    return f"({', '.join(f'{names[argument]} = {names[value]}' for argument, value in pairs)})"
