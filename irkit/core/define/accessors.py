"""The properties through which an op's fields are read and changed."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from irkit.core.define.declaration import OpDeclaration
from irkit.core.define.fields import Arity, Field, Layout
from irkit.core.ir.changes import announce_change
from irkit.core.ir.operation import Op


def accessor(declaration: OpDeclaration, field: Field) -> property:
    if field.kind == "property":
        return _property_accessor(declaration, field)
    layout = declaration.layouts[field.kind]
    setter = _setter(layout, field) if field.kind in ("operand", "successor") else None
    return property(_getter(layout, field), setter)


def _property_accessor(declaration: OpDeclaration, field: Field) -> property:
    position = declaration.properties.index(field)

    def write(op: Op, value: Any) -> None:
        coerced = field.coerce(value, f"'{op.name}'")
        if coerced == op._properties[position]:
            return
        announce_change(op)
        renamed = position == declaration.symbol_position
        index = op._parent._symbols if renamed and op._parent else None
        if index:
            index.remove(op)
        _store(op, position, coerced)
        if index:
            index.add(op)

    return property(lambda op: op._properties[position], write)


def _store(op: Op, position: int, value: Any) -> None:
    op._properties = (*op._properties[:position], value, *op._properties[position + 1 :])


def _getter(layout: Layout, field: Field) -> Callable[[Op], Any]:
    index = layout.fixed_index(field)
    if index is not None:
        return {
            "operand": lambda op: op._operands[index],
            "result": lambda op: op._results[index],
            "region": lambda op: op._regions[index],
            "successor": lambda op: op._successors[index],
        }[field.kind]

    members_of, span = attrgetter(layout.slot), layout.span_of(field)
    if field.arity is Arity.MANY:
        return lambda op: members_of(op)[span(op)]
    return lambda op: next(iter(members_of(op)[span(op)]), None)


def _setter(layout: Layout, field: Field) -> Callable[[Op, Any], None]:
    def write(op: Op, value: Any) -> None:
        if field.arity is Arity.MANY:
            new = list(value)
        else:
            new = [] if value is None and field.arity is Arity.OPTIONAL else [value]
        members = list(getattr(op, layout.slot))
        members[layout.span_of(field)(op)] = new
        setattr(op, f"{field.kind}s", members)
        if layout.sizes_position is not None:
            sizes = list(layout.sizes(op))
            sizes[layout.fields.index(field)] = len(new)
            _store(op, layout.sizes_position, tuple(sizes))

    return write
