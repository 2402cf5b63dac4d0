"""Choosing one of two values."""

from typing import Self

from irkit.core import Parser, Printer
from irkit.core.builtin import i1
from irkit.dialects import meaning
from irkit.dialects.arith.dialect import arith


class Select(meaning.Select, dialect=arith, name="select"):
    """`true_value` where `condition` holds, else `false_value`."""

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        condition, *choices = parser.separated(parser.operand)
        attributes = parser.optional_attributes()
        parser.expect(":")
        *condition_type, type = parser.separated(parser.type)
        parser.check_types([condition], condition_type or i1)
        parser.check_types(choices, [type, type])
        return parser.apply_attributes(cls(condition, choices[0], choices[1]), attributes)

    def print_syntax(self, printer: Printer) -> str:
        typed = [self.result] if self.condition.type is i1 else [self.condition, self.result]
        operands = printer.values(self.operands)
        return f" {operands}{printer.attributes(self)} : {printer.types_of(typed)}"
