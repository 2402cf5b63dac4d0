"""What happens when the class of a type or attribute is made, and how instances are interned."""

from __future__ import annotations

import functools
import os
import threading
import weakref
from collections.abc import Callable, Hashable
from typing import Any

import attrs

from irkit.core.define.ambiguity import require_unambiguous
from irkit.core.define.composite_codecs import OptionalCodec, TupleCodec, codec_for
from irkit.core.define.dialect import Dialect, enter_class, qualify
from irkit.core.define.fields import Field, coerced
from irkit.core.define.format_string import Element, parse_format, require_complete
from irkit.core.define.generate import FunctionWriter
from irkit.core.define.introspection import declaring, own_annotations, require_defaults_last
from irkit.core.define.specifiers import REQUIRED, Specifier
from irkit.core.errors import DeclarationError
from irkit.core.ir.attribute import Attribute, Type
from irkit.core.ir.interface import abstract_methods

_interning = threading.RLock()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_interning.acquire,
        after_in_parent=_interning.release,
        after_in_child=_interning._at_fork_reinit,  # type: ignore[attr-defined]
    )


class _Reference(weakref.ref[Attribute]):
    """With these in a plain dict, a lookup costs a third of a WeakValueDictionary's."""

    __slots__ = ("key",)
    key: Hashable


class AttributeDeclaration:
    """The parameters and syntax of a class of types or attributes, and its living instances."""

    def __init__(self, cls: Any, name: str | None, fields: dict[str, Field]) -> None:
        self.cls = cls
        self.name = name
        self.fields = fields
        self.syntax: str | None = None
        self.elements: list[Element] = []
        self.instances: dict[Hashable, _Reference] = {}

    def intern(self, key: Hashable, new: Attribute) -> Attribute:
        for check in new._checks:
            check(new)
        reference = _Reference(new, self._forget)
        reference.key = key
        with _interning:
            known = self.instances.get(key)
            if known is not None and (existing := known()) is not None:
                return existing
            self.instances[key] = reference
        return new

    def _forget(self, dead: _Reference, lock: threading.RLock = _interning) -> None:
        # The lock is a default argument, since this may run while Python shuts down.
        with lock:
            if self.instances.get(dead.key) is dead:
                del self.instances[dead.key]

    @functools.cached_property
    def parser(self) -> Callable[..., Any]:
        from irkit.core.define.format_parser import generate_attribute_parser

        return generate_attribute_parser(self)

    @functools.cached_property
    def printer(self) -> Callable[[Attribute], str]:
        from irkit.core.define.format_printer import generate_attribute_printer

        return generate_attribute_printer(self)


def declare_attribute(
    cls: Any, dialect: Dialect | None, name: str | None, syntax: str | None
) -> None:
    with declaring(cls):
        full_name = qualify(dialect, name)
        _check_methods(cls)
        declaration = AttributeDeclaration(cls, full_name, _read_fields(cls))
        cls.declaration = declaration
        if syntax is not None:
            cls._syntax = syntax
        if dialect is None or name is None:
            cls.__new__ = staticmethod(_refuse_abstract)
            return
        if missing := abstract_methods(cls):
            raise DeclarationError(f"its interfaces need the method `{missing[0]}`; define it")
        if cls._spell is Attribute._spell:
            _read_syntax(declaration)
            enter_class(dialect.types if issubclass(cls, Type) else dialect.attributes, name, cls)

    def generate_and_construct(cls: Any, /, *arguments: Any, **keywords: Any) -> Any:
        cls.__new__ = staticmethod(_generate_new(declaration))
        return cls.__new__(cls, *arguments, **keywords)

    cls.__new__ = staticmethod(generate_and_construct)


def _refuse_abstract(cls: type, /, *arguments: Any, **keywords: Any) -> None:
    raise DeclarationError(
        f"{cls.__name__} is a base class; give it `dialect=` and `name=` to make instances"
    )


def _check_methods(cls: type) -> None:
    body = vars(cls)
    if "__init__" in body or "__new__" in body:
        raise DeclarationError("the constructor is generated; write a class method instead")
    if "verify" in body:
        raise DeclarationError("name the method `check`, which runs when an instance is made")
    if "__eq__" in body or "__hash__" in body or "__len__" in body or "__bool__" in body:
        raise DeclarationError(
            "instances compare by identity and are always true; remove the override"
        )
    if ("parse_syntax" in body) != ("print_syntax" in body):
        raise DeclarationError("define both `parse_syntax` and `print_syntax`, or neither")


