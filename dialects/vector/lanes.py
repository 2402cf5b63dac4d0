"""Reading, replacing and rearranging lanes. Poison stays in the lanes that have it."""

from collections.abc import Sequence
from typing import Any, Self

from irkit.core import (
    POISON,
    HandlesPoison,
    Operand,
    Operands,
    Parser,
    Printer,
    Pure,
    Result,
    Type,
    Value,
    ValueLike,
    as_value,
    given,
    infer,
)
from irkit.core.builtin import Index, VectorType, index
from irkit.dialects.vector.dialect import FlatVector, vector

# The position that MLIR writes for a lane whose value does not matter.
POISON_LANE = -1
# In `static_position`, it stands for an operand.
_DYNAMIC = -(1 << 63)


def _split_position(
    entries: Sequence[int | ValueLike],
) -> tuple[list[Value], tuple[int, ...]]:
    dynamic = [as_value(entry) for entry in entries if not isinstance(entry, int)]
    return dynamic, tuple(entry if isinstance(entry, int) else _DYNAMIC for entry in entries)


def _parse_position(parser: Parser) -> tuple[list[Value], tuple[int, ...]]:
    entries = parser.delimited(
        "[]", lambda: parser.operand() if parser.at("%") else parser.integer()
    )
    dynamic, static = _split_position(entries)
    parser.check_types(dynamic, index)
    return dynamic, static


def _position(op: "Extract | Insert") -> int | Value | None:
    if op.dynamic_position:
        return op.dynamic_position[0]
    return op.static_position[0] if op.static_position else None


def _position_text(op: "Extract | Insert", printer: Printer) -> str:
    dynamic = iter(op.dynamic_position)
    entries = [
        printer.names[next(dynamic)] if entry == _DYNAMIC else str(entry)
        for entry in op.static_position
    ]
    return f"[{', '.join(entries)}]"


def _check_position(op: "Extract | Insert", whole: VectorType, part: Type) -> None:
    if len(op.static_position) > 1:
        raise op.error(f"has {len(op.static_position)} positions, but {whole} has one dimension")
    if len(op.dynamic_position) != op.static_position.count(_DYNAMIC):
        raise op.error("needs exactly one operand for each dynamic position")
    if isinstance(op.position, int) and not POISON_LANE <= op.position < whole.element_count:
        raise op.error(f"has the position {op.position}, which is outside {whole}")
    expected = whole if op.position is None else whole.element_type
    if part is not expected:
        raise op.error(f"reaches a {expected} at its position in {whole}, not a {part}")


def _is_lane(position: Any, lanes: Sequence[Any]) -> bool:
    return position is not POISON and 0 <= position < len(lanes)


class Extract(Pure, HandlesPoison, dialect=vector, name="extract"):
    """The lane at a position; poison outside the vector. `Extract.build(v, 2)` makes one."""

    source: Operand[FlatVector]
    dynamic_position: Operands[Index]
    static_position: tuple[int, ...]
    result: Result = given(alias="type")

    @classmethod
    def build(cls, source: ValueLike, position: int | ValueLike) -> Self:
        return cls(source, *_split_position([position]), as_value(source).type.element_type)

    @property
    def position(self) -> int | Value | None:
        """None stands for the whole vector."""
        return _position(self)

    def check(self) -> None:
        _check_position(self, self.source.type, self.result.type)

    def evaluate(self, source: tuple[Any, ...], *dynamic: Any) -> Any:
        if not self.static_position:
            return source
        (position,) = dynamic or self.static_position
        return source[position] if _is_lane(position, source) else POISON

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        source = parser.operand()
        dynamic, static = _parse_position(parser)
        attributes = parser.optional_attributes()
        parser.expect(":")
        type = parser.type()
        parser.expect("from")
        parser.check_type(source, parser.type())
        return parser.apply_attributes(cls(source, dynamic, static, type), attributes)

    def print_syntax(self, printer: Printer) -> str:
        return (
            f" {printer.names[self.source]}{_position_text(self, printer)}"
            f"{printer.attributes(self, ['static_position'])}"
            f" : {self.result.type} from {self.source.type}"
        )


