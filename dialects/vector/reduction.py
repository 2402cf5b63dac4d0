"""Reductions, and `vector.mask`, which leaves lanes out of one."""

import itertools
from collections.abc import Hashable
from contextvars import ContextVar
from typing import Annotated, Any, Self

from irkit.core import (
    POISON,
    Attribute,
    Builder,
    CannotEvaluate,
    HandlesPoison,
    NoEffects,
    Operand,
    Operands,
    OptionalOperand,
    Parser,
    ParsingRegions,
    Printer,
    Pure,
    Region,
    Result,
    ReturnLike,
    ValueLike,
    as_value,
    given,
    infer,
    region,
    same_as,
)
from irkit.core.builtin import FloatType
from irkit.core.evaluation import Evaluation, RunRegion
from irkit.dialects.arith import FastMath, WithFastMath
from irkit.dialects.meaning.reduction import CombiningKind as CombiningKind
from irkit.dialects.meaning.reduction import reduce_lanes
from irkit.dialects.vector.dialect import (
    MaskVector,
    NumberVector,
    element_of,
    is_flat_vector,
    mask_for,
    vector,
)

# The mask is an operand of the op around the reduction, so it cannot arrive as an argument.
_running_mask: ContextVar[tuple[Any, ...] | None] = ContextVar("running_mask", default=None)


class KindAttr(Attribute, dialect=vector, name="kind"):
    kind: CombiningKind


class Reduction(
    WithFastMath,
    Pure,
    HandlesPoison,
    dialect=vector,
    name="reduction",
    syntax=" <{kind}>, {source}{?, {accumulator}}{? fastmath<{fastmath}>}"
    " : {source.type} into {result.type}",
):
    """Combines the accumulator and then each lane, in that order unless `reassoc` is set."""

    kind: Annotated[CombiningKind, KindAttr]
    source: Operand[NumberVector]
    accumulator: OptionalOperand = same_as("result", default=None)
    result: Result = infer("source", element_of)

    @property
    def is_masked(self) -> bool:
        return isinstance(self.parent_op, Mask)

    def check(self) -> None:
        if not self.kind.accepts(self.result.type):
            raise self.error(f"cannot combine {self.result.type} lanes by '{self.kind.value}'")

    def signature(self, operands: Hashable = None, commutes: bool = False) -> Hashable:
        """Under a mask, it equals no other reduction."""
        return super().signature(operands, commutes), self.parent_op if self.is_masked else None

    def is_speculatable(self) -> bool:
        return not self.is_masked

    def evaluate(self, source: tuple[Any, ...], *accumulator: Any) -> Any:
        lanes = [*accumulator, *self._counted(source)]
        # As in MLIR, a sum of floats starts from 0.0, which shows if all lanes are -0.0.
        is_float_sum = self.kind is CombiningKind.add and isinstance(self.result.type, FloatType)
        if is_float_sum and not accumulator:
            lanes.insert(0, 0.0)
        return reduce_lanes(self, self.kind, lanes)

    def _counted(self, source: tuple[Any, ...]) -> tuple[Any, ...]:
        if not self.is_masked:
            return source
        mask = _running_mask.get()
        if mask is None:
            raise CannotEvaluate("the reduction's value depends on the mask around it")
        return (POISON,) if POISON in mask else tuple(itertools.compress(source, mask))


class Yield(
    ReturnLike,
    NoEffects,
    dialect=vector,
    name="yield",
    syntax="{attrs}{? {values} : {values.type}}",
):
    """Ends the region of a `vector.mask`."""

    values: Operands = given(default=())

    def check(self) -> None:
        if not isinstance(self.parent_op, Mask):
            raise self.error("must be directly inside a 'vector.mask'")


class Mask(Pure, dialect=vector, name="mask"):
    """Runs the reduction in its region on the lanes that are on. `Mask.build` makes both."""

    mask: Operand[MaskVector]
    result: Result = given(alias="type")
    body: Region = region(terminator=Yield)

    @classmethod
    def build(
        cls,
        mask: ValueLike,
        kind: CombiningKind,
        source: ValueLike,
        accumulator: ValueLike | None = None,
        *,
        fastmath: FastMath = FastMath.none,
    ) -> Self:
        masked = cls(mask, as_value(source).type.element_type)
        with Builder.at_end(masked.body.add_block(), location=masked):
            Yield([Reduction(kind, source, accumulator, fastmath=fastmath)])
        return masked

    @property
    def reduction(self) -> Reduction:
        first = self.body.entry.first
        if not isinstance(first, Reduction) or first.next is not self.body.entry.last:
            raise self.error("must hold exactly one 'vector.reduction'; no other op can be masked")
        return first

    def check(self) -> None:
        reduction = self.reduction
        if self.body.entry.arguments:
            raise self.error("must have a block with no arguments")
        if self.body.entry.terminator.operands != reduction.results:
            raise self.error("must yield the result of its reduction")
        if self.result.type is not reduction.result.type:
            raise self.error(f"gives {reduction.result.type}, not {self.result.type}")
        source = reduction.source.type
        if is_flat_vector(source) and self.mask.type is not mask_for(source):
            raise self.error(f"cannot mask {source} by {self.mask.type}")

    def evaluate(self, mask: tuple[Any, ...]) -> Evaluation:
        _running_mask.set(mask)
        try:
            return (yield RunRegion(self.body))
        finally:
            _running_mask.set(None)

    @classmethod
    def parse_syntax(cls, parser: Parser) -> ParsingRegions[Self]:
        mask = parser.operand()
        if parser.at(","):
            raise parser.error("only a reduction can be masked, and it takes no pass-through value")
        masked = cls(mask, mask.type)
        yield parser.region(masked.body)
        attributes = parser.optional_attributes()
        parser.expect(":")
        parser.check_type(mask, parser.type())
        if not parser.accept("->"):
            raise parser.expected("'->' and the type of a reduction; no other op can be masked")
        masked.result.set_type(parser.type())
        # The text may leave out the terminator, though it has an operand.
        last = masked.body.first and masked.body.first.last
        if last and not isinstance(last, Yield):
            with Builder.after(last, location=last):
                Yield(last.results)
        return parser.apply_attributes(masked, attributes)

    def print_syntax(self, printer: Printer) -> str:
        reduction = self.reduction
        return (
            f" {printer.names[self.mask]} {{ {reduction.name}{reduction.print_syntax(printer)} }}"
            f"{printer.attributes(self)} : {self.mask.type} -> {self.result.type}"
        )
