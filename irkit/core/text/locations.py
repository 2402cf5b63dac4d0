"""The syntax of `loc(...)`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.core.builtin.attributes import LocationAttr
from irkit.core.errors import IRError
from irkit.core.location import (
    UNKNOWN_LOCATION,
    CallSiteLocation,
    FileLocation,
    FusedLocation,
    Location,
    NameLocation,
)

if TYPE_CHECKING:
    from irkit.core.text.attribute_parser import AttributeParser


def parse_location(parser: AttributeParser) -> Location:
    """What follows the keyword `loc`."""
    parser.expect("(")
    location = parser.nested(_location)
    parser.expect(")")
    return location


def _location(parser: AttributeParser) -> Location:
    if parser.at("#"):
        aliased = parser.attribute()
        if not isinstance(aliased, LocationAttr):
            raise IRError(f"expected a location, but got {aliased}")
        return aliased.location
    if parser.at('"'):
        name = parser.string()
        if parser.accept(":"):
            return _file_location(parser, name)
        return NameLocation(name, parse_location(parser) if parser.at("(") else UNKNOWN_LOCATION)
    kind = parser.one_of(("unknown", "callsite", "fused"))
    if kind == "callsite":
        parser.expect("(")
        callee = parser.nested(_location)
        parser.expect("at")
        caller = parser.nested(_location)
        parser.expect(")")
        return CallSiteLocation(callee, caller)
    if kind == "fused":
        metadata = None
        if parser.accept("<"):
            metadata = parser.attribute()
            parser.expect(">")
        return FusedLocation(
            tuple(parser.delimited("[]", lambda: parser.nested(_location))), metadata
        )
    return UNKNOWN_LOCATION


def _file_location(parser: AttributeParser, file: str) -> Location:
    line = parser.integer()
    column = parser.integer() if parser.accept(":") else 0
    end = None
    if parser.accept("to"):
        end_line = line if parser.at(":") else parser.integer()
        parser.expect(":")
        end = (end_line, parser.integer())
    if min(line, column, *(end or ())) < 0:
        raise IRError("a line or column cannot be negative")
    return FileLocation(file, line, column, end)
