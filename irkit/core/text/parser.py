"""What an op's `parse_syntax` reads with: operands, successors, arguments and regions."""

from __future__ import annotations

import re
from collections.abc import Generator, Mapping, Sequence
from typing import TypeAlias, TypeVar

import attrs

from irkit.core.errors import plural
from irkit.core.ir.attribute import Attribute, Type
from irkit.core.ir.block import Block
from irkit.core.ir.operation import Op
from irkit.core.ir.region import Region
from irkit.core.ir.value import Value
from irkit.core.location import SourceFile
from irkit.core.text.attribute_parser import AttributeParser
from irkit.core.text.lexical import BLANK, RESULTS_AHEAD, SUFFIX
from irkit.core.text.scanner import token
from irkit.core.text.scopes import UNKNOWN_TYPE, Scopes

OpT = TypeVar("OpT", bound=Op)

_use = token(rf"%({SUFFIX}(?:#[0-9]+)?)")
_definition = token(f"%({SUFFIX})")
_typed_definition = token(f"%({SUFFIX}){BLANK}:")
_comma_before_use = token(r",(?=\s*%)")
_operand_ahead = re.compile(f"%(?!{RESULTS_AHEAD})").match
block_label = token(rf"\^({SUFFIX})")


@attrs.define(on_setattr=attrs.setters.NO_OP)
class Argument:
    """An argument of a region's entry block, which the op's own syntax declares."""

    name: str
    position: int
    type: Type = UNKNOWN_TYPE
    location_position: int | None = None


@attrs.frozen
class RegionRequest:
    region: Region
    arguments: Sequence[Argument]


# A `parse_syntax` with regions is a generator, so that nesting takes no stack.
ParsingRegions: TypeAlias = Generator[RegionRequest, None, OpT]
Parsing: TypeAlias = OpT | ParsingRegions[OpT]


class Parser(AttributeParser):
    def __init__(self, source: SourceFile, allow_unregistered: bool = False) -> None:
        super().__init__(source, allow_unregistered)
        self.scopes = Scopes(self)
        self.op_start = 0
        self.mentions: list[Value | Block] = []

    # Operands

    def at_operand(self) -> bool:
        return _operand_ahead(self.text, self.position) is not None

    def operand(self) -> Value:
        """A use of a value. If it is defined further on, `check_type` gives it its type."""
        use = self.require(_use, "a value such as '%x'")
        value = self.scopes.values.get(use[1]) or self.scopes.use(use[1], use.start())
        self.mentions.append(value)
        return value

    def operands(self) -> tuple[Value, ...]:
        """Any number of operands with commas between."""
        if not self.at_operand():
            return ()
        values = [self.operand()]
        while self.take(_comma_before_use):
            values.append(self.operand())
        return tuple(values)

    def typed_operands(self) -> tuple[Value, ...]:
        """`%a, %b : i32, f32`, or nothing."""
        values = self.operands()
        if values:
            self.expect(":")
            self.check_types(values, self.types())
        return values

    def check_type(self, value: Value, type: Type) -> None:
        """Require `value` to have the `type` that the text gives it."""
        if value._type is type:
            return
        if value._type is UNKNOWN_TYPE:
            value._type = type
            return
        problem = f"{self._spelling(value)} is used as {type}, but has the type {value._type}"
        error = self.error(problem, self._position_of(value))
        raise error.note("defined here", value.location) if value.block else error

    def check_types(
        self, values: Sequence[Value] | Value | None, types: Sequence[Type] | Type | None
    ) -> None:
        """`check_type` for each value. One type serves for all."""
        if values is None or isinstance(values, Value):
            values = (values,) if values else ()
        if types is None or isinstance(types, Type):
            types = (types,) * len(values) if types else ()
        if len(values) != len(types):
            counts = f"{plural(len(values), 'operand')}, but {plural(len(types), 'type')}"
            raise self.error(f"the op has {counts} for them", self.op_start)
        for number, value in enumerate(values):
            if value._type is not types[number]:
                self.check_type(value, types[number])

    def require_defined(self, values: Sequence[Value] | Value | None) -> None:
        """Require a type that the text does not give to be known already."""
        for value in values if isinstance(values, Sequence) else [values]:
            if value and value._type is UNKNOWN_TYPE:
                problem = f"%{value._name} must be defined before this op, which needs its type"
                raise self.error(problem, self._position_of(value))

    def _spelling(self, value: Value) -> str:
        known = (name for name, other in self.scopes.values.items() if other is value)
        return f"%{next(known, value._name)}"

    def _position_of(self, value: Value) -> int:
        use = re.compile(re.escape(self._spelling(value)) + r"(?![\w$.-])")
        found = use.search(self.text, self.op_start, self.position)
        return found.start() if found else self.op_start

    # Successors

    def successor(self) -> Block:
        label = self.require(block_label, "a block such as '^bb1'")
        block = self.scopes.current.block_named(label[1], label.start())
        self.mentions.append(block)
        return block

    def successors(self) -> tuple[Block, ...]:
        return tuple(self.separated(self.successor)) if self.at("^") else ()

    def successor_with_operands(self) -> tuple[Block, tuple[Value, ...]]:
        """`^bb1` or `^bb1(%a, %b : i32, f32)`."""
        block = self.successor()
        if not self.accept("("):
            return block, ()
        values = self.typed_operands()
        self.expect(")")
        return block, values

    # Regions

    def argument(self) -> Argument:
        """`%x`. The caller sets its `type`."""
        name = self.require(_definition, "an argument such as '%x'")
        return Argument(name[1], name.start(), UNKNOWN_TYPE, self.skip_location())

    def typed_argument(self) -> Argument:
        """`%x: i32`."""
        name = self.take(_typed_definition)
        if name is None:
            self.argument()
            raise self.expected("':'")
        return Argument(name[1], name.start(), self.type(), self.skip_location())

    def argument_location(self, argument: Argument) -> None:
        """Read any `loc(...)` of the argument."""
        argument.location_position = self.skip_location() or argument.location_position

    def skip_location(self) -> int | None:
        """Pass over a `loc(...)`, which may use aliases from the end of the file, and say where."""
        if not self.text.startswith("loc", self.position) or not self.accept("loc"):
            return None
        start = self.position
        self.bracketed_text("(")
        return start

    def region(self, region: Region, arguments: Sequence[Argument] = ()) -> RegionRequest:
        """Yield this to have `{ ... }` read into the empty `region`."""
        return RegionRequest(region, arguments)

    def apply_attributes(self, op: OpT, attributes: Mapping[str, Attribute]) -> OpT:
        """Give `op` a dictionary that was read, in which its own attribute fields may be."""
        if attributes:
            stored = op.declaration.read_properties({}, attributes, op._properties)
            op._properties, op._attributes = stored
        return op
