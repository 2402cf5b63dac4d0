"""`scf.execute_region`."""

from collections.abc import Sequence
from typing import Self

from irkit.core import (
    Op,
    Parser,
    ParsingRegions,
    Printed,
    Printer,
    RecursiveEffects,
    Region,
    RegionBranch,
    RegionEdge,
    Results,
    ReturnLike,
    Type,
    given,
    prop,
    region,
    region_exits,
)
from irkit.core.evaluation import Evaluation, RunRegion
from irkit.core.text.lexical import result_types_text
from irkit.dialects.scf.dialect import Yield, require_no_arguments, scf


class ExecuteRegion(RegionBranch, RecursiveEffects, dialect=scf, name="execute_region"):
    """Runs its region once. The region may have several blocks, and several `Yield`s.

    `ExecuteRegion.build` adds the entry block.
    """

    outputs: Results = given(alias="types", default=())
    no_inline: bool = prop(default=False, kw_only=True)
    body: Region = region()

    @classmethod
    def build(cls, types: Sequence[Type] = (), *, no_inline: bool = False) -> Self:
        op = cls(types, no_inline=no_inline)
        op.body.add_block()
        return op

    def check(self) -> None:
        if self.body.is_empty:
            raise self.error("needs at least one block")
        require_no_arguments(self)
        for exit in region_exits(self.body):
            if ReturnLike in exit.interfaces and not isinstance(exit, Yield):
                raise exit.error("cannot leave an 'scf.execute_region'; use 'scf.yield'")

    def edges_from(self, source: Op) -> list[RegionEdge]:
        if source is self:
            return [RegionEdge(self, None, self.body)]
        if isinstance(source, Yield):
            return [RegionEdge(source, "values", None, self.outputs)]
        return []

    def evaluate(self) -> Evaluation:
        return (yield RunRegion(self.body))

    @classmethod
    def parse_syntax(cls, parser: Parser) -> ParsingRegions[Self]:
        types = parser.result_types() if parser.accept("->") else ()
        op = cls(types, no_inline=parser.accept("no_inline"))
        yield parser.region(op.body)
        return parser.apply_attributes(op, parser.optional_attributes())

    def print_syntax(self, printer: Printer) -> Printed:
        types = [output.type for output in self.outputs]
        head = f" -> {result_types_text(types)}" if types else ""
        head += " no_inline " if self.no_inline else " "
        return [head, printer.region(self.body), printer.attributes(self, ["no_inline"])]
