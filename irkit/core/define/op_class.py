"""What happens when an op's class is made: its fields are checked, and become accessors."""

from __future__ import annotations

import sys
from typing import Any

from irkit.core.define.accessors import accessor
from irkit.core.define.ambiguity import require_unambiguous
from irkit.core.define.constructor import generate_constructor
from irkit.core.define.declaration import OpDeclaration
from irkit.core.define.dialect import Dialect, enter_class, qualify
from irkit.core.define.fields import Arity, Field, is_marker, read_field
from irkit.core.define.format_string import require_complete
from irkit.core.define.introspection import declaring, own_annotations, require_defaults_last
from irkit.core.define.specifiers import REQUIRED, Specifier
from irkit.core.define.type_solver import inference_order
from irkit.core.errors import DeclarationError, suggestion
from irkit.core.ir.interface import abstract_methods
from irkit.core.ir.operation import Op

_RESERVED = frozenset({*dir(Op), "name", "dialect", "declaration", "of", "evaluate", "self"})


def declare_op(cls: Any, dialect: Dialect | None, name: str | None, syntax: str | None) -> None:
    with declaring(cls):
        cls._own_fields = _read_own_fields(cls)
        if syntax is not None:
            cls._syntax = syntax
        _check_methods(cls, syntax)
        full_name = qualify(dialect, name)
        if full_name is None:
            cls.__new__ = staticmethod(_refuse_abstract)
            return
        assert dialect is not None and name is not None
        fields = _all_fields(cls)
        _check_fields(cls, fields)
        declaration = OpDeclaration(cls, full_name, list(fields.values()), _inherited_syntax(cls))
        inference_order(declaration)
        if declaration.syntax is not None:
            require_complete(declaration.elements, fields)
            require_unambiguous(declaration.elements)
            inference_order(declaration, from_text=True)
        enter_class(dialect.ops, name, cls)
        if hasattr(cls, "materialize"):
            dialect.constant_ops[name] = cls

    cls.name, cls.dialect, cls.declaration = full_name, dialect, declaration
    for field in fields.values():
        setattr(cls, field.name, accessor(declaration, field))
    positional = tuple(
        field.name
        for field in fields.values()
        if field.specifier.init and not field.specifier.kw_only
    )
    setattr(cls, "__match_args__", positional)  # noqa: B010 (mypy forbids the assignment)

    def generate_and_construct(cls: Any, /, *arguments: Any, **keywords: Any) -> Any:
        cls.__new__ = staticmethod(generate_constructor(declaration))
        op = cls.__new__(cls, *arguments, **keywords)
        if op._origin is generate_and_construct.__code__:
            caller = sys._getframe(1)
            op._origin, op._offset = caller.f_code, caller.f_lasti
        return op

    cls.__new__ = staticmethod(generate_and_construct)


def _refuse_abstract(cls: type, /, *arguments: Any, **keywords: Any) -> None:
    raise DeclarationError(
        f"{cls.__name__} is a base class; give it `dialect=` and `name=` to make it an op"
    )


def _read_own_fields(cls: type) -> dict[str, Field]:
    annotations = own_annotations(cls)
    for name, assigned in vars(cls).items():
        if name not in annotations and is_marker(assigned):
            raise DeclarationError(f"'{name}' needs an annotation: write ':' in place of '='")
        if isinstance(assigned, Specifier) and name not in annotations:
            raise DeclarationError(f"'{name}' needs an annotation, such as `{name}: Result = ...`")
    for name in annotations:
        if name in _RESERVED or name.startswith("_"):
            raise DeclarationError(
                f"'{name}' is taken by `Op` itself; rename the field (an attribute field can "
                f'keep the name in text with `prop(name="{name}")`)'
            )
    return {
        name: read_field(cls, name, annotation, vars(cls).get(name, REQUIRED))
        for name, annotation in annotations.items()
    }


def _check_methods(cls: type, syntax: str | None) -> None:
    body = vars(cls)
    if "__init__" in body or "__new__" in body:
        raise DeclarationError("the constructor is generated; write a class method instead")
    if "verify" in body:
        raise DeclarationError("name the method `check`: `verify` is what runs all checks")
    if "__eq__" in body or "__hash__" in body or "__len__" in body or "__bool__" in body:
        raise DeclarationError("ops compare by identity and are always true; remove the override")
    if ("parse_syntax" in body) != ("print_syntax" in body):
        raise DeclarationError("define both `parse_syntax` and `print_syntax`, or neither")
    if "parse_syntax" in body and syntax is not None:
        raise DeclarationError("use either `syntax=` or `parse_syntax`, not both")
    if cls.__dictoffset__ or cls.__basicsize__ != Op.__basicsize__:
        raise DeclarationError("a base class adds storage; derive it from `Op` as well")


def _inherited_syntax(cls: type) -> str | None:
    for base in cls.__mro__:
        if "_syntax" in vars(base):
            return vars(base)["_syntax"]  # type: ignore[no-any-return]
        if "parse_syntax" in vars(base):
            break
    return None


def _all_fields(cls: type) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    for base in reversed(cls.__mro__):
        fields.update(vars(base).get("_own_fields", {}))
    return fields


def _check_fields(cls: type, fields: dict[str, Field]) -> None:
    if missing := abstract_methods(cls):
        raise DeclarationError(f"its interfaces need the method `{missing[0]}`; define it")
    parameters = [field.parameter for field in fields.values() if field.specifier.init]
    require_defaults_last(parameters)
    if len({name for name, _, _ in parameters}) < len(parameters):
        raise DeclarationError("two fields have the same name in the constructor; change `alias=`")
    stored = [field.stored_name for field in fields.values() if field.kind == "property"]
    for name in stored:
        if stored.count(name) > 1:
            raise DeclarationError(f"two fields are called '{name}' in text; change `prop(name=)`")
    for field in fields.values():
        source = field.specifier.source
        if source is None:
            continue
        if source not in fields:
            raise DeclarationError(
                f"'{field.name}' refers to '{source}', which is not a field"
                + suggestion(source, fields)
            )
        _check_source(field, fields[source])


def _check_source(field: Field, source: Field) -> None:
    if field.kind == "successor":
        if (source.kind, source.arity) != ("operand", Arity.MANY):
            raise DeclarationError(f"declare '{source.name}' as `Operands`, to pass it on")
    elif source.kind in ("region", "successor"):
        raise DeclarationError(f"'{field.name}' cannot take its type from a {source.kind}")
    elif field.specifier.derive is None and source.arity not in (Arity.ONE, field.arity):
        raise DeclarationError(
            f"'{source.name}' may not have exactly one type; give '{field.name}' a function "
            "that derives its own"
        )
