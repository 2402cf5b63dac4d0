"""The base classes of attributes and types."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Self, dataclass_transform

import attrs

from irkit.core.ir.interface import Extensible, Interface

if TYPE_CHECKING:
    from irkit.core.define.dialect import Dialect
    from irkit.core.define.parametric import AttributeDeclaration
    from irkit.core.text.attribute_parser import AttributeParser


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(attrs.field,))
class Attribute(Extensible):
    """Immutable compile-time data. Equal attributes are one object, so `is` compares them.

    A subclass is an attrs class whose annotated fields are its parameters.
    """

    declaration: ClassVar[AttributeDeclaration]
    _is_root: ClassVar[bool] = True
    _sigil: ClassVar[str] = "#"

    def __init_subclass__(
        cls, dialect: Dialect | None = None, name: str | None = None, syntax: str | None = None
    ) -> None:
        super().__init_subclass__()
        if "_is_root" not in vars(cls):
            from irkit.core.define.parametric import declare_attribute

            declare_attribute(cls, dialect, name, syntax)

    @classmethod
    def canonical_parameters(cls, *parameters: Any) -> tuple[Any, ...]:
        """Override to give one spelling to parameters that mean the same."""
        return parameters

    @classmethod
    def parse_syntax(cls, parser: AttributeParser) -> Self:
        """Read what follows the name. Override where `syntax=` cannot say it."""
        parsed: Self = cls.declaration.parser(parser)
        return parsed

    def print_syntax(self) -> str:
        """The text that follows the name. Override together with `parse_syntax`."""
        return self.declaration.printer(self)

    def _spell(self) -> str:
        name, body = self.declaration.name or "", self.print_syntax()
        if body.startswith(" ") and not body.startswith(" :"):
            return f"{self._sigil}{name.replace('.', '<', 1)}{body}>"
        return f"{self._sigil}{name}{body}"

    @functools.cached_property
    def _text(self) -> str:
        return self._spell()

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return self._text

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(type(self), **attrs.asdict(self, recurse=False)), ()  # type: ignore[arg-type]


class Type(Attribute):
    """The type of a value. A type can stand wherever an attribute can."""

    _is_root: ClassVar[bool] = True
    _sigil: ClassVar[str] = "!"


class AttributeInterface(Attribute, Interface):
    """Subclass this to declare an interface for attributes."""

    _is_root: ClassVar[bool] = True


class TypeInterface(Type, Interface):
    """Subclass this to declare an interface for types."""

    _is_root: ClassVar[bool] = True


def nested_attributes(roots: Iterable[object]) -> Iterator[Attribute]:
    """Each attribute in `roots`, in lists and tuples there, and in their parameters, once."""
    pending = list(roots)
    seen = set()
    while pending:
        member = pending.pop()
        if isinstance(member, tuple | list):
            pending += member
        elif isinstance(member, Attribute) and member not in seen:
            seen.add(member)
            yield member
            pending += [getattr(member, name) for name in member.declaration.fields]
