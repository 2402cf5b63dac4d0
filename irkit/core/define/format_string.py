"""The `syntax=` format string, read into elements.

    {field}   {field.type}   {field.type:parens}   {attrs}   {attrs:keyword}   {? optional group}

All else is literal: spaces are printed as they stand and ignored when parsing. `{{` and `}}`
are braces. A group is printed if a field in it is neither empty nor its default.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

import attrs

from irkit.core.define.codecs import BoolCodec
from irkit.core.define.fields import Arity, Field
from irkit.core.define.specifiers import REQUIRED
from irkit.core.errors import DeclarationError, suggestion


@attrs.frozen
class Literal:
    text: str

    @property
    def tokens(self) -> list[str]:
        return re.findall(r"[A-Za-z_][\w$.]*|->|\.\.\.|\S", self.text)


@attrs.frozen
class FieldValue:
    field: Field


@attrs.frozen
class Keyword:
    """A bool field that is true if `word` is there: `{field:word}`."""

    field: Field
    word: str


@attrs.frozen
class TypeOf:
    field: Field
    parens: bool = False


@attrs.frozen
class AttributeDictionary:
    keyword: bool = False


@attrs.frozen
class Group:
    elements: tuple[Element, ...]

    @property
    def opener(self) -> Element:
        """The element whose presence in the text says that the group is there."""
        return next(e for e in self.elements if not isinstance(e, Literal) or e.tokens)


Element = Literal | FieldValue | Keyword | TypeOf | AttributeDictionary | Group

_PIECE = re.compile(r"\{(\w+)(\.\w+)?(?::(\w+))?\}|\{\?|\{\{|[{}]|[^{}]+")


def parse_format(syntax: str, fields: Mapping[str, Field], for_op: bool) -> list[Element]:
    levels: list[list[Element]] = [[]]
    position = 0
    while piece := _PIECE.match(syntax, position):
        position = piece.end()
        text = piece[0]
        if piece[1]:
            levels[-1].append(_directive(piece, fields, for_op))
        elif text == "{?":
            levels.append([])
        elif text == "}" and len(levels) > 1:
            group = _checked_group(levels.pop())
            levels[-1].append(group)
        elif text == "}" and syntax.startswith("}", position):
            position += 1
            levels[-1].append(Literal("}"))
        elif text in ("{", "}"):
            raise DeclarationError(f"the syntax has a stray '{text}'; double it to mean a brace")
        else:
            levels[-1].append(Literal("{" if text == "{{" else text))
    if len(levels) > 1:
        raise DeclarationError("the syntax opens a group with '{?' and does not close it with '}'")
    return _with_dictionary(levels[0]) if for_op else levels[0]


def _directive(piece: re.Match[str], fields: Mapping[str, Field], for_op: bool) -> Element:
    name, suffix, option = piece.groups()
    if for_op and name == "attrs" and not suffix and option in (None, "keyword"):
        return AttributeDictionary(keyword=option is not None)
    if name not in fields:
        raise DeclarationError(
            f"the syntax has {piece[0]}, but '{name}' is not a field{suggestion(name, fields)}"
        )
    field = fields[name]
    if suffix == ".type" and field.is_value and option in (None, "parens"):
        return TypeOf(field, parens=option is not None)
    if not suffix and option and isinstance(field.codec, BoolCodec):
        return Keyword(field, option)
    if suffix or option:
        raise DeclarationError(
            f"the syntax cannot have {piece[0]}; an operand or result takes `.type` or "
            "`.type:parens`, and a bool takes `:keyword`"
        )
    if field.kind == "result":
        raise DeclarationError(f"a result stands before the op; write {{{name}.type}} for its type")
    return FieldValue(field)


def _checked_group(elements: list[Element]) -> Group:
    if any(isinstance(element, AttributeDictionary) for element in elements):
        raise DeclarationError("move {attrs} out of the optional group")
    if not any(isinstance(element, FieldValue | Keyword | TypeOf) for element in elements):
        raise DeclarationError("an optional group needs a field, which decides if it is printed")
    if isinstance(Group(tuple(elements)).opener, Group):
        raise DeclarationError("an optional group cannot start with another")
    for element in flatten(elements):
        if isinstance(element, FieldValue | Keyword | TypeOf) and not _may_be_absent(element.field):
            raise DeclarationError(
                f"'{element.field.name}' is in an optional group, so give it a default or make "
                "it optional or variadic"
            )
    return Group(tuple(elements))


def _may_be_absent(field: Field) -> bool:
    if field.kind == "property":
        return field.specifier.default is not REQUIRED
    return field.arity is not Arity.ONE or field.specifier.rules.optional


def _with_dictionary(elements: list[Element]) -> list[Element]:
    """Without `{attrs}`, the dictionary goes before the last ` :`, or else at the end."""
    if any(isinstance(element, AttributeDictionary) for element in elements):
        return elements
    for index, element in reversed(list(enumerate(elements))):
        if isinstance(element, Literal) and (colon := re.search(r" ?:", element.text)):
            before, after = element.text[: colon.start()], element.text[colon.start() :]
            middle: list[Element] = [Literal(before), AttributeDictionary(), Literal(after)]
            return [*elements[:index], *middle, *elements[index + 1 :]]
    return [*elements, AttributeDictionary()]


def flatten(elements: Sequence[Element]) -> Iterator[Element]:
    for element in elements:
        if isinstance(element, Group):
            yield from flatten(element.elements)
        else:
            yield element


def written_fields(elements: Sequence[Element]) -> list[Field]:
    return [e.field for e in flatten(elements) if isinstance(e, FieldValue | Keyword)]


def require_complete(elements: Sequence[Element], fields: Mapping[str, Field]) -> None:
    """Check that the syntax holds, once each, the fields that have no other place in text."""
    written = written_fields(elements)
    has_dictionary = any(isinstance(element, AttributeDictionary) for element in elements)
    for field in fields.values():
        if written.count(field) > 1:
            raise DeclarationError(f"the syntax has {{{field.name}}} twice; remove one")
        elsewhere = field.kind == "result" or (field.kind == "property" and has_dictionary)
        if field not in written and not elsewhere:
            raise DeclarationError(f"the syntax leaves out '{field.name}'; add {{{field.name}}}")
