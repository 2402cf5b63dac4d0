"""`cf.switch`."""

from typing import Self

from irkit.core import Parser, Printer
from irkit.dialects.cf.branches import CfBranch
from irkit.dialects.cf.dialect import cf
from irkit.dialects.meaning.switch import Case as Case
from irkit.dialects.meaning.switch import MultiwayBranch, parse_case, parse_flag


class Switch(CfBranch, MultiwayBranch, dialect=cf, name="switch"):
    """Goes to the target of the first case that equals `flag`, or else to `default_target`.

    `Switch.build` takes a list of `Case`.
    """

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        flag = parse_flag(parser)
        for literal in (",", "[", "default", ":"):
            parser.expect(literal)
        default = parser.successor_with_operands()
        cases = []
        while parser.accept(","):
            cases.append(parse_case(parser, flag.type))
        parser.expect("]")
        switch = cls.build(flag, *default, cases)
        return parser.apply_attributes(switch, parser.optional_attributes())

    def print_syntax(self, printer: Printer) -> str:
        targets = map(printer.successor_with_operands, self.successors, self.successor_operands())
        labels = ("default", *self.values)
        rows = [f"{label}: {target}" for label, target in zip(labels, targets, strict=True)]
        attributes = printer.attributes(self, ["case_operand_segments", "case_values"])
        return f" {printer.typed_values([self.flag])}, [{', '.join(rows)}]{attributes}"
