"""Generates the function that checks an op against its declaration, and returns any problem."""

from collections.abc import Callable
from typing import Any

from irkit.core.define.constraints import TypeConstraint
from irkit.core.define.declaration import OpDeclaration
from irkit.core.define.fields import Arity, Field, Layout
from irkit.core.define.generate import FunctionWriter
from irkit.core.define.type_solver import derived_type, type_of_value, type_variable
from irkit.core.ir.operation import Op


def generate_verifier(declaration: OpDeclaration) -> Callable[[Op], str | None]:
    writer = FunctionWriter(declaration.cls, "verify_declaration")
    write_checks(writer, declaration, "return {}", lambda constraint: True)
    return writer.finish("_op")


def write_checks(
    writer: FunctionWriter,
    declaration: OpDeclaration,
    fail: str,
    includes: Callable[[TypeConstraint], bool],
) -> None:
    """Check `_op`. `fail` is the statement for a problem, with `{}` for its words."""
    for layout in declaration.layouts.values():
        _write_count_check(writer, layout, fail)
    values = [field for field in declaration.fields.values() if field.is_value]
    sources = {field.specifier.source for field in values}
    for field in declaration.fields.values():
        is_constrained = field.constraint is not None and includes(field.constraint)
        if field.is_value and (is_constrained or field.specifier.source or field.name in sources):
            value = read_expression(declaration, field)
            writer.line(f"{type_variable(field)} = {type_of_value(field, value)}")
        elif field.name in sources:
            writer.line(f"{field.name} = {read_expression(declaration, field)}")
        if is_constrained and not _follows_from_source(declaration, field):
            _write_constraint_check(writer, field, fail)
    for field in values:
        if field.specifier.source:
            source = declaration.fields[field.specifier.source]
            expected = derived_type(writer, field, source)
            with writer.under(f"if {type_variable(field)} is not {expected}:"):
                compare = writer.refer(_comparison(field, source), field.name + "_mismatch")
                with writer.under(f"if _problem := {compare}({type_variable(field)}, {expected}):"):
                    writer.line(fail.format("_problem"))


def _follows_from_source(declaration: OpDeclaration, field: Field) -> bool:
    source = declaration.fields.get(field.specifier.source or "")
    if source is None or field.specifier.derive or source.specifier.source:
        return False
    return source.constraint is field.constraint


def read_expression(declaration: OpDeclaration, field: Field) -> str:
    """An expression for the field of `_op`, which skips the accessor where it can."""
    if field.kind == "property":
        return f"_op._properties[{declaration.properties.index(field)}]"
    layout = declaration.layouts[field.kind]
    index = layout.fixed_index(field)
    if index is not None:
        return f"_op.{layout.slot}[{index}]"
    if field is layout.fields[-1] and layout.flexible == [field] and field.arity is Arity.MANY:
        return f"_op.{layout.slot}[{len(layout.fields) - 1}:]".removesuffix("[0:]")
    return f"_op.{field.name}"


def _write_count_check(writer: FunctionWriter, layout: Layout, fail: str) -> None:
    explain = f"{writer.refer(layout, layout.kind + 's')}.count_problem(_op)"
    if not layout.fields:
        condition = f"_op.{layout.slot}"
    elif not layout.flexible:
        condition = f"_len(_op.{layout.slot}) != {len(layout.fields)}"
    elif [field.arity for field in layout.flexible] == [Arity.MANY]:
        if len(layout.fields) == 1:
            return
        condition = f"_len(_op.{layout.slot}) < {len(layout.fields) - 1}"
    else:
        condition = explain
    with writer.under(f"if {condition}:"):
        writer.line(fail.format(explain))


def _write_constraint_check(writer: FunctionWriter, field: Field, fail: str) -> None:
    assert field.constraint is not None
    accepted = writer.refer(field.constraint.accepted, field.name + "_accepted")
    explain = writer.refer(field.type_problem, field.name + "_problem")

    def check(found: str, guard: str = "") -> None:
        with writer.under(f"if {guard}{found} not in {accepted} and {explain}({found}):"):
            writer.line(fail.format(f"{explain}({found})"))

    variable = type_variable(field)
    if field.arity is Arity.MANY:
        with writer.under(f"for _each in {variable}:"):
            check("_each")
    else:
        check(variable, f"{variable} and " if field.arity is Arity.OPTIONAL else "")


def _comparison(field: Field, source: Field) -> Callable[[Any, Any], str | None]:
    def problem(found: Any, expected: Any) -> str | None:
        if isinstance(found, tuple) and not isinstance(expected, tuple):
            expected = (expected,) * len(found)
        if found == expected or (found is None and source.arity is Arity.ONE):
            return None
        return (
            f"{field.kind} '{field.name}' must be {_shown(expected)} to match '{source.name}', "
            f"but is {_shown(found)}"
        )

    return problem


def _shown(types: Any) -> str:
    return f"({', '.join(map(str, types))})" if isinstance(types, tuple) else str(types)
