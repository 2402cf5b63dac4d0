"""Generates parsers from format strings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from irkit.core.define.constructor import flattened, stored_properties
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
from irkit.core.define.specifiers import REQUIRED
from irkit.core.define.type_solver import inference_order, type_variable, write_steps
from irkit.core.ir.operation import assemble
from irkit.core.ir.region import Region

if TYPE_CHECKING:
    from irkit.core.define.parametric import AttributeDeclaration


def generate_attribute_parser(declaration: AttributeDeclaration) -> Callable[..., Any]:
    writer = FunctionWriter(declaration.cls, "parse_syntax")
    _write_elements(writer, declaration.elements)
    arguments = ", ".join(f"{name}={name}" for name in declaration.fields)
    writer.line(f"return {writer.refer(declaration.cls, 'cls')}({arguments})")
    return writer.finish("_parser")


def generate_op_parser(declaration: OpDeclaration) -> Callable[..., Any]:
    writer = FunctionWriter(declaration.cls, "parse_syntax")
    written = written_fields(declaration.elements)
    unwritten = [
        f for f in declaration.fields.values() if f.kind == "property" and f not in written
    ]
    for field in unwritten:
        writer.line(f"{field.name} = {writer.refer(field.specifier.default, 'default')}")
    _write_elements(writer, declaration.elements)

    # An attribute from the dictionary may give a type, so these come before the types.
    incomplete = any(field.specifier.default is REQUIRED for field in unwritten)
    declared = [field.name for field in declaration.properties if field.name in declaration.fields]
    variables = "".join(name + ", " for name in declared)
    sizes = "(), " * (len(declaration.properties) - len(declared))
    writer.line("_undeclared = ()")
    with writer.under(f"if {'True' if incomplete else '_attributes'}:"):
        read = writer.refer(declaration.read_properties, "read_properties")
        arguments = f"{{}}, _attributes, ({variables}{sizes})"
        writer.line(f"({variables}*_,), _undeclared = {read}({arguments})")

    steps = inference_order(declaration, from_text=True)
    write_steps(writer, steps, parser="_parser")
    typed = [e.field for e in flatten(declaration.elements) if isinstance(e, TypeOf)]
    for field in typed + [step.target for step in steps if step.how != "value"]:
        if field.kind == "operand":
            method = "check_type" if field.arity is Arity.ONE else "check_types"
            writer.line(f"_parser.{method}({field.name}, {type_variable(field)})")
    parts = [
        writer.refer(declaration.cls, "cls"),
        flattened(declaration.operands, lambda field: field.name),
        flattened(declaration.results, type_variable),
        stored_properties(declaration),
        "_undeclared",
        flattened(declaration.regions, lambda field: field.name),
        flattened(declaration.successors, lambda field: field.name),
    ]
    writer.line(f"return {writer.refer(assemble, 'assemble')}({', '.join(parts)})")
    return writer.finish("_parser")


def _write_elements(writer: FunctionWriter, elements: Sequence[Element]) -> None:
    for element in elements:
        match element:
            case Literal():
                for token in element.tokens:
                    writer.line(f"_parser.expect({token!r})")
            case Keyword(field, word):
                writer.line(f"{field.name} = _parser.accept({word!r})")
            case FieldValue(field) if field.kind == "region":
                _write_regions(writer, field)
            case FieldValue(field):
                writer.line(f"{field.name} = {_field_expression(writer, field)}")
            case TypeOf(field):
                writer.line(f"{type_variable(field)} = {_type_expression(element)}")
            case AttributeDictionary(keyword):
                writer.line(f"_attributes = _parser.optional_attributes({keyword})")
            case Group():
                with writer.under(f"if {_presence(writer, element.opener)}:"):
                    _write_elements(writer, element.elements)
                with writer.under("else:"):
                    _write_absent(writer, element)


def _field_expression(writer: FunctionWriter, field: Field) -> str:
    if field.kind == "property":
        return f"{writer.refer(field.codec, field.name + '_codec')}.parse(_parser)"
    if field.arity is Arity.OPTIONAL:
        return "_parser.operand() if _parser.at_operand() else None"
    return f"_parser.{field.kind}{'s' if field.arity is Arity.MANY else ''}()"


def _write_regions(writer: FunctionWriter, field: Field) -> None:
    new_region = f"{writer.refer(Region, 'Region')}()"
    if field.arity is Arity.ONE:
        writer.line(f"{field.name} = {new_region}")
        writer.line(f"yield _parser.region({field.name})")
        return
    writer.line(f"{field.name} = []")
    with writer.under(f"while _parser.accept(',') if {field.name} else _parser.at('{{'):"):
        writer.line(f"{field.name}.append({new_region})")
        writer.line(f"yield _parser.region({field.name}[-1])")


def _type_expression(element: TypeOf) -> str:
    arity = element.field.arity
    if element.parens:
        many = "_parser.result_types()"
        return many if arity is Arity.MANY else f"_parser.only_type({many}, {arity is Arity.ONE})"
    if arity is Arity.OPTIONAL:
        return "_parser.type() if _parser.at_type() else None"
    return "_parser.types()" if arity is Arity.MANY else "_parser.type()"


def _presence(writer: FunctionWriter, opener: Element) -> str:
    match opener:
        case Literal():
            return f"_parser.at({opener.tokens[0]!r})"
        case Keyword(_, word):
            return f"_parser.at({word!r})"
        case TypeOf():
            return "_parser.at_type()"
        case FieldValue(field) if field.kind == "property":
            return f"{writer.refer(field.codec, field.name + '_codec')}.starts(_parser)"
        case FieldValue(field) if field.kind == "operand":
            return "_parser.at_operand()"
        case _:
            is_region = isinstance(opener, FieldValue) and opener.field.kind == "region"
            return "_parser.at('{')" if is_region else "_parser.at('^')"


def _write_absent(writer: FunctionWriter, group: Group) -> None:
    for element in flatten(group.elements):
        if not isinstance(element, FieldValue | Keyword | TypeOf):
            continue
        field = element.field
        if field.kind == "property":
            absent = writer.refer(field.specifier.default, field.name + "_default")
        elif field.arity is Arity.MANY:
            absent = "()"
        else:
            absent = f"{writer.refer(Region, 'Region')}()" if field.kind == "region" else "None"
        variable = type_variable(field) if isinstance(element, TypeOf) else field.name
        writer.line(f"{variable} = {absent}")
