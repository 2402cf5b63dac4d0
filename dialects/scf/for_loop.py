"""`scf.for`."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

from irkit.core import (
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
    Type,
    TypeConstraint,
    Value,
    ValueLike,
    given,
    infer,
    prop,
    region,
    same_as,
)
from irkit.core.builtin import index
from irkit.core.evaluation import Evaluation, RunRegion
from irkit.core.interfaces.loops import Bounds, CountedLoop
from irkit.dialects.meaning.constraints import is_signless
from irkit.dialects.scf.dialect import (
    Yield,
    assignments_text,
    counter_range,
    parse_assignments,
    scf,
    type_assignments,
)

_Counter = Annotated[
    Type,
    TypeConstraint("a signless integer or index", lambda type: type is index or is_signless(type)),
]


class For(CountedLoop, RegionBranch, RecursiveEffects, dialect=scf, name="for"):
    """Counts from `lower` up to `upper` by a positive `step`, and carries values between trips.

    `For.build` adds the body's block, which you end with `Yield`.
    """

    lower: Operand[_Counter]
    upper: Operand[_Counter] = same_as("lower")
    step: Operand[_Counter] = same_as("lower")
    inits: Operands = given(default=())
    outputs: Results = infer("inits")
    unsigned: bool = prop(name="unsignedCmp", default=False, kw_only=True)
    body: Region = region(terminator=Yield)

    @classmethod
    def build(
        cls,
        lower: ValueLike,
        upper: ValueLike,
        step: ValueLike,
        inits: Sequence[ValueLike] = (),
        *,
        unsigned: bool = False,
    ) -> Self:
        loop = cls(lower, upper, step, inits, unsigned=unsigned)
        loop.body.add_block(value.type for value in (loop.lower, *loop.inits))
        return loop

    @property
    def induction_variable(self) -> Value:
        return self.body.entry.arguments[0]

    @property
    def carried(self) -> tuple[Value, ...]:
        """The body's arguments for the values that are carried."""
        return self.body.entry.arguments[1:]

    def check(self) -> None:
        if not self.body.entry.arguments or self.induction_variable.type is not self.lower.type:
            raise self.error(f"needs a counter of type {self.lower.type} as its first argument")

    def edges_from(self, source: Op) -> list[RegionEdge]:
        field = "inits" if source is self else "values"
        return [
            RegionEdge(source, field, self.body, self.carried),
            RegionEdge(source, field, None, self.outputs),
        ]

    def bounds(self) -> Bounds:
        return Bounds(self.lower, self.upper, self.step, self.unsigned)

    def set_bounds(self, bounds: Bounds) -> None:
        self.lower, self.upper, self.step = bounds.lower, bounds.upper, bounds.step

    def counter_values(self, lower: int, upper: int, step: int) -> range:
        """The counter in each trip, read as unsigned if the loop is. It never wraps around."""
        if self.unsigned:
            counter: Any = self.lower.type
            lower, upper, step = map(counter.unsigned, (lower, upper, step))
        return counter_range(lower, upper, step)

    def evaluate(self, lower: int, upper: int, step: int, *carried: Any) -> Evaluation:
        counter: Any = self.lower.type
        for value in self.counter_values(lower, upper, step):
            carried = yield RunRegion(self.body, (counter.normalize(value), *carried))
        return carried

    @classmethod
    def parse_syntax(cls, parser: Parser) -> ParsingRegions[Self]:
        unsigned = parser.accept("unsigned")
        counter = parser.argument()
        bounds = []
        for keyword in ("=", "to", "step"):
            parser.expect(keyword)
            bounds.append(parser.operand())
        carried, inits = parse_assignments(parser) if parser.accept("iter_args") else ([], [])
        type_assignments(
            parser, carried, inits, parser.result_types() if parser.accept("->") else ()
        )
        counter.type = parser.type() if parser.accept(":") else index
        parser.check_types(bounds, counter.type)
        lower, upper, step = bounds
        loop = cls(lower, upper, step, inits, unsigned=unsigned)
        yield parser.region(loop.body, [counter, *carried])
        return parser.apply_attributes(loop, parser.optional_attributes())

    def print_syntax(self, printer: Printer) -> Printed:
        names = printer.names
        head = (
            f"{' unsigned' if self.unsigned else ''} {names[self.induction_variable]} = "
            f"{names[self.lower]} to {names[self.upper]} step {names[self.step]}"
        )
        if self.inits or self.carried:
            assignments = assignments_text(printer, self.carried, self.inits)
            head += f" iter_args{assignments} -> ({printer.types_of(self.inits)})"
        if self.lower.type is not index:
            head += f" : {self.lower.type}"
        body = printer.region(self.body, entry_arguments=False)
        return [head + " ", body, printer.attributes(self, ["unsigned"])]
