"""The syntax of attributes that hold many elements."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import attrs

from irkit.core import builtin
from irkit.core.builtin.elements import number_type_of
from irkit.core.errors import IRError
from irkit.core.ir.attribute import Attribute, Type
from irkit.core.text import numbers
from irkit.core.text.scanner import token

if TYPE_CHECKING:
    from irkit.core.text.attribute_parser import AttributeParser

_row_of_numbers = token(rf"\[\s*((?:{numbers.NUMBER})(?:\s*,\s*(?:{numbers.NUMBER}))*+)\s*\]")
_NUMBER = re.compile(numbers.NUMBER)


@attrs.define
class _Literal:
    """Elements as they are written, before their type is known."""

    shape: tuple[int, ...] = ()
    numbers: list[str] = attrs.Factory(list)
    strings: list[str] = attrs.Factory(list)
    pairs: int = 0


def _read_literal(parser: AttributeParser) -> _Literal:
    literal = _Literal()

    def read(parser: AttributeParser) -> tuple[int, ...]:
        if row := parser.take(_row_of_numbers):
            found = _NUMBER.findall(row[1])
            literal.numbers += found
            return (len(found),)
        if parser.at("["):
            shapes = parser.delimited("[]", lambda: parser.nested(read))
            if len(set(shapes)) > 1:
                raise IRError("the rows of the elements differ in shape")
            return (len(shapes), *(shapes[0] if shapes else ()))
        if parser.at('"'):
            literal.strings.append(parser.string())
        elif parser.at("("):
            parts = parser.delimited("()", lambda: numbers.literal(parser))
            if len(parts) != 2:
                raise IRError("a complex element is written as (real, imaginary)")
            literal.numbers += parts
            literal.pairs += 1
        else:
            literal.numbers.append(numbers.literal(parser))
        return ()

    literal.shape = read(parser)
    return literal


def _closing_type(parser: AttributeParser, type: Type | None) -> builtin.ShapedType:
    parser.expect(">")
    if type is None:
        parser.expect(":")
        type = parser.type()
    if not isinstance(type, builtin.ShapedType) or not type.is_static:
        raise IRError(f"elements need a type with a static shape, not {type}")
    return type


def parse_dense(parser: AttributeParser, given: Type | None = None) -> Attribute:
    parser.expect("<")
    literal = _Literal() if parser.at(">") else _read_literal(parser)
    return _elements(literal, _closing_type(parser, given))


def _elements(
    literal: _Literal, type: builtin.ShapedType
) -> builtin.DenseElementsAttr | builtin.DenseStringsAttr:
    if literal.shape and literal.shape != type.shape and (type.element_count or literal.numbers):
        raise IRError(f"the elements have the shape {list(literal.shape)}, unlike {type}")
    is_complex = isinstance(type.element_type, builtin.ComplexType)
    if not is_complex and not builtin.is_number_type(type.element_type):
        if literal.numbers:
            raise IRError(f"elements of {type.element_type} are written as strings")
        return builtin.DenseStringsAttr(type, tuple(literal.strings))
    if literal.strings:
        return _from_hexadecimal(literal, type)
    if 2 * literal.pairs != (len(literal.numbers) if is_complex else 0):
        raise IRError("complex elements, and only those, are written as (real, imaginary)")
    number = number_type_of(type)
    bits = {text: numbers.number_bits(text, number) for text in set(literal.numbers)}
    return builtin.DenseElementsAttr.from_bits([bits[text] for text in literal.numbers], type)


def _from_hexadecimal(literal: _Literal, type: builtin.ShapedType) -> builtin.DenseElementsAttr:
    text = literal.strings[0]
    if literal.shape or len(text) % 2 or not re.fullmatch("0x[0-9A-Fa-f]*", text):
        raise IRError('expected numbers, or their bytes as one string such as "0x0A00"')
    data = bytes.fromhex(text[2:])
    number = number_type_of(type)
    if type.element_type is builtin.i1 and data not in (b"\x00", b"\xff"):
        count = type.element_count
        if len(data) != -(-count // 8):
            raise IRError(f"{type} takes {-(-count // 8)} bytes, not {len(data)}")
        data = bytes(data[bit // 8] >> bit % 8 & 1 for bit in range(count))
    elements = builtin.DenseElementsAttr(type, data)
    if number.bit_width % 8 == 0:
        return elements
    mask = (1 << number.bit_width) - 1
    return builtin.DenseElementsAttr.from_bits([bits & mask for bits in elements.stored_bits], type)


def parse_sparse(parser: AttributeParser, given: Type | None = None) -> Attribute:
    parser.expect("<")
    indices = values = _Literal()
    if not parser.at(">"):
        indices = _read_literal(parser)
        parser.expect(",")
        values = _read_literal(parser)
    type = _closing_type(parser, given)
    count = indices.shape[0] if indices.shape else int(bool(indices.numbers))
    if len(indices.shape) == 1 and type.rank == 1:
        indices.shape = (count, 1)
    positions = _elements(indices, builtin.TensorType((count, type.rank), builtin.i64))
    assert isinstance(positions, builtin.DenseElementsAttr)
    held = _elements(values, builtin.TensorType((count,), type.element_type))
    return builtin.SparseElementsAttr(type, positions, held)


def parse_dense_resource(parser: AttributeParser, given: Type | None = None) -> Attribute:
    parser.expect("<")
    key = parser.keyword_or_string()
    return builtin.DenseResourceAttr(
        _closing_type(parser, given), key, parser.resources.blobs.get(key)
    )


ELEMENTS = {"dense": parse_dense, "dense_resource": parse_dense_resource, "sparse": parse_sparse}


def parse_dense_array(parser: AttributeParser) -> Attribute:
    parser.expect("<")
    element = parser.type()
    if not isinstance(element, builtin.IntegerType | builtin.FloatType):
        raise IRError(f"an array holds integers or floats, not {element}")
    literals = parser.separated(lambda: numbers.literal(parser)) if parser.accept(":") else []
    parser.expect(">")
    values = [numbers.number_bits(text, element) for text in literals]
    if isinstance(element, builtin.IntegerType):
        values = [element.normalize(bits) for bits in values]
    return builtin.DenseArrayAttr(element, tuple(values))
