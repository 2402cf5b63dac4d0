"""Generates printers from format strings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from irkit.core.define.codecs import AttributeCodec
from irkit.core.define.declaration import OpDeclaration
from irkit.core.define.fields import Arity, Field
from irkit.core.define.format_string import (
    AttributeDictionary,
    Element,
    FieldValue,
    Group,
    Keyword,
    Literal,
    TypeOf,
    flatten,
    written_fields,
)
from irkit.core.define.generate import FunctionWriter
from irkit.core.define.op_verifier import read_expression, write_checks
from irkit.core.define.type_solver import type_of_value
from irkit.core.errors import IRError
from irkit.core.text.lexical import result_types_text

if TYPE_CHECKING:
    from irkit.core.define.parametric import AttributeDeclaration


def generate_attribute_printer(declaration: AttributeDeclaration) -> Callable[..., str]:
    writer = FunctionWriter(declaration.cls, "print_syntax")
    for name in declaration.fields:
        writer.line(f"{name} = _attribute.{name}")
    writer.line(f"return {_Expressions(writer).text(declaration.elements)}")
    return writer.finish("_attribute")


def generate_op_printer(declaration: OpDeclaration) -> Callable[..., Any]:
    writer = FunctionWriter(declaration.cls, "print_syntax")
    # An op whose counts or types break its declaration would read back as another op.
    fail = f"raise {writer.refer(IRError, 'IRError')}({{}})"
    write_checks(writer, declaration, fail, lambda constraint: constraint.exact is not None)
    elements = declaration.elements
    written = written_fields(elements)
    typed = [element.field for element in flatten(elements) if isinstance(element, TypeOf)]
    for field in dict.fromkeys(written + typed):
        writer.line(f"{field.name} = {read_expression(declaration, field)}")

    shown = tuple(field.name for field in written if field.kind == "property")
    conditions = ["_op._attributes"] + [
        _differs_from_default(writer, field, read_expression(declaration, field))
        for field in declaration.fields.values()
        if field.kind == "property" and field.name not in shown
    ]
    expressions = _Expressions(writer, shown, " or ".join(conditions))
    elements = _after_name(elements)
    has_regions = bool(declaration.regions.fields)
    writer.line(
        f"return {(expressions.pieces if has_regions else expressions.formatted)(elements)}"
    )
    return writer.finish("_op", "_printer", "_names")


def _after_name(elements: list[Element]) -> list[Element]:
    """Put a space after the op's name, unless the syntax starts with its own or a bracket."""
    first, *rest = [e for e in elements if e != Literal("")]
    if isinstance(first, AttributeDictionary):
        return [first, *_after_name(rest)] if rest else [first]
    opener = first.elements[0] if isinstance(first, Group) else first
    if isinstance(opener, Literal) and opener.text[0] in " (<[":
        return [first, *rest]
    if isinstance(first, Group) and not _ends_with_space(first):
        return [Group((Literal(" "), *first.elements)), *(_after_group(rest) if rest else rest)]
    return [Literal(" "), first, *rest]


def _ends_with_space(group: Group) -> bool:
    last = group.elements[-1]
    return isinstance(last, Literal) and last.text.endswith(" ")


def _after_group(elements: list[Element]) -> list[Element]:
    """The group before `elements` may be absent, and they must not run into the name."""
    first = elements[0]
    is_punctuation = isinstance(first, Literal) and first.text[0] in ",:="
    return elements if is_punctuation else _after_name(elements)


def _differs_from_default(writer: FunctionWriter, field: Field, value: str) -> str:
    return f"{value} != {writer.refer(field.specifier.default, field.name + '_default')}"


class _Expressions:
    """Python expressions that print elements."""

    def __init__(
        self, writer: FunctionWriter, shown: tuple[str, ...] = (), has_dictionary: str = ""
    ) -> None:
        self.writer = writer
        self.shown = shown
        self.has_dictionary = has_dictionary

    def text(self, elements: Sequence[Element]) -> str:
        """One string."""
        parts = [self._string(element) for element in elements if element != Literal("")]
        if len(parts) < 2:
            return "".join(parts) or "''"
        return f"''.join(({', '.join(parts)}))"

    def formatted(self, elements: Sequence[Element]) -> str:
        """As `text`, through an f-string, which is faster but cannot be nested."""
        template = ""
        for number, element in enumerate(elements):
            if isinstance(element, Literal):
                template += element.text.replace("{", "{{").replace("}", "}}")
            else:
                self.writer.line(f"_part{number} = {self._string(element)}")
                template += f"{{_part{number}}}"
        return "f" + repr(template)

    def pieces(self, elements: Sequence[Element]) -> str:
        """A list of strings and regions."""
        return f"[{', '.join(map(self._piece, elements))}]"

    def _piece(self, element: Element) -> str:
        if isinstance(element, Group):
            return f"*({self.pieces(element.elements)} if {self._is_present(element)} else ())"
        if not isinstance(element, FieldValue) or element.field.kind != "region":
            return self._string(element)
        if element.field.arity is Arity.MANY:
            return f"*_printer.regions({element.field.name})"
        return f"_printer.region({element.field.name})"

    def _string(self, element: Element) -> str:
        match element:
            case Literal(text):
                return repr(text)
            case Keyword(field, word):
                return f"({word!r} if {field.name} else '')"
            case FieldValue(field):
                return self._field(field)
            case TypeOf():
                return self._type(element)
            case AttributeDictionary(keyword):
                call = f"_printer.attributes(_op, {self.shown!r}, {keyword})"
                return f"({call} if {self.has_dictionary} else '')"
            case Group(elements):
                return f"({self.text(elements)} if {self._is_present(element)} else '')"

    def _field(self, field: Field) -> str:
        name = field.name
        if type(field.codec) is AttributeCodec:
            return f"{name}._text"
        if field.kind == "property":
            return f"{self.writer.refer(field.codec, name + '_codec')}.format({name})"
        if field.arity is Arity.MANY:
            return f"', '.join(_map(_names.__getitem__, {name}))"
        return (
            f"_names[{name}]" if field.arity is Arity.ONE else f"(_names[{name}] if {name} else '')"
        )

    def _type(self, element: TypeOf) -> str:
        field = element.field
        name = field.name
        if element.parens:
            types = type_of_value(field, name)
            if field.arity is not Arity.MANY:
                types = f"[{name}._type] if {name} else []"
            return f"{self.writer.refer(result_types_text, 'result_types_text')}({types})"
        if field.arity is Arity.MANY:
            return f"_printer.types_of({name})"
        text = f"{name}._type._text"
        return text if field.arity is Arity.ONE else f"({text} if {name} else '')"

    def _is_present(self, group: Group) -> str:
        """Any field counts, not just the first, so that printing loses nothing."""
        fields = [e.field for e in flatten(group.elements) if hasattr(e, "field")]
        return " or ".join(map(self._has_content, dict.fromkeys(fields)))

    def _has_content(self, field: Field) -> str:
        if field.kind == "property":
            return _differs_from_default(self.writer, field, field.name)
        is_one_region = field.kind == "region" and field.arity is Arity.ONE
        return f"{field.name}._first" if is_one_region else field.name
