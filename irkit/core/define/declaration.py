"""Everything that an op's class declares, and the functions generated from it on first use."""

from __future__ import annotations

import functools
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from irkit.core.define.codecs import IntegerCodec, _builtin
from irkit.core.define.composite_codecs import TupleCodec
from irkit.core.define.fields import Arity, Field, Layout
from irkit.core.define.format_string import Element, parse_format
from irkit.core.define.specifiers import REQUIRED, RegionRules
from irkit.core.errors import DeclarationError, IRError, suggestion
from irkit.core.ir.attribute import Attribute

if TYPE_CHECKING:
    from irkit.core.ir.operation import NamedAttributes, Op
    from irkit.core.ir.region import Region
    from irkit.core.text.printer import Printed


def _as_attribute(field: Field, value: Any) -> Attribute | None:
    attribute = field.codec.to_attribute(value)
    if attribute is None and value is False and field.specifier.default is not False:
        return _builtin().bool_attribute(False)  # type: ignore[no-any-return]
    return attribute


class OpDeclaration:
    is_registered = True

    def __init__(self, cls: type[Op], name: str, fields: Sequence[Field], syntax: str | None):
        self.cls = cls
        self.name = name
        self.fields = {field.name: field for field in fields}
        self.operands = Layout("operand", fields)
        self.results = Layout("result", fields)
        self.regions = Layout("region", fields)
        self.successors = Layout("successor", fields)
        self.layouts = {
            layout.kind: layout
            for layout in (self.operands, self.results, self.regions, self.successors)
        }
        self.properties = [field for field in fields if field.kind == "property"]
        for layout in self.layouts.values():
            self._add_sizes(layout)
        self._positions = {field.stored_name: at for at, field in enumerate(self.properties)}
        self.symbol_position = self._positions.get("sym_name")
        self._rules = [field.specifier.rules for field in self.regions.fields]
        self.syntax = syntax
        self.elements: list[Element] = []
        if syntax is not None:
            self.elements = parse_format(syntax, self.fields, for_op=True)

    def _add_sizes(self, layout: Layout) -> None:
        if len(layout.flexible) < 2:
            return
        if layout.kind in ("region", "successor"):
            raise DeclarationError(f"only one {layout.kind} field can be variadic")
        layout.sizes_position = len(self.properties)
        codec = TupleCodec(IntegerCodec(_builtin().i32))
        self.properties.append(Field(f"{layout.kind}SegmentSizes", "property", codec=codec))

    def read_properties(
        self,
        properties: Mapping[str, Attribute],
        attributes: Mapping[str, Attribute],
        known: Sequence[Any] | None = None,
    ) -> tuple[tuple[Any, ...], NamedAttributes]:
        """The stored form of both dictionaries. A declared name counts in either."""
        stored = list(known or (field.specifier.default for field in self.properties))
        undeclared = []
        for name in properties:
            if name not in self._positions:
                hint = suggestion(name, self._positions)
                raise IRError(f"'{self.name}' op has no property '{name}'{hint}")
        for name, attribute in (*attributes.items(), *properties.items()):
            if name not in self._positions:
                undeclared.append((name, attribute))
                continue
            field = self.properties[self._positions[name]]
            try:
                stored[self._positions[name]] = field.codec.from_attribute(attribute)
            except IRError as error:
                raise field.blame(error, f"'{self.name}'") from None
        for field, value in zip(self.properties, stored, strict=True):
            if value is REQUIRED:
                raise IRError(f"'{self.name}' op needs the attribute '{field.stored_name}'")
        return tuple(stored), tuple(sorted(undeclared))

    def write_properties(self, stored: Sequence[Any]) -> dict[str, Attribute]:
        attributes = zip(self._positions, map(_as_attribute, self.properties, stored), strict=True)
        return {name: attribute for name, attribute in attributes if attribute is not None}

    def unwritten_properties(self, op: Op, written: Collection[str]) -> dict[str, Attribute]:
        """The properties that a custom form must put in its attribute dictionary."""
        entries = {}
        for position, field in enumerate(self.properties):
            value = op._properties[position]
            if field.name in written or field.name not in self.fields:
                continue
            if value != field.specifier.default and (attribute := _as_attribute(field, value)):
                entries[field.stored_name] = attribute
        return entries

    def check_undeclared(self, attributes: Mapping[str, Attribute]) -> None:
        for name, attribute in attributes.items():
            if name in self._positions:
                field = self.properties[self._positions[name]]
                raise IRError(f"'{self.name}' declares '{name}'; assign to `op.{field.name}`")
            if not isinstance(attribute, Attribute):
                raise IRError(f"'{name}' must be an Attribute, but is {attribute!r}")

    def region_rules(self, op: Op) -> list[RegionRules]:
        """The rules of each region of an op that has the right number of them."""
        if not self.regions.flexible:
            return self._rules
        sizes = self.regions.sizes(op)
        return [
            field.specifier.rules
            for field, size in zip(self.regions.fields, sizes, strict=True)
            for _ in range(size)
        ]

    def is_graph(self, region: Region) -> bool:
        op = region._parent
        if op is None or not any(field.specifier.rules.graph for field in self.regions.fields):
            return False
        return self.region_rules(op)[op._regions.index(region)].graph

    def initial_region_count(self) -> int:
        return sum(field.arity is Arity.ONE for field in self.regions.fields)

    @functools.cached_property
    def has_one_type(self) -> bool:
        """Whether the declaration makes all operands and results have the same type."""
        values = {field.name: field.specifier for field in self.fields.values() if field.is_value}
        free = [each for each in values.values() if each.derive or each.source not in values]
        return len(free) == 1 and not self.operands.flexible and not self.results.flexible

    @functools.cached_property
    def has_custom_form(self) -> bool:
        return self.syntax is not None or self.has_written_syntax

    @functools.cached_property
    def has_written_syntax(self) -> bool:
        """Whether the class parses and prints itself."""
        return "_is_root" not in vars(
            next(c for c in self.cls.__mro__ if "print_syntax" in vars(c))
        )

    @functools.cached_property
    def verifier(self) -> Callable[[Op], str | None]:
        from irkit.core.define.op_verifier import generate_verifier

        return generate_verifier(self)

    @functools.cached_property
    def parser(self) -> Callable[..., Any]:
        from irkit.core.define.format_parser import generate_op_parser

        return generate_op_parser(self)

    @functools.cached_property
    def printer(self) -> Callable[..., Printed]:
        from irkit.core.define.format_printer import generate_op_printer

        return generate_op_printer(self)
