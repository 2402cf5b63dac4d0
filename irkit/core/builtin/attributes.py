"""The builtin attributes, apart from those that hold many elements."""

import functools
from collections.abc import Mapping
from typing import Any, Self

import attrs

from irkit.core.builtin.dialect import builtin
from irkit.core.builtin.float_formats import Number
from irkit.core.builtin.types import FloatType, IntegerType, IntegralType, i1
from irkit.core.errors import IRError
from irkit.core.interfaces.types import ConstantAttribute
from irkit.core.interpret.values import CannotEvaluate
from irkit.core.ir.attribute import Attribute, Type
from irkit.core.location import Location
from irkit.core.text.lexical import integer_text, location_text, name_text, quote, symbol_text


class IntegerAttr(ConstantAttribute, dialect=builtin, name="integer"):
    """`value` is kept as `type` reads it. A signless type takes its unsigned range too."""

    value: int
    type: IntegralType

    @classmethod
    def canonical_parameters(cls, *parameters: Any) -> tuple[Any, ...]:
        value, type = parameters
        if type.minimum <= value <= type.maximum:
            return parameters
        if isinstance(type, IntegerType) and type.is_signless and 0 <= value <= type.mask:
            return type.normalize(value), type
        raise IRError(f"{integer_text(value)} does not fit in {type}")

    def evaluate(self) -> int:
        return self.value

    @property
    def literal(self) -> str:
        if self.type is i1:
            return "true" if self.value else "false"
        return integer_text(self.value)

    def _spell(self) -> str:
        return self.literal if self.type is i1 else f"{self.literal} : {self.type._text}"


def bool_attribute(value: bool) -> IntegerAttr:
    return IntegerAttr(int(value), i1)


class FloatAttr(ConstantAttribute, dialect=builtin, name="float"):
    """A float, as its bits. `FloatAttr.from_value(1.5, f32)` makes one from a number."""

    bits: int = attrs.field(kw_only=True)
    type: FloatType = attrs.field(kw_only=True)

    @classmethod
    def from_value(cls, value: Number, type: FloatType) -> Self:
        return cls(bits=type.format.encode(value), type=type)

    def check(self) -> None:
        if self.bits < 0 or self.bits >> self.type.bit_width:
            raise IRError(f"{self.bits:#x} is not the bits of an {self.type}")

    @functools.cached_property
    def value(self) -> float:
        """Exact, unless the type is wider than f64."""
        return self.type.format.decode(self.bits)

    def evaluate(self) -> float:
        if not self.type.format.fits_double:
            raise CannotEvaluate(f"{self.type} values are stored, but not computed with")
        return self.value

    @property
    def literal(self) -> str:
        return self.type.format.literal(self.bits)

    def _spell(self) -> str:
        return f"{self.literal} : {self.type}"


class StringAttr(Attribute, dialect=builtin, name="string"):
    """Bytes that are not UTF-8 are held as surrogates, as in `errors="surrogateescape"`."""

    value: str
    type: Type | None = None

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(data.decode(errors="surrogateescape"))

    @property
    def data(self) -> bytes:
        return self.value.encode(errors="surrogateescape")

    def _spell(self) -> str:
        return quote(self.value) + (f" : {self.type}" if self.type else "")


class UnitAttr(Attribute, dialect=builtin, name="unit"):
    def _spell(self) -> str:
        return "unit"


class ArrayAttr(Attribute, dialect=builtin, name="array"):
    elements: tuple[Attribute, ...]

    def _spell(self) -> str:
        return f"[{', '.join(map(str, self.elements))}]"


class DictAttr(Attribute, dialect=builtin, name="dictionary"):
    """Attributes by name, sorted. `DictAttr.from_mapping` makes one."""

    names: tuple[str, ...] = ()
    values: tuple[Attribute, ...] = ()

    @classmethod
    def from_mapping(cls, entries: Mapping[str, Attribute]) -> Self:
        return cls(tuple(entries), tuple(entries.values()))

    @classmethod
    def canonical_parameters(cls, *parameters: Any) -> tuple[Any, ...]:
        entries = dict(zip(*parameters, strict=True))
        names = tuple(sorted(entries))
        return names, tuple(entries[name] for name in names)

    @property
    def entries(self) -> dict[str, Attribute]:
        return dict(zip(self.names, self.values, strict=True))

    def _spell(self) -> str:
        return dictionary_text(self.entries)


def dictionary_text(entries: Mapping[str, Attribute]) -> str:
    shown = [
        name_text(name) if type(value) is UnitAttr else f"{name_text(name)} = {value._text}"
        for name, value in sorted(entries.items())
    ]
    return "{" + ", ".join(shown) + "}"


class SymbolRefAttr(Attribute, dialect=builtin, name="symbol_ref"):
    """`@root`, or `@root::@nested` for a symbol inside another symbol table."""

    root: str
    nested: tuple[str, ...] = ()

    def _spell(self) -> str:
        return "::".join(map(symbol_text, (self.root, *self.nested)))


class DistinctAttr(Attribute, dialect=builtin, name="distinct"):
    number: int
    referenced: Attribute

    def _spell(self) -> str:
        shown = "" if isinstance(self.referenced, UnitAttr) else self.referenced
        return f"distinct[{self.number}]<{shown}>"


class LocationAttr(Attribute, dialect=builtin, name="location"):
    location: Location

    def _spell(self) -> str:
        return f"loc({location_text(self.location)})"


class OpaqueAttr(Attribute, dialect=builtin, name="opaque"):
    """An attribute that nothing here computes with, as its text: one of an unknown dialect."""

    text: str
    type: Type | None = None

    def _spell(self) -> str:
        return self.text + (f" : {self.type}" if self.type else "")
