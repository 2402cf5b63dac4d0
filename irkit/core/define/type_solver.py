"""Which types of an op follow from which, for the generated constructor, parser and verifier.

In generated code `x` is the field x, and `_x_type` its type: a tuple of types if it is variadic.
"""

from __future__ import annotations

import attrs

from irkit.core.define.declaration import OpDeclaration
from irkit.core.define.fields import Arity, Field, type_rule
from irkit.core.define.format_string import TypeOf, flatten
from irkit.core.define.generate import FunctionWriter
from irkit.core.errors import DeclarationError


@attrs.frozen
class Step:
    """How to learn the type of `target`: from `source`, a constraint, or an operand's value."""

    target: Field
    how: str
    source: Field | None = None


def inference_order(declaration: OpDeclaration, from_text: bool = False) -> list[Step]:
    """Steps that find every result type, from the constructor's arguments or from the text."""
    fields = declaration.fields
    values = [field for field in fields.values() if field.is_value]
    known = {field.name for field in declaration.properties}
    if from_text:
        known |= {e.field.name for e in flatten(declaration.elements) if isinstance(e, TypeOf)}
    else:
        known |= {field.name for field in declaration.results.fields if field.specifier.init}
    steps: list[Step] = []
    while True:
        unknown = [field for field in values if field.name not in known]
        needed = [field for field in unknown if field.kind == "result"]
        candidates = unknown if from_text else needed
        step = next(filter(None, (_step_for(field, fields, known) for field in candidates)), None)
        step = step or next(filter(None, (_read_source(f, fields, known) for f in needed)), None)
        if step is None and needed:
            raise _undetermined(needed[0], from_text)
        if step is None:
            return steps
        steps.append(step)
        known.add(step.target.name)


def _step_for(field: Field, fields: dict[str, Field], known: set[str]) -> Step | None:
    if field.arity is not Arity.ONE and field.kind == "result":
        source = fields.get(field.specifier.source or "")
        countable = source and (field.specifier.derive or source.arity is field.arity)
        if not countable:
            return _step_backward(field, fields, known)
    elif field.constraint and field.constraint.exact:
        return Step(field, "exact")
    if field.specifier.source in known:
        return Step(field, "forward", fields[field.specifier.source])
    return _step_backward(field, fields, known)


def _step_backward(field: Field, fields: dict[str, Field], known: set[str]) -> Step | None:
    for other in fields.values():
        follows = other.specifier.source == field.name and other.specifier.derive is None
        if other.is_value and other.name in known and follows and other.arity is field.arity:
            return Step(field, "backward", other)
    return None


def _read_source(result: Field, fields: dict[str, Field], known: set[str]) -> Step | None:
    source = fields.get(result.specifier.source or "")
    if source and source.kind == "operand" and source.name not in known:
        return Step(source, "value")
    return None


def _undetermined(field: Field, from_text: bool) -> DeclarationError:
    if from_text:
        fix = f"add `{{{field.name}.type}}` to the syntax"
    else:
        fix = 'write `infer("<another field>")`, or remove `infer` so that the constructor takes it'
    return DeclarationError(f"nothing gives the type of '{field.name}'; {fix}")


def type_variable(field: Field) -> str:
    return f"_{field.name}_type" if field.is_value else field.name


def type_of_value(field: Field, value: str) -> str:
    """An expression for the type of the field's value, which is `value`."""
    if field.arity is Arity.MANY:
        return f"_tuple([_value._type for _value in {value}])"
    return f"{value}._type" if field.arity is Arity.ONE else f"{value} and {value}._type"


def derived_type(writer: FunctionWriter, target: Field, source: Field) -> str:
    rule = type_rule(target, source)
    argument = type_variable(source)
    return f"{writer.refer(rule, target.name + '_rule')}({argument})" if rule else argument


def write_steps(writer: FunctionWriter, steps: list[Step], parser: str | None = None) -> None:
    for step in steps:
        target = step.target
        if step.how == "exact":
            assert target.constraint is not None
            expression = writer.refer(target.constraint.exact, target.name + "_exact")
        elif step.how == "value":
            if parser:
                writer.line(f"{parser}.require_defined({target.name})")
            expression = type_of_value(target, target.name)
        elif step.how == "forward":
            assert step.source is not None
            expression = derived_type(writer, target, step.source)
        else:
            assert step.source is not None
            expression = type_variable(step.source)
        writer.line(f"{type_variable(target)} = {expression}")
