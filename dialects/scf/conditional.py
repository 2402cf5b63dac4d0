"""`scf.if`."""

from collections.abc import Sequence
from typing import Self

from irkit.core import (
    Builder,
    Op,
    Operand,
    Parser,
    ParsingRegions,
    Printed,
    PrintedRegion,
    Printer,
    RecursiveEffects,
    Region,
    RegionBranch,
    RegionEdge,
    Results,
    Type,
    Value,
    ValueLike,
    given,
    region,
)
from irkit.core.builtin import I1, i1
from irkit.core.evaluation import Evaluation, RunRegion
from irkit.core.interfaces.conditionals import IfLike
from irkit.dialects.scf.dialect import Yield, require_no_arguments, scf


class If(IfLike, RegionBranch, RecursiveEffects, dialect=scf, name="if"):
    """Runs one of two regions. `If.build` adds their blocks, which you end with `Yield`."""

    condition: Operand[I1]
    outputs: Results = given(alias="types", default=())
    then_region: Region = region(terminator=Yield)
    else_region: Region = region(terminator=Yield, optional=True)

    @classmethod
    def build(
        cls, condition: ValueLike, types: Sequence[Type] = (), *, with_else: bool = False
    ) -> Self:
        conditional = cls(condition, types)
        conditional.then_region.add_block()
        if types or with_else:
            conditional.else_region.add_block()
        return conditional

    def check(self) -> None:
        require_no_arguments(self)

    def tested_value(self) -> Value:
        return self.condition

    def edges_from(self, source: Op) -> list[RegionEdge]:
        if source is not self:
            return [RegionEdge(source, "values", None, self.outputs)]
        if self.else_region.is_empty:
            return [
                RegionEdge(self, None, self.then_region),
                RegionEdge(self, None, None, self.outputs),
            ]
        return [RegionEdge(self, None, held) for held in self.regions]

    def prepare_to_carry(self) -> None:
        if self.else_region.is_empty:
            with Builder.at_end(self.else_region.add_block(), location=self):
                Yield()

    def evaluate(self, condition: int) -> Evaluation:
        chosen = self.then_region if condition else self.else_region
        return () if chosen.is_empty else (yield RunRegion(chosen))

    @classmethod
    def parse_syntax(cls, parser: Parser) -> ParsingRegions[Self]:
        condition = parser.operand()
        parser.check_type(condition, i1)
        conditional = cls(condition, parser.result_types() if parser.accept("->") else ())
        yield parser.region(conditional.then_region)
        if parser.accept("else"):
            yield parser.region(conditional.else_region)
        return parser.apply_attributes(conditional, parser.optional_attributes())

    def print_syntax(self, printer: Printer) -> Printed:
        types = f" -> ({printer.types_of(self.outputs)})" if self.results else ""
        head = f" {printer.names[self.condition]}{types} "
        pieces: list[str | PrintedRegion] = [head, printer.region(self.then_region)]
        if not self.else_region.is_empty:
            pieces += [" else ", printer.region(self.else_region)]
        return [*pieces, printer.attributes(self)]
