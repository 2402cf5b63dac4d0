"""Codecs: how a Python value in a field is checked, written, read and held as an attribute."""

from __future__ import annotations

import enum
import functools
import operator
import struct
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from irkit.core.errors import IRError, suggestion
from irkit.core.ir.attribute import Attribute, Type
from irkit.core.text.lexical import quote, symbol_text

if TYPE_CHECKING:
    from irkit.core.text.attribute_parser import AttributeParser


@functools.cache
def _builtin() -> Any:
    # The builtin attributes are themselves declared with codecs.
    from irkit.core import builtin

    return builtin


class Codec:
    """Subclass it, and annotate a field `Annotated[T, codec]`, to give the field its own syntax."""

    description = "a value"
    holds: Any = object
    has_float = False

    def coerce(self, value: Any) -> Any:
        """The value to store for what a user passed; raises `IRError` if it does not suit."""
        if not isinstance(value, self.holds):
            raise self.mismatch(value)
        return value

    def usual_class(self) -> Any:
        """A class, or a tuple of them, whose instances `coerce` returns as they are."""
        return self.holds if type(self).coerce in (Codec.coerce, AttributeCodec.coerce) else None

    def mismatch(self, value: object) -> IRError:
        return IRError(f"expected {self.description}, but got {value!r}")

    def key(self, value: Any) -> Hashable:
        """What interning compares, for a codec that `has_float`."""
        return value  # type: ignore[no-any-return]

    def starts(self, parser: AttributeParser) -> bool:
        """Whether the text ahead is such a value; decides optional groups and empty lists."""
        return not parser.at_closer()

    def parse(self, parser: AttributeParser) -> Any:
        return self.from_attribute(parser.attribute())

    def format(self, value: Any) -> str:
        return str(self.to_attribute(value))

    def to_attribute(self, value: Any) -> Attribute | None:
        """The value in the generic form; None leaves it out."""
        return value  # type: ignore[no-any-return]

    def from_attribute(self, attribute: Attribute) -> Any:
        return self.coerce(attribute)

    def _unwrap(self, attribute: Attribute, cls: type) -> Any:
        if not isinstance(attribute, cls):
            raise self.mismatch(attribute)
        return attribute


class PlainCodec(Codec):
    """A value with no syntax of its own, for classes that print themselves."""

    def __init__(self, holds: type) -> None:
        self.holds = holds
        self.description = holds.__name__


class AttributeCodec(Codec):
    def __init__(self, classes: tuple[type[Attribute], ...]) -> None:
        self.holds = classes
        self.description = " or ".join(cls.__name__ for cls in classes)
        self._only_types = all(issubclass(cls, Type) for cls in classes)

    def coerce(self, value: Any) -> Any:
        if isinstance(value, self.holds):
            return value
        if isinstance(value, Attribute) and any(cls in value.interfaces for cls in self.holds):
            return value
        raise self.mismatch(value)

    def starts(self, parser: AttributeParser) -> bool:
        return parser.at_type() if self._only_types else parser.at_attribute()

    def parse(self, parser: AttributeParser) -> Any:
        if self._only_types:
            return self.coerce(parser.type())
        first = parser.peek()
        if first == "<" and len(self.holds) == 1 and self.holds[0].declaration.name:
            return self.holds[0].parse_syntax(parser)
        if first == '"' and self.holds == (_builtin().StringAttr,):
            return _builtin().StringAttr(parser.string())
        return self.coerce(parser.attribute())


class IntegerCodec(Codec):
    description = "an integer"

    def __init__(self, stored_type: Any = None) -> None:
        self.stored_type = stored_type

    def usual_class(self) -> Any:
        is_plain = self.stored_type is None and type(self).coerce is IntegerCodec.coerce
        return int if is_plain else None

    def coerce(self, value: Any) -> int:
        if type(value) is not int:
            if not hasattr(value, "__index__"):
                raise self.mismatch(value)
            value = int(operator.index(value))
        if self.stored_type is not None and self.stored_type.normalize(value) != value:
            raise IRError(f"{value} does not fit in {self.stored_type}")
        return value  # type: ignore[no-any-return]

    def starts(self, parser: AttributeParser) -> bool:
        return parser.at_number()

    def parse(self, parser: AttributeParser) -> int:
        return self.coerce(parser.integer())

    def format(self, value: int) -> str:
        return str(value)

    def to_attribute(self, value: int) -> Attribute:
        return _builtin().IntegerAttr(value, self.stored_type or _builtin().i64)  # type: ignore[no-any-return]

    def from_attribute(self, attribute: Attribute) -> int:
        return self.coerce(self._unwrap(attribute, _builtin().IntegerAttr).value)