def _read_fields(cls: Any) -> dict[str, Field]:
    annotations = own_annotations(cls)
    cls._own_codecs = {name: codec_for(annotation, cls) for name, annotation in annotations.items()}
    for name in annotations:
        if name in ("declaration", "interfaces", "check") or name.startswith("_"):
            raise DeclarationError(f"'{name}' is taken by the base class; rename the parameter")
    try:
        attrs.frozen(cls, slots=False, eq=False, init=False, repr=False, auto_attribs=True)
    except ValueError as error:
        raise DeclarationError(f"put parameters with defaults last ({error})") from None
    codecs = {}
    for base in reversed(cls.__mro__):
        codecs.update(vars(base).get("_own_codecs", {}))
    fields = {}
    for parameter in attrs.fields(cls):
        if parameter.converter or isinstance(parameter.default, attrs.Factory):  # type: ignore[arg-type]
            raise DeclarationError(
                f"give '{parameter.name}' a plain default, and convert in `canonical_parameters`"
            )
        default = REQUIRED if parameter.default is attrs.NOTHING else parameter.default
        specifier = Specifier(default=default, kw_only=parameter.kw_only)
        codec = codecs[parameter.name]
        fields[parameter.name] = Field(parameter.name, "property", specifier=specifier, codec=codec)
        if default is not REQUIRED:
            fields[parameter.name].coerce(default, "the default")
    require_defaults_last(field.parameter for field in fields.values())
    return fields


def _read_syntax(declaration: AttributeDeclaration) -> None:
    if declaration.cls.print_syntax is not Attribute.print_syntax:
        return
    syntax = getattr(declaration.cls, "_syntax", None)
    if syntax is None:
        syntax = _default_syntax(declaration.fields)
    if syntax and not syntax.startswith(("<", "{?<", " ")):
        raise DeclarationError(f'MLIR needs the syntax in angle brackets: write "<{syntax}>"')
    declaration.syntax = syntax
    declaration.elements = parse_format(syntax, declaration.fields, for_op=False)
    require_complete(declaration.elements, declaration.fields)
    require_unambiguous(declaration.elements)


def _default_syntax(fields: dict[str, Field]) -> str:
    def shown(field: Field) -> str:
        codec = field.codec.inner if isinstance(field.codec, OptionalCodec) else field.codec
        return f"[{{{field.name}}}]" if isinstance(codec, TupleCodec) else f"{{{field.name}}}"

    return f"<{', '.join(map(shown, fields.values()))}>" if fields else ""


def _generate_new(declaration: AttributeDeclaration) -> Callable[..., Any]:
    cls, fields = declaration.cls, declaration.fields.values()
    writer = FunctionWriter(cls, "__new__")
    variables = "".join(field.name + ", " for field in fields)
    for field in fields:
        writer.line(f"{field.name} = {coerced(writer, field, field.name, cls.__name__)}")
    if cls.canonical_parameters.__func__ is not vars(Attribute)["canonical_parameters"].__func__:
        writer.line(f"({variables}) = _cls.canonical_parameters({variables})")
    keys = [
        f"{writer.refer(field.codec.key, 'key')}({field.name})"
        if field.codec.has_float
        else field.name
        for field in fields
    ]
    writer.line(f"_parameters = ({''.join(key + ', ' for key in keys)})")
    writer.line(f"_reference = {writer.refer(declaration.instances, 'instances')}.get(_parameters)")
    with writer.under("if _reference is not None and (_found := _reference()) is not None:"):
        writer.line("return _found")
    writer.line(f"_new = {writer.refer(object.__new__, 'allocate')}(_cls)")
    writer.line(f"_new.__attrs_init__({', '.join(f'{f.name}={f.name}' for f in fields)})")
    writer.line(f"return {writer.refer(declaration.intern, 'intern')}(_parameters, _new)")
    return writer.finish("_cls", *writer.parameters(field.parameter for field in fields))
