"""`scf.while`."""

from collections.abc import Sequence
from typing import Any, Self

from irkit.core import (
    NoEffects,
    Op,
    Operand,
    Operands,
    Parser,
    ParsingRegions,
    Printed,
    Printer,
    RecursiveEffects,
    Region,
    RegionBranch,
    RegionEdge,
    Results,
    Terminator,
    Type,
    ValueLike,
    as_value,
    given,
    region,
)
from irkit.core.builtin import I1, FunctionType
from irkit.core.evaluation import Evaluation, RunRegion
from irkit.core.interfaces.loops import LoopLike
from irkit.core.text.lexical import function_type_text
from irkit.dialects.scf.dialect import (
    Yield,
    assignments_text,
    parse_assignments,
    scf,
    type_assignments,
)
from irkit.dialects.scf.termination import counts_to_fixed_limit


class Condition(
    Terminator,
    NoEffects,
    dialect=scf,
    name="condition",
    syntax="({condition}){attrs}{? {values} : {values.type}}",
):
    """Hands `values` to the loop's second region if `condition` holds, else to its results."""

    condition: Operand[I1]
    values: Operands = given(default=())

    def check(self) -> None:
        if not isinstance(self.parent_op, While):
            raise self.error("must be directly inside an 'scf.while'")


class While(LoopLike, RegionBranch, RecursiveEffects, dialect=scf, name="while"):
    """Runs `before`, then while its condition holds, `after` and `before` again.

    `While.build` adds both blocks, which you end with `Condition` and `Yield`.
    """

    inits: Operands = given(default=())
    outputs: Results = given(alias="types", default=())
    before: Region = region(single_block=True)
    after: Region = region(single_block=True)

    @classmethod
    def build(cls, inits: Sequence[ValueLike] = (), types: Sequence[Type] | None = None) -> Self:
        """The results have the types of `inits`, unless `types` are given."""
        initial_types = [as_value(value).type for value in inits]
        loop = cls(inits, initial_types if types is None else types)
        loop.before.add_block(initial_types)
        loop.after.add_block(output.type for output in loop.outputs)
        return loop

    def check(self) -> None:
        if not isinstance(self.before.entry.last, Condition):
            raise self.error("needs 'scf.condition' at the end of its first region")
        if not isinstance(self.after.entry.last, Yield):
            raise self.error("needs 'scf.yield' at the end of its second region")

    def always_terminates(self) -> bool:
        return counts_to_fixed_limit(self.before.entry, self.after.entry)

    def edges_from(self, source: Op) -> list[RegionEdge]:
        if isinstance(source, Condition):
            return [
                RegionEdge(source, "values", self.after, self.after.entry.arguments),
                RegionEdge(source, "values", None, self.outputs),
            ]
        field = "inits" if source is self else "values"
        return [RegionEdge(source, field, self.before, self.before.entry.arguments)]

    def evaluate(self, *carried: Any) -> Evaluation:
        while True:
            condition, *values = yield RunRegion(self.before, carried)
            if not condition:
                return tuple(values)
            carried = yield RunRegion(self.after, values)

    @classmethod
    def parse_syntax(cls, parser: Parser) -> ParsingRegions[Self]:
        arguments, inits = parse_assignments(parser) if parser.at("(") else ([], [])
        parser.expect(":")
        if not parser.at("(") or not isinstance(type := parser.type(), FunctionType):
            raise parser.expected("a function type")
        type_assignments(parser, arguments, inits, type.inputs)
        loop = cls(inits, type.outputs)
        yield parser.region(loop.before, arguments)
        parser.expect("do")
        yield parser.region(loop.after)
        return parser.apply_attributes(loop, parser.optional_attributes(keyword=True))

    def print_syntax(self, printer: Printer) -> Printed:
        assignments = assignments_text(printer, self.before.entry.arguments, self.inits)
        type = function_type_text([v.type for v in self.inits], [v.type for v in self.outputs])
        return [
            f"{' ' + assignments if self.inits else ''} : {type} ",
            printer.region(self.before, entry_arguments=False),
            " do ",
            printer.region(self.after),
            printer.attributes(self, keyword=True),
        ]
