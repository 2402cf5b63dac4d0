"""The syntax of the builtin types."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from irkit.core import builtin
from irkit.core.builtin.float_formats import FORMATS
from irkit.core.ir.attribute import Attribute, Type
from irkit.core.text.scanner import token

if TYPE_CHECKING:
    from irkit.core.text.attribute_parser import AttributeParser

_integer_type = re.compile(r"([su]?i)([0-9]{1,12})").fullmatch
_dimension = token(r"(?:([0-9]{1,30})|\?|\[ *([0-9]{1,30}) *\])[ \t]*x")
_unranked = token(r"\*[ \t]*x")


def is_type_keyword(word: str) -> bool:
    return word in _PLAIN or word in _BRACKETED or _integer_type(word) is not None


def parse_type(parser: AttributeParser) -> Type:
    if parser.at("("):
        inputs = parser.delimited("()", parser.type)
        parser.expect("->")
        return builtin.FunctionType(tuple(inputs), parser.result_types())
    if not is_type_keyword(parser.peek_keyword()):
        raise parser.expected("a type")
    word = parser.keyword()
    if integer := _integer_type(word):
        return builtin.IntegerType(int(integer[2]), builtin.Signedness(integer[1]))
    if word in _PLAIN:
        return _PLAIN[word]()
    parser.expect("<")
    parsed = _BRACKETED[word](parser)
    parser.expect(">")
    return parsed


def _dimensions(
    parser: AttributeParser, scalable: list[int] | None = None
) -> tuple[int | None, ...]:
    shape: list[int | None] = []
    while dimension := parser.take(_dimension):
        if dimension[2]:
            if scalable is None:
                raise parser.error("only a vector has scalable dimensions", dimension.start())
            scalable.append(len(shape))
        size = dimension[1] or dimension[2]
        shape.append(int(size) if size else None)
    return tuple(shape)


def _vector(parser: AttributeParser) -> Type:
    scalable: list[int] = []
    shape = _dimensions(parser, scalable)
    return builtin.VectorType(shape, parser.type(), tuple(scalable))


def _tensor(parser: AttributeParser) -> Type:
    if parser.take(_unranked):
        return builtin.UnrankedTensorType(parser.type())
    shape = _dimensions(parser)
    element = parser.type()
    return builtin.TensorType(shape, element, parser.attribute() if parser.accept(",") else None)


def _memref(parser: AttributeParser) -> Type:
    shape = None if parser.take(_unranked) else _dimensions(parser)
    element = parser.type()
    extras: list[Attribute] = parser.separated(parser.attribute) if parser.accept(",") else []
    layout: Any = None
    if shape is not None and extras and isinstance(extras[0], _LAYOUTS):
        layout = extras.pop(0)
    if len(extras) > 1 or (extras and isinstance(extras[0], _LAYOUTS)):
        raise parser.error("a memref takes at most a layout, if it has a rank, then a memory space")
    space = extras[0] if extras else None
    if shape is None:
        return builtin.UnrankedMemRefType(element, space)
    return builtin.MemRefType(shape, element, layout, space)


def _complex(parser: AttributeParser) -> Type:
    element: Any = parser.type()
    return builtin.ComplexType(element)


_LAYOUTS = (builtin.StridedLayout, builtin.AffineMapAttr)
_PLAIN: dict[str, Callable[[], Type]] = {
    "index": builtin.IndexType,
    "none": builtin.NoneType,
    **{name: functools.partial(builtin.FloatType, name) for name in FORMATS},
}
_BRACKETED: dict[str, Callable[[AttributeParser], Type]] = {
    "vector": _vector,
    "tensor": _tensor,
    "memref": _memref,
    "complex": _complex,
    "tuple": lambda parser: builtin.TupleType(parser.types()),
}
