"""The dialect, its common terminator, and syntax that its ops share."""

from collections.abc import Sequence

from irkit.core import (
    Argument,
    Dialect,
    NoEffects,
    Op,
    Operands,
    Parser,
    Printer,
    ReturnLike,
    Type,
    UndefinedBehavior,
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


def require_no_arguments(op: Op) -> None:
    if any(region.first and region.first.arguments for region in op.regions):
        raise op.error("must have regions with no arguments")


def counter_range(lower: int, upper: int, step: int) -> range:
    if lower >= upper:
        return range(0)
    if step <= 0:
        raise UndefinedBehavior(f"the step of a loop must be positive, but is {step}")
    return range(lower, upper, step)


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
