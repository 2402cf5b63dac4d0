"""The syntax of the builtin attributes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from irkit.core import builtin
from irkit.core.errors import IRError
from irkit.core.ir.attribute import Attribute
from irkit.core.text import dense, numbers
from irkit.core.text.lexical import BLANK
from irkit.core.text.locations import parse_location
from irkit.core.text.scanner import token

if TYPE_CHECKING:
    from irkit.core.text.attribute_parser import AttributeParser

_number_and_colon = token(f"({numbers.NUMBER}){BLANK}:")


def parse_attribute(parser: AttributeParser) -> Attribute:
    first = parser.peek()
    if first.isdigit() or first == "-":
        typed = parser.take(_number_and_colon)
        text = typed[1] if typed else numbers.literal(parser)
        type = parser.type() if typed else numbers.default_type(text)
        return numbers.number_attribute(text, type)
    if first == '"':
        return builtin.StringAttr(parser.string(), parser.type() if parser.accept(":") else None)
    if first == "@":
        names = [parser.symbol_name()]
        while parser.accept("::"):
            names.append(parser.symbol_name())
        return builtin.SymbolRefAttr(names[0], tuple(names[1:]))
    if first == "[":
        return builtin.ArrayAttr(tuple(parser.delimited("[]", parser.attribute)))
    if first == "{":
        return builtin.DictAttr.from_mapping(parser.dictionary())
    if parser.peek_keyword() in KEYWORDS:
        return KEYWORDS[parser.keyword()](parser)
    if not parser.at_type():
        raise parser.expected("an attribute")
    return parser.type()


def _strided(parser: AttributeParser) -> Attribute:
    def extent() -> int | None:
        return None if parser.accept("?") else parser.integer()

    parser.expect("<")
    strides = parser.delimited("[]", extent)
    offset: int | None = 0
    if parser.accept(","):
        parser.expect("offset")
        parser.expect(":")
        offset = extent()
    parser.expect(">")
    return builtin.StridedLayout(tuple(strides), offset)


def _distinct(parser: AttributeParser) -> Attribute:
    parser.expect("[")
    number = parser.integer()
    parser.expect("]")
    parser.expect("<")
    referenced = builtin.UnitAttr() if parser.at(">") else parser.attribute()
    parser.expect(">")
    if number < 0:
        raise IRError(f"{number} cannot be the number of a distinct attribute")
    earlier = parser.distinct.setdefault(number, referenced)
    if earlier is not referenced:
        raise IRError(f"distinct[{number}] already refers to {earlier}")
    return builtin.DistinctAttr(number, referenced)


KEYWORDS: dict[str, Callable[[AttributeParser], Attribute]] = {
    "true": lambda parser: builtin.bool_attribute(True),
    "false": lambda parser: builtin.bool_attribute(False),
    "unit": lambda parser: builtin.UnitAttr(),
    "affine_map": lambda parser: builtin.AffineMapAttr(
        parser.bracketed_text("<", comparisons=True)
    ),
    "affine_set": lambda parser: builtin.AffineSetAttr(
        parser.bracketed_text("<", comparisons=True)
    ),
    "loc": lambda parser: builtin.LocationAttr(parse_location(parser)),
    "strided": _strided,
    "distinct": _distinct,
    "array": dense.parse_dense_array,
    **dense.ELEMENTS,
}
