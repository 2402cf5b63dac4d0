"""The terminators that stay in the function."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

from irkit.core import (
    Block,
    Branch,
    NoEffects,
    Operand,
    Operands,
    Parser,
    Printer,
    Successor,
    Terminator,
    UndefinedBehavior,
    Value,
    given,
    prop,
    successor,
)
from irkit.core.builtin import I1, i32
from irkit.dialects.llvm.dialect import llvm
from irkit.dialects.meaning.switch import Case as Case
from irkit.dialects.meaning.switch import MultiwayBranch, parse_case, parse_flag


class _Branch(Branch, NoEffects):
    def build_jump(self, target: Block, values: Sequence[Value]) -> "Br":
        return Br(target, values)


class _Weighted(_Branch):
    branch_weights: tuple[Annotated[int, i32], ...] | None = prop(default=None, kw_only=True)

    def check(self) -> None:
        if self.branch_weights and len(self.branch_weights) != len(self.successors):
            raise self.error("needs one weight for each successor")


class Br(_Branch, dialect=llvm, name="br", syntax="{target}{?({arguments} : {arguments.type})}"):
    """Goes to `target`."""

    target: Successor = successor(operands="arguments")
    arguments: Operands = given(default=())

    def evaluate(self, *arguments: Any) -> int:
        return 0


class CondBr(
    _Weighted,
    dialect=llvm,
    name="cond_br",
    syntax="{condition}{? weights([{branch_weights}])}, "
    "{true_target}{?({true_arguments} : {true_arguments.type})}, "
    "{false_target}{?({false_arguments} : {false_arguments.type})}",
):
    """Goes to `true_target` if `condition` holds, else to `false_target`."""

    condition: Operand[I1]
    true_target: Successor = successor(operands="true_arguments")
    false_target: Successor = successor(operands="false_arguments")
    true_arguments: Operands = given(default=())
    false_arguments: Operands = given(default=())

    def evaluate(self, condition: int, *arguments: Any) -> int:
        return 0 if condition else 1


class Switch(_Weighted, MultiwayBranch, dialect=llvm, name="switch"):
    """Goes to the target of the first case that equals `flag`, or else to `default_target`."""

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        flag = parse_flag(parser)
        parser.expect(",")
        default = parser.successor_with_operands()
        cases = parser.delimited("[]", lambda: parse_case(parser, flag.type))
        switch = cls.build(flag, *default, cases)
        return parser.apply_attributes(switch, parser.optional_attributes())

    def print_syntax(self, printer: Printer) -> str:
        default, *targets = map(
            printer.successor_with_operands, self.successors, self.successor_operands()
        )
        rows = [f"{value}: {target}" for value, target in zip(self.values, targets, strict=True)]
        attributes = printer.attributes(self, ["case_operand_segments", "case_values"])
        return f" {printer.typed_values([self.flag])}, {default} [{', '.join(rows)}]{attributes}"


class Unreachable(Terminator, dialect=llvm, name="unreachable", syntax=""):
    """Reaching it is undefined."""

    def evaluate(self) -> None:
        raise UndefinedBehavior("the program reached 'llvm.unreachable'")