class FloatCodec(Codec):
    description = "a float"
    holds = (int, float)
    has_float = True

    def coerce(self, value: Any) -> float:
        return float(super().coerce(value))

    def key(self, value: float) -> Hashable:
        return struct.pack("<d", value)

    def starts(self, parser: AttributeParser) -> bool:
        return parser.at_number()

    def parse(self, parser: AttributeParser) -> Any:
        return parser.typed_literal(_builtin().f64).value  # type: ignore[attr-defined]

    def format(self, value: float) -> str:
        return _builtin().FloatAttr.from_value(value, _builtin().f64).literal  # type: ignore[no-any-return]


class BoolCodec(Codec):
    """In the generic form a unit attribute that is there or not, unless it is stored as an i1."""

    description = "True or False"
    holds = bool

    def __init__(self, as_unit: bool) -> None:
        self.as_unit = as_unit

    def starts(self, parser: AttributeParser) -> bool:
        return parser.peek_keyword() in ("true", "false")

    def parse(self, parser: AttributeParser) -> bool:
        return parser.one_of(("true", "false")) == "true"

    def format(self, value: bool) -> str:
        return "true" if value else "false"

    def to_attribute(self, value: bool) -> Any:
        if self.as_unit:
            return _builtin().UnitAttr() if value else None
        return _builtin().bool_attribute(value)

    def from_attribute(self, attribute: Attribute) -> bool:
        if self.as_unit and attribute is _builtin().UnitAttr():
            return True
        return bool(self._unwrap(attribute, _builtin().IntegerAttr).value)


class StringCodec(Codec):
    description = "a string"
    holds = str

    def starts(self, parser: AttributeParser) -> bool:
        return parser.at('"')

    def parse(self, parser: AttributeParser) -> str:
        return parser.string()

    def format(self, value: str) -> str:
        return quote(value)

    def to_attribute(self, value: str) -> Any:
        return _builtin().StringAttr(value)

    def from_attribute(self, attribute: Attribute) -> Any:
        return self._unwrap(attribute, _builtin().StringAttr).value


class SymbolNameCodec(StringCodec):
    """The name that a symbol defines, written `@name`."""

    def starts(self, parser: AttributeParser) -> bool:
        return parser.at("@")

    def parse(self, parser: AttributeParser) -> str:
        return parser.symbol_name()

    def format(self, value: str) -> str:
        return symbol_text(value)


class EnumCodec(Codec):
    """Members are written by name, less a trailing underscore; flags with commas between."""

    def __init__(self, holds: type[enum.Enum], stored_type: Any = None) -> None:
        self.holds = holds
        self._members = {name.rstrip("_"): member for name, member in holds.__members__.items()}
        self._keywords = {member: name for name, member in reversed(self._members.items())}
        self._number = IntegerCodec(stored_type)
        self.description = f"a {holds.__name__} ({', '.join(self._members)})"

    def starts(self, parser: AttributeParser) -> bool:
        return parser.peek_keyword() in self._members

    def parse(self, parser: AttributeParser) -> Any:
        value = self._parse_member(parser)
        while isinstance(value, enum.Flag) and parser.accept_comma_before(self._members):
            value |= self._parse_member(parser)
        return value

    def _parse_member(self, parser: AttributeParser) -> Any:
        start = parser.position
        word = parser.string() if parser.at('"') else parser.keyword()
        if word not in self._members:
            hint = suggestion(word, self._members)
            raise parser.error(f"expected {self.description}, but got '{word}'{hint}", start)
        return self._members[word]

    def format(self, value: Any) -> str:
        if value in self._keywords:
            return self._keywords[value]
        return ", ".join(self._keywords[member] for member in value)

    def to_attribute(self, value: Any) -> Any:
        if isinstance(value.value, int):
            return self._number.to_attribute(value.value)
        return _builtin().StringAttr(self.format(value))

    def from_attribute(self, attribute: Attribute) -> Any:
        if isinstance(attribute, _builtin().StringAttr) and attribute.value in self._members:
            return self._members[attribute.value]
        try:
            value = self.holds(self._number.from_attribute(attribute))
        except (ValueError, IRError):
            raise self.mismatch(attribute) from None
        # An `IntFlag` takes bits that have no name, which printing would lose.
        if isinstance(value, enum.Flag) and value not in self._keywords:
            unnamed = value.value
            for member in self._members.values():
                if member.value & value.value == member.value:
                    unnamed &= ~member.value
            if unnamed:
                raise self.mismatch(attribute)
        return value
