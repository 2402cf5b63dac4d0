"""A branch on an integer, for cf and the LLVM dialect."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NamedTuple, Self

from irkit.core import (
    POISON,
    Block,
    Branch,
    Operand,
    Operands,
    Parser,
    Successor,
    UndefinedBehavior,
    Value,
    ValueLike,
    as_value,
    given,
    prop,
)
from irkit.core.builtin import DenseElementsAttr, IntegerType, VectorType, i32


class Case(NamedTuple):
    value: int
    target: Block
    arguments: Sequence[Value] = ()


class MultiwayBranch(Branch):
    """Goes to the target of the first case that equals `flag`, or else to `default_target`.

    `build` takes a list of `Case`.
    """

    flag: Operand[IntegerType]
    default_target: Successor
    default_arguments: Operands = given(default=())
    case_targets: tuple[Block, ...] = given(default=())
    case_arguments: Operands = given(default=())
    case_operand_segments: tuple[Annotated[int, i32], ...] = prop(default=())
    case_values: DenseElementsAttr | None = prop(default=None)

    @classmethod
    def build(
        cls,
        flag: ValueLike,
        default_target: Block,
        default_arguments: Sequence[ValueLike] = (),
        cases: Iterable[tuple[int, Block, Sequence[Value]]] = (),
    ) -> Self:
        listed = [Case(*case) for case in cases]
        values = None
        if listed:
            type = as_value(flag).type
            bits = [type.unsigned(case.value) for case in listed]
            values = DenseElementsAttr.from_bits(bits, VectorType((len(bits),), type))
        return cls(
            flag,
            default_target,
            default_arguments,
            tuple(case.target for case in listed),
            [argument for case in listed for argument in case.arguments],
            tuple(len(case.arguments) for case in listed),
            values,
        )

    @property
    def values(self) -> tuple[int, ...]:
        """The value of each case."""
        return self.case_values.values if self.case_values else ()

    @property
    def cases(self) -> list[Case]:
        return list(map(Case, self.values, self.case_targets, self.successor_operands()[1:]))

    def successor_operands(self) -> list[tuple[Value, ...]]:
        flat = self.case_arguments
        starts = itertools.accumulate(self.case_operand_segments, initial=0)
        by_case = [flat[start:end] for start, end in itertools.pairwise(starts)]
        return [self.default_arguments, *by_case]

    def set_successor_operands(self, operands: Sequence[Sequence[Value]]) -> None:
        self.default_arguments, *by_case = operands
        self.case_arguments = [value for values in by_case for value in values]
        self.case_operand_segments = tuple(map(len, by_case))

    def check(self) -> None:
        count, segments = len(self.case_targets), self.case_operand_segments
        if self.case_values and self.case_values.type.element_type is not self.flag.type:
            raise self.error(f"needs case values of the flag's type, {self.flag.type}")
        if len(self.values) != count:
            raise self.error(f"has {count} case targets, but {len(self.values)} case values")
        fits = len(segments) == count and sum(segments) == len(self.case_arguments)
        if not fits or min(segments, default=0) < 0:
            raise self.error("has 'case_operand_segments' that do not fit its cases and operands")

    def evaluate(self, flag: Any, *arguments: Any) -> int:
        if flag is POISON:
            raise UndefinedBehavior("switch on a poison value")
        return self.values.index(flag) + 1 if flag in self.values else 0


def parse_flag(parser: Parser) -> Value[IntegerType]:
    """`%flag : i32`."""
    flag = parser.operand()
    parser.expect(":")
    if not isinstance(type := parser.type(), IntegerType):
        raise parser.error(f"a switch needs an integer, not {type}", parser.op_start)
    parser.check_type(flag, type)
    return flag


def parse_case(parser: Parser, type: IntegerType) -> Case:
    """`7: ^target(%a : i32)`."""
    start, value = parser.position, parser.integer()
    if not -(type.mask + 1) // 2 <= value <= type.mask:
        raise parser.error(f"the case {value} does not fit in {type}", start)
    parser.expect(":")
    return Case(value, *parser.successor_with_operands())
