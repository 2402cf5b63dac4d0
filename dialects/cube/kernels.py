"""Entry points."""

import math
from collections.abc import Sequence
from typing import Self

from irkit.core import (
    FunctionLike,
    NoEffects,
    Op,
    Parser,
    ParsingRegions,
    Printed,
    Printer,
    Region,
    ReturnLike,
    SymbolName,
    Type,
    Value,
    region,
)
from irkit.core.builtin import FunctionType
from irkit.core.text.functions import Signature, parse_signature, signature_text
from irkit.core.text.lexical import symbol_text
from irkit.dialects.cube.buffers import BufferType, Space
from irkit.dialects.cube.dialect import cube, is_scalar

MOST_UNITS = 1024


class Kernel(FunctionLike, dialect=cube, name="kernel"):
    """What every unit of a launch runs. `Kernel.build` adds the entry block."""

    sym_name: SymbolName
    function_type: FunctionType
    cube_dim: tuple[int, ...]
    body: Region = region()

    @classmethod
    def build(cls, name: str, inputs: Sequence[Type], cube_dim: Sequence[int]) -> Self:
        kernel = cls(name, FunctionType(tuple(inputs), ()), tuple(cube_dim))
        kernel.body.add_block(inputs)
        return kernel

    @property
    def arguments(self) -> tuple[Value, ...]:
        return self.body.entry.arguments

    @property
    def unit_count(self) -> int:
        return math.prod(self.cube_dim)

    def call_type(self) -> FunctionType:
        return self.function_type

    def check(self) -> None:
        if len(self.cube_dim) != 3 or min(self.cube_dim) < 1:
            raise self.error(f"needs three positive sizes in cube_dim, not {list(self.cube_dim)}")
        if self.unit_count > MOST_UNITS:
            raise self.error(f"has {self.unit_count} units in a cube; the most is {MOST_UNITS}")
        if self.function_type.outputs:
            raise self.error("cannot have results; write them to a buffer")
        for type in self.function_type.inputs:
            is_global = isinstance(type, BufferType) and type.space is Space.global_
            if not is_global and not is_scalar(type):
                raise self.error(f"takes global buffers and numbers, not {type}")

    @classmethod
    def parse_syntax(cls, parser: Parser) -> ParsingRegions[Self]:
        name = parser.symbol_name()
        signature, arguments = parse_signature(parser)
        if signature.argument_attributes:
            raise parser.error("the parameters of a kernel have no attributes")
        parser.expect("cube_dim")
        kernel = cls(name, signature.type, tuple(parser.delimited("[]", parser.integer)))
        parser.apply_attributes(kernel, parser.optional_attributes(keyword=True))
        yield parser.region(kernel.body, arguments)
        return kernel

    def print_syntax(self, printer: Printer) -> Printed:
        signature = signature_text(printer, Signature(self.function_type), self.body)
        shown = ("sym_name", "function_type", "cube_dim")
        head = (
            f" {symbol_text(self.sym_name)}{signature} cube_dim {list(self.cube_dim)}"
            f"{printer.attributes(self, shown, keyword=True)} "
        )
        return [head, printer.region(self.body, entry_arguments=False)]


class Return(ReturnLike, NoEffects, dialect=cube, name="return", syntax=""):
    """Ends a kernel's body. To leave from inside a loop or condition, use `cube.exit`."""

    def check(self) -> None:
        if not isinstance(self.parent_op, Kernel):
            raise self.error("must be directly inside a 'cube.kernel'")


def enclosing_kernel(op: Op) -> Kernel | None:
    return next((each for each in op.ancestors() if isinstance(each, Kernel)), None)
