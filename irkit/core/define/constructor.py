"""Generates an op's constructor."""

from collections.abc import Callable
from typing import Any

from irkit.core.define.declaration import OpDeclaration
from irkit.core.define.fields import Arity, Field, Layout, coerced
from irkit.core.define.generate import FunctionWriter
from irkit.core.define.specifiers import REQUIRED
from irkit.core.define.type_solver import inference_order, type_variable, write_steps
from irkit.core.errors import IRError
from irkit.core.ir.attribute import Type
from irkit.core.ir.block import Block
from irkit.core.ir.builder import construct
from irkit.core.ir.region import Region
from irkit.core.ir.value import Value, as_value


def generate_constructor(declaration: OpDeclaration) -> Callable[..., Any]:
    writer = FunctionWriter(declaration.cls, "__new__")
    taken = [field for field in declaration.fields.values() if field.specifier.init]
    for field in taken:
        _write_argument(writer, field, f"'{declaration.name}'")
    write_steps(writer, inference_order(declaration))
    region = writer.refer(Region, "Region")
    parts = [
        flattened(declaration.operands, lambda field: field.name),
        flattened(declaration.results, type_variable),
        stored_properties(declaration),
        "(" + f"{region}(), " * declaration.initial_region_count() + ")",
        flattened(declaration.successors, lambda field: field.name),
    ]
    writer.line(f"return {writer.refer(construct, 'construct')}(_cls, {', '.join(parts)})")
    return writer.finish("_cls", *writer.parameters(field.parameter for field in taken))


def _write_argument(writer: FunctionWriter, field: Field, owner: str) -> None:
    """Check the argument for `field`, and put it in the field's variable."""
    argument, default, _ = field.parameter
    variable = type_variable(field) if field.kind == "result" else field.name
    if field.kind == "property":
        expression = coerced(writer, field, argument, owner)
        if default is not REQUIRED:
            is_default = f"{argument} is {writer.refer(default, argument + '_default')}"
            expression = f"{argument} if {is_default} else {expression}"
        writer.line(f"{variable} = {expression}")
        return
    converter = as_value if field.kind == "operand" else _instance_check(field, owner)
    convert = writer.refer(converter, f"as_{field.kind}")
    if field.arity is Arity.MANY:
        expression = f"_tuple(_map({convert}, {argument}))"
    elif field.arity is Arity.OPTIONAL:
        expression = f"None if {argument} is None else {convert}({argument})"
    elif field.kind == "operand":
        is_value = f"_type({argument}) is {writer.refer(Value, 'Value')}"
        expression = f"{argument} if {is_value} else {convert}({argument})"
    else:
        expression = f"{convert}({argument})"
    writer.line(f"{variable} = {expression}")


def _instance_check(field: Field, owner: str) -> Callable[[Any], Any]:
    expected = Type if field.kind == "result" else Block

    def check(argument: Any) -> Any:
        if not isinstance(argument, expected):
            raise IRError(
                f"'{field.parameter[0]}' of {owner} takes a {expected.__name__}, not {argument!r}"
            )
        return argument

    return check


def flattened(layout: Layout, variable: Callable[[Field], str]) -> str:
    """An expression for the tuple of all members of the layout's fields."""
    templates = {
        Arity.ONE: "{0}, ",
        Arity.OPTIONAL: "*(() if {0} is None else ({0},)), ",
        Arity.MANY: "*{0}, ",
    }
    return "(" + "".join(templates[f.arity].format(variable(f)) for f in layout.fields) + ")"


def stored_properties(declaration: OpDeclaration) -> str:
    """An expression for the op's tuple of properties."""
    members = [field.name for field in declaration.properties if field.name in declaration.fields]
    sizes = {Arity.ONE: "1, ", Arity.OPTIONAL: "0 if {} is None else 1, ", Arity.MANY: "_len({}), "}
    for layout in (declaration.operands, declaration.results):
        if layout.sizes_position is not None:
            each = [
                sizes[field.arity].format(
                    field.name if field.kind == "operand" else type_variable(field)
                )
                for field in layout.fields
            ]
            members.append(f"({''.join(each)})")
    return "(" + "".join(member + ", " for member in members) + ")"
