"""`scf.index_switch`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

from irkit.core import (
    POISON,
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
    UndefinedBehavior,
    ValueLike,
    given,
    region,
)
from irkit.core.builtin import Index, index
from irkit.core.evaluation import Evaluation, RunRegion
from irkit.core.interfaces.conditionals import Conditional
from irkit.dialects.scf.dialect import Yield, require_no_arguments, scf


class IndexSwitch(Conditional, RegionBranch, RecursiveEffects, dialect=scf, name="index_switch"):
    """Runs the region of the case that equals `selector`, or else the default region.

    `IndexSwitch.build` adds the regions and their blocks, which you end with `Yield`.
    """

    selector: Operand[Index]
    cases: tuple[int, ...]
    outputs: Results = given(alias="types", default=())
    default_region: Region = region(terminator=Yield)
    # MLIR lets text leave out the terminator of the default region alone.
    case_regions: tuple[Region, ...] = region(single_block=True)

    @classmethod
    def build(cls, selector: ValueLike, cases: Sequence[int], types: Sequence[Type] = ()) -> Self:
        switch = cls(selector, tuple(cases), types)
        switch.default_region.add_block()
        for _ in cases:
            switch.add_region().add_block()
        return switch

    def check(self) -> None:
        require_no_arguments(self)
        if len(self.cases) != len(self.case_regions):
            counts = f"{len(self.case_regions)} case regions, but {len(self.cases)} case values"
            raise self.error(f"has {counts}")
        if not all(isinstance(held.entry.last, Yield) for held in self.case_regions):
            raise self.error("needs 'scf.yield' at the end of each case")
        for case, count in Counter(self.cases).items():
            if index.normalize(case) != case:
                raise self.error(f"has the case {case}, which does not fit in an index")
            if count > 1:
                raise self.error(f"has the case {case} more than once")

    def edges_from(self, source: Op) -> list[RegionEdge]:
        if source is self:
            return [RegionEdge(self, None, held) for held in self.regions]
        return [RegionEdge(source, "values", None, self.outputs)]

    def evaluate(self, selector: Any) -> Evaluation:
        if selector is POISON:
            raise UndefinedBehavior("switch on a poison value")
        number = self.cases.index(selector) + 1 if selector in self.cases else 0
        return (yield RunRegion(self.regions[number]))

    @classmethod
    def parse_syntax(cls, parser: Parser) -> ParsingRegions[Self]:
        selector = parser.operand()
        parser.check_type(selector, index)
        attributes = parser.optional_attributes()
        switch = cls(selector, (), parser.types() if parser.accept("->") else ())
        cases = []
        while parser.accept("case"):
            cases.append(parser.integer())
            yield parser.region(switch.add_region())
        switch.cases = tuple(cases)
        parser.expect("default")
        yield parser.region(switch.default_region)
        return parser.apply_attributes(switch, attributes)

    def print_syntax(self, printer: Printer) -> Printed:
        types = f" -> {printer.types_of(self.outputs)}" if self.results else ""
        head = f" {printer.names[self.selector]}{printer.attributes(self, ['cases'])}{types}"
        pieces: list[str | PrintedRegion] = [head]
        for case, held in zip(self.cases, self.case_regions, strict=True):
            pieces += [f" case {case} ", printer.region(held)]
        return [*pieces, " default ", printer.region(self.default_region)]
