"""Refusing a format string whose text would not be read back as it was printed.

The parser decides by the next token alone whether something optional is there, and whether a
list goes on after a comma. So what follows must start in another way.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irkit.core.define.composite_codecs import OptionalCodec, TupleCodec
from irkit.core.define.fields import Arity
from irkit.core.define.format_string import (
    AttributeDictionary,
    Element,
    FieldValue,
    Group,
    Keyword,
    Literal,
    TypeOf,
    written_fields,
)
from irkit.core.errors import DeclarationError

_SIGILS = {"operand": "%", "successor": "^", "region": "{"}


def require_unambiguous(elements: Sequence[Element], after: Sequence[Element] = ()) -> None:
    for position, element in enumerate(elements):
        following = [*elements[position + 1 :], *after]
        if isinstance(element, Group):
            require_unambiguous(element.elements, following)
        if _may_be_empty(element) and (shared := _shared_start(element, following)):
            raise DeclarationError(
                f"{_describe(element)} may be left out, and {_describe(shared)} would be read in "
                "its place; put a keyword before one of them, or write {attrs:keyword}"
            )
        for rest in _after_comma(following) if _is_list(element) else ():
            if shared := _shared_start(element, rest):
                raise DeclarationError(
                    f"{_describe(shared)} would be read as part of the list {_describe(element)}; "
                    "put the list in brackets"
                )


def _shared_start(element: Element, following: Sequence[Element]) -> Element | None:
    """What may come first in `following`, and starts as `element` does."""
    own = _start(element)
    return next((rest[0] for rest in _continuations(following) if _start(rest[0]) == own), None)


def _continuations(elements: Sequence[Element]) -> Iterator[Sequence[Element]]:
    """Each way for the text to go on, from the first element that prints something."""
    for position, element in enumerate(elements):
        if isinstance(element, Group):
            opener = element.elements.index(element.opener)
            yield [*element.elements[opener:], *elements[position + 1 :]]
        elif not isinstance(element, Literal) or element.tokens:
            yield elements[position:]
            if not _may_be_empty(element):
                return


def _after_comma(elements: Sequence[Element]) -> Iterator[Sequence[Element]]:
    for first, *rest in _continuations(elements):
        if isinstance(first, Literal) and first.tokens[0] == ",":
            yield [Literal(first.text.partition(",")[2]), *rest]


def _start(element: Element) -> object:
    """Equal for elements whose text is sure to start alike."""
    match element:
        case Literal():
            return element.tokens[0]
        case Group():
            return _start(element.opener)
        case Keyword(_, word):
            return word
        case AttributeDictionary(keyword):
            return "attributes" if keyword else "{"
        case TypeOf():
            return TypeOf
    if element.field.kind in _SIGILS:
        return _SIGILS[element.field.kind]
    codec = element.field.codec
    while isinstance(codec, OptionalCodec | TupleCodec):
        codec = codec.inner
    return type(codec), codec.holds, codec.description


def _may_be_empty(element: Element) -> bool:
    if isinstance(element, FieldValue | TypeOf) and not getattr(element, "parens", False):
        field = element.field
        return field.arity is not Arity.ONE or isinstance(field.codec, OptionalCodec | TupleCodec)
    return isinstance(element, Group | Keyword | AttributeDictionary)


def _is_list(element: Element) -> bool:
    if isinstance(element, FieldValue | TypeOf) and not getattr(element, "parens", False):
        return element.field.arity is Arity.MANY or isinstance(element.field.codec, TupleCodec)
    return False


def _describe(element: Element) -> str:
    match element:
        case Literal(text):
            return f"'{text.strip()}'"
        case AttributeDictionary():
            return "the attribute dictionary"
        case Group(elements):
            fields = written_fields(elements)
            return f"the group with {{{fields[0].name}}}" if fields else "a group"
        case TypeOf(field):
            return f"{{{field.name}.type}}"
    return f"{{{element.field.name}}}"
