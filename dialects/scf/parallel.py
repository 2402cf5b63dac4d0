"""`scf.parallel`, and the ops that combine the results of its trips."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

from irkit.core import (
    NoEffects,
    Operand,
    Operands,
    Parser,
    ParsingRegions,
    Printed,
    Printer,
    RecursiveEffects,
    Region,
    Results,
    ReturnLike,
    Terminator,
    Value,
    ValueLike,
    given,
    infer,
    region,
    require_types,
)
from irkit.core.builtin import Index, index
from irkit.core.evaluation import Evaluation, RunRegion
from irkit.core.interfaces.loops import LoopLike
from irkit.dialects.scf.dialect import counter_range, scf


class ReduceReturn(
    ReturnLike, NoEffects, dialect=scf, name="reduce.return", syntax="{value} : {value.type}"
):
    """Ends a region of `scf.reduce` with the combination of its two arguments."""

    value: Operand

    def check(self) -> None:
        if not isinstance(self.parent_op, Reduce):
            raise self.error("must be directly inside an 'scf.reduce'")


class Reduce(Terminator, RecursiveEffects, dialect=scf, name="reduce"):
    """Ends a trip of `scf.parallel`. One region for each value combines it with the others.

    `Reduce.build` adds the regions and their blocks, which you end with `ReduceReturn`.
    """

    values: Operands = given(default=())
    reductions: tuple[Region, ...] = region(single_block=True)

    @classmethod
    def build(cls, values: Sequence[ValueLike] = ()) -> Self:
        reduce = cls(values)
        for value in reduce.values:
            reduce.add_region().add_block([value.type, value.type])
        return reduce

    def check(self) -> None:
        loop = self.parent_op
        if not isinstance(loop, Parallel):
            raise self.error("must be directly inside an 'scf.parallel'")
        require_types(self, self.values, [init.type for init in loop.inits], "'scf.parallel'")
        if len(self.reductions) != len(self.values):
            raise self.error("needs one region for each of its operands")
        for value, reduction in zip(self.values, self.reductions, strict=True):
            block = reduction.entry
            if [argument.type for argument in block.arguments] != [value.type, value.type]:
                raise self.error(f"needs two arguments of type {value.type} in its region")
            if not isinstance(block.last, ReduceReturn):
                raise self.error("needs 'scf.reduce.return' at the end of each region")
            require_types(block.last, block.last.operands, [value.type], "'scf.reduce'")

    @classmethod
    def parse_syntax(cls, parser: Parser) -> ParsingRegions[Self]:
        values: tuple[Value, ...] = ()
        if parser.accept("("):
            values = parser.typed_operands()
            parser.expect(")")
        reduce = cls(values)
        for number in range(len(values)):
            if number:
                parser.expect(",")
            yield parser.region(reduce.add_region())
        return parser.apply_attributes(reduce, parser.optional_attributes())

    def print_syntax(self, printer: Printer) -> Printed:
        head = f"({printer.typed_values(self.values)}) " if self.values else ""
        return [head, *printer.regions(self.reductions), printer.attributes(self)]


class Parallel(LoopLike, RecursiveEffects, dialect=scf, name="parallel"):
    """Runs its body for every point of a grid, in any order, and reduces values over them.

    `Parallel.build` adds the body's block, which you end with `Reduce`.
    """

    lowers: Operands[Index]
    uppers: Operands[Index]
    steps: Operands[Index]
    inits: Operands = given(default=())
    outputs: Results = infer("inits")
    body: Region = region(terminator=Reduce)

    @classmethod
    def build(
        cls,
        lowers: Sequence[ValueLike],
        uppers: Sequence[ValueLike],
        steps: Sequence[ValueLike],
        inits: Sequence[ValueLike] = (),
    ) -> Self:
        loop = cls(lowers, uppers, steps, inits)
        loop.body.add_block(index for _ in lowers)
        return loop

    @property
    def induction_variables(self) -> tuple[Value, ...]:
        return self.body.entry.arguments

    def check(self) -> None:
        rank = len(self.lowers)
        if not rank or len(self.uppers) != rank or len(self.steps) != rank:
            raise self.error("needs as many lower bounds as upper bounds and steps, and some")
        if [counter.type for counter in self.induction_variables] != [index] * rank:
            raise self.error("needs one argument of type index for each of its dimensions")

    def evaluate(self, *operands: Any) -> Evaluation:
        rank = len(self.lowers)
        lowers, uppers, steps = (operands[n * rank : (n + 1) * rank] for n in range(3))
        totals = list(operands[3 * rank :])
        reductions = self.body.entry.terminator.regions
        for point in _grid(list(map(counter_range, lowers, uppers, steps))):
            values = yield RunRegion(self.body, point)
            for number, reduction in enumerate(reductions):
                (totals[number],) = yield RunRegion(reduction, (totals[number], values[number]))
        return tuple(totals)

    @classmethod
    def parse_syntax(cls, parser: Parser) -> ParsingRegions[Self]:
        counters = parser.delimited("()", parser.argument)
        for counter in counters:
            counter.type = index
        bounds = []
        for keyword in ("=", "to", "step"):
            parser.expect(keyword)
            bounds.append(parser.delimited("()", parser.operand))
            parser.check_types(bounds[-1], index)
        inits = parser.delimited("()", parser.operand) if parser.accept("init") else []
        parser.check_types(inits, parser.result_types() if parser.accept("->") else ())
        lowers, uppers, steps = bounds
        loop = cls(lowers, uppers, steps, inits)
        yield parser.region(loop.body, counters)
        return parser.apply_attributes(loop, parser.optional_attributes())

    def print_syntax(self, printer: Printer) -> Printed:
        values = printer.values
        head = (
            f" ({values(self.induction_variables)}) = ({values(self.lowers)})"
            f" to ({values(self.uppers)}) step ({values(self.steps)})"
        )
        if self.inits:
            head += f" init ({values(self.inits)}) -> ({printer.types_of(self.inits)})"
        body = printer.region(self.body, entry_arguments=False)
        return [head + " ", body, printer.attributes(self)]


def _grid(ranges: Sequence[range]) -> Iterator[list[int]]:
    """Each point in row-major order. `itertools.product` would first list every range."""
    point = [each.start for each in ranges]
    while all(value in each for value, each in zip(point, ranges, strict=True)):
        yield list(point)
        axis = len(ranges) - 1
        point[axis] += ranges[axis].step
        while axis and point[axis] not in ranges[axis]:
            point[axis] = ranges[axis].start
            axis -= 1
            point[axis] += ranges[axis].step