class Insert(Pure, HandlesPoison, dialect=vector, name="insert"):
    """`dest` with one lane replaced; all poison outside it. `Insert.build(x, v, 2)` makes one."""

    value: Operand
    dest: Operand[FlatVector]
    dynamic_position: Operands[Index]
    static_position: tuple[int, ...]
    result: Result[FlatVector] = infer("dest")

    @classmethod
    def build(cls, value: ValueLike, dest: ValueLike, position: int | ValueLike) -> Self:
        return cls(value, dest, *_split_position([position]))

    @property
    def position(self) -> int | Value | None:
        """None stands for the whole vector."""
        return _position(self)

    def check(self) -> None:
        _check_position(self, self.dest.type, self.value.type)

    def evaluate(self, value: Any, dest: tuple[Any, ...], *dynamic: Any) -> Any:
        if not self.static_position:
            return value
        (position,) = dynamic or self.static_position
        if not _is_lane(position, dest):
            return POISON
        return (*dest[:position], value, *dest[position + 1 :])

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        value = parser.operand()
        parser.expect(",")
        dest = parser.operand()
        dynamic, static = _parse_position(parser)
        attributes = parser.optional_attributes()
        parser.expect(":")
        parser.check_type(value, parser.type())
        parser.expect("into")
        parser.check_type(dest, parser.type())
        return parser.apply_attributes(cls(value, dest, dynamic, static), attributes)

    def print_syntax(self, printer: Printer) -> str:
        return (
            f" {printer.values([self.value, self.dest])} {_position_text(self, printer)}"
            f"{printer.attributes(self, ['static_position'])}"
            f" : {self.value.type} into {self.dest.type}"
        )


class Shuffle(Pure, HandlesPoison, dialect=vector, name="shuffle"):
    """The lanes that `mask` picks from `first` and `second` laid end to end; poison for -1."""

    first: Operand[FlatVector]
    second: Operand[FlatVector]
    mask: tuple[int, ...]
    result: Result[FlatVector] = given(alias="type")

    @classmethod
    def build(cls, first: ValueLike, second: ValueLike, mask: Sequence[int]) -> Self:
        type = VectorType((len(mask),), as_value(first).type.element_type)
        return cls(first, second, tuple(mask), type)

    def check(self) -> None:
        first, second = self.first.type, self.second.type
        if first.element_type is not second.element_type:
            raise self.error(f"cannot mix the lanes of {first} and {second}")
        if self.result.type.shape != (len(self.mask),):
            raise self.error(f"picks {len(self.mask)} lanes, which do not make {self.result.type}")
        if self.result.type.element_type is not first.element_type:
            raise self.error(f"cannot make {self.result.type} from the lanes of {first}")
        count = first.element_count + second.element_count
        for position in self.mask:
            if not POISON_LANE <= position < count:
                raise self.error(f"picks lane {position}, but its operands have {count} lanes")

    def evaluate(self, first: tuple[Any, ...], second: tuple[Any, ...]) -> tuple[Any, ...]:
        lanes = first + second
        return tuple([POISON if at == POISON_LANE else lanes[at] for at in self.mask])

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        first = parser.operand()
        parser.expect(",")
        second = parser.operand()
        mask = parser.delimited("[]", parser.integer)
        attributes = parser.optional_attributes()
        parser.expect(":")
        parser.check_types([first, second], parser.types())
        if not mask or not isinstance(first.type, VectorType):
            raise parser.error("a shuffle picks at least one lane from vectors", parser.op_start)
        return parser.apply_attributes(cls.build(first, second, mask), attributes)

    def print_syntax(self, printer: Printer) -> str:
        return (
            f" {printer.values(self.operands)} [{', '.join(map(str, self.mask))}]"
            f"{printer.attributes(self, ['mask'])} : {printer.types_of(self.operands)}"
        )
