"""Codecs that are made of other codecs, and the choice of a codec from an annotation."""

from __future__ import annotations

import enum
import typing
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import attrs

from irkit.core.define.codecs import (
    AttributeCodec,
    BoolCodec,
    Codec,
    EnumCodec,
    FloatCodec,
    IntegerCodec,
    PlainCodec,
    StringCodec,
    _builtin,
)
from irkit.core.define.introspection import evaluate, split_annotated, union_members
from irkit.core.errors import DeclarationError
from irkit.core.ir.attribute import Attribute, Type
from irkit.core.location import Location

if TYPE_CHECKING:
    from irkit.core.text.attribute_parser import AttributeParser


class _Around(Codec):
    def __init__(self, inner: Codec) -> None:
        self.inner = inner
        self.description = inner.description
        self.has_float = inner.has_float

    def coerce(self, value: Any) -> Any:
        return self.inner.coerce(value)

    def starts(self, parser: AttributeParser) -> bool:
        return self.inner.starts(parser)

    def parse(self, parser: AttributeParser) -> Any:
        return self.inner.parse(parser)

    def format(self, value: Any) -> str:
        return self.inner.format(value)


class OptionalCodec(_Around):
    def coerce(self, value: Any) -> Any:
        return None if value is None else self.inner.coerce(value)

    def key(self, value: Any) -> Hashable:
        return None if value is None else self.inner.key(value)

    def parse(self, parser: AttributeParser) -> Any:
        return self.inner.parse(parser) if self.starts(parser) else None

    def format(self, value: Any) -> str:
        return "" if value is None else self.inner.format(value)

    def to_attribute(self, value: Any) -> Attribute | None:
        return None if value is None else self.inner.to_attribute(value)

    def from_attribute(self, attribute: Attribute) -> Any:
        return self.inner.from_attribute(attribute)


class WrappedCodec(_Around):
    """A plain value that the generic form holds as the only parameter of an attribute."""

    def __init__(self, inner: Codec, wrapper: Any) -> None:
        super().__init__(inner)
        self._wrapper = wrapper

    def to_attribute(self, value: Any) -> Any:
        return self._wrapper(value)

    def from_attribute(self, attribute: Attribute) -> Any:
        return attrs.astuple(self._unwrap(attribute, self._wrapper), recurse=False)[0]


class _NestedList(_Around):
    """A list inside a list, which needs brackets to keep its members apart from the others."""

    def starts(self, parser: AttributeParser) -> bool:
        return parser.at("[")

    def parse(self, parser: AttributeParser) -> Any:
        parser.expect("[")
        values = self.inner.parse(parser)
        parser.expect("]")
        return values

    def format(self, value: Any) -> str:
        return f"[{self.inner.format(value)}]"

    def to_attribute(self, value: Any) -> Any:
        return self.inner.to_attribute(value)

    def from_attribute(self, attribute: Attribute) -> Any:
        return self.inner.from_attribute(attribute)


class _OptionalMember(_Around):
    """None inside a list is written `?`, as a dynamic size is, and stored as `unit`."""

    def starts(self, parser: AttributeParser) -> bool:
        return parser.at("?") or self.inner.starts(parser)

    def parse(self, parser: AttributeParser) -> Any:
        return None if parser.accept("?") else self.inner.parse(parser)

    def format(self, value: Any) -> str:
        return "?" if value is None else self.inner.format(value)

    def to_attribute(self, value: Any) -> Any:
        return _builtin().UnitAttr() if value is None else self.inner.to_attribute(value)

    def from_attribute(self, attribute: Attribute) -> Any:
        return None if attribute is _builtin().UnitAttr() else self.inner.from_attribute(attribute)


def _as_member(codec: Codec) -> Codec:
    if isinstance(codec, OptionalCodec):
        return _OptionalMember(_as_member(codec.inner))
    return _NestedList(codec) if isinstance(codec, TupleCodec) else codec


class TupleCodec(_Around):
    """Any number of values, with commas between. Integers are stored as a dense array."""

    def __init__(self, inner: Codec) -> None:
        super().__init__(inner)
        self._member = _as_member(inner)

    def coerce(self, value: Any) -> tuple[Any, ...]:
        if isinstance(value, str) or not hasattr(value, "__iter__"):
            raise self.mismatch(value)
        return tuple(map(self.inner.coerce, value))

    def mismatch(self, value: object) -> Any:
        return PlainCodec(tuple).mismatch(value)

    def key(self, value: Any) -> Hashable:
        return tuple(map(self.inner.key, value))

    def starts(self, parser: AttributeParser) -> bool:
        return self._member.starts(parser)

    def parse(self, parser: AttributeParser) -> tuple[Any, ...]:
        if not self.starts(parser):
            return ()
        values = [self._member.parse(parser)]
        end = parser.position
        while parser.accept(",") and self.starts(parser):
            values.append(self._member.parse(parser))
            end = parser.position
        # A comma before something else belongs to what follows the list.
        parser.position = end
        return tuple(values)

    def format(self, value: Any) -> str:
        return ", ".join(map(self._member.format, value))

    def to_attribute(self, value: Any) -> Any:
        if isinstance(self.inner, IntegerCodec):
            return _builtin().DenseArrayAttr(self.inner.stored_type or _builtin().i64, value)
        return _builtin().ArrayAttr(tuple(map(self._member.to_attribute, value)))

    def from_attribute(self, attribute: Attribute) -> tuple[Any, ...]:
        if isinstance(self.inner, IntegerCodec):
            return self.coerce(self._unwrap(attribute, _builtin().DenseArrayAttr).values)
        elements = self._unwrap(attribute, _builtin().ArrayAttr).elements
        return tuple(map(self._member.from_attribute, elements))


def codec_for(annotation: Any, owner: type) -> Codec:
    if isinstance(annotation, typing.ForwardRef):
        annotation = annotation.__forward_arg__
    if isinstance(annotation, str):
        annotation = evaluate(annotation, owner)
    members = union_members(annotation)
    if type(None) in members:
        others = tuple(member for member in members if member is not type(None))
        return OptionalCodec(codec_for(typing.Union[others], owner))  # noqa: UP007
    if all(isinstance(member, type) and issubclass(member, Attribute) for member in members):
        return AttributeCodec(members)
    plain, extras = split_annotated(annotation)
    extra = extras[-1] if extras else None
    if isinstance(extra, Codec):
        return extra
    if isinstance(extra, type) and issubclass(extra, Attribute):
        return WrappedCodec(codec_for(plain, owner), extra)
    if typing.get_origin(plain) is tuple and typing.get_args(plain)[1:] == (...,):
        return TupleCodec(codec_for(typing.get_args(plain)[0], owner))
    return _scalar_codec(plain, extra if isinstance(extra, Type) else None)


def _scalar_codec(annotation: Any, stored_type: Type | None) -> Codec:
    if annotation is bool:
        return BoolCodec(as_unit=stored_type is None)
    if annotation is int:
        return IntegerCodec(stored_type)
    if annotation is float:
        return FloatCodec()
    if annotation is str:
        return StringCodec()
    if annotation in (bytes, Location):
        return PlainCodec(annotation)
    if isinstance(annotation, type) and issubclass(annotation, enum.Enum):
        return EnumCodec(annotation, stored_type)
    raise DeclarationError(
        f"a field cannot hold {annotation!r}; use an Attribute or Type class, int, bool, str, "
        "an enum, `tuple[X, ...]` or `X | None`"
    )
