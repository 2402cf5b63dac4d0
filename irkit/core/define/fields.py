"""The fields of a declaration, and where an op keeps each one."""

from __future__ import annotations

import enum
import functools
import typing
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import attrs

from irkit.core.define import annotations as markers
from irkit.core.define.codecs import Codec
from irkit.core.define.composite_codecs import codec_for
from irkit.core.define.constraints import TypeConstraint, constraint_for
from irkit.core.define.generate import FunctionWriter
from irkit.core.define.specifiers import REQUIRED, Specifier, region
from irkit.core.errors import DeclarationError, IRError, plural
from irkit.core.ir.attribute import Type
from irkit.core.ir.block import Block
from irkit.core.ir.region import Region
from irkit.core.ir.value import Value

if TYPE_CHECKING:
    from irkit.core.ir.operation import Op


class Arity(enum.Enum):
    ONE = "one"
    OPTIONAL = "optional"
    MANY = "many"


_MANY, _OPTIONAL = Arity.MANY, Arity.OPTIONAL

_KINDS: dict[Any, tuple[str, Arity]] = {
    markers.Operand: ("operand", Arity.ONE),
    markers.OptionalOperand: ("operand", Arity.OPTIONAL),
    markers.Operands: ("operand", Arity.MANY),
    markers.Result: ("result", Arity.ONE),
    markers.OptionalResult: ("result", Arity.OPTIONAL),
    markers.Results: ("result", Arity.MANY),
    Region: ("region", Arity.ONE),
    tuple[Region, ...]: ("region", Arity.MANY),
    Block: ("successor", Arity.ONE),
    tuple[Block, ...]: ("successor", Arity.MANY),
}


@attrs.frozen(eq=False)
class Field:
    """An operand, result, region, successor or property of an op, or a parameter of a type."""

    name: str
    kind: str
    arity: Arity = Arity.ONE
    specifier: Specifier = Specifier()
    constraint: TypeConstraint | None = None
    codec: Codec = Codec()

    @property
    def parameter(self) -> tuple[str, Any, bool]:
        """Its name, default and keyword-onlyness in the constructor."""
        return self.specifier.alias or self.name, self.specifier.default, self.specifier.kw_only

    @property
    def stored_name(self) -> str:
        return self.specifier.stored_name or self.name

    @property
    def is_value(self) -> bool:
        return self.kind in ("operand", "result")

    def coerce(self, value: Any, owner: str) -> Any:
        try:
            return self.codec.coerce(value)
        except IRError as error:
            raise self.blame(error, owner) from None

    def blame(self, error: IRError, owner: str) -> IRError:
        return IRError(f"in '{self.stored_name}' of {owner}: {error.diagnostics[0].message}")

    def type_problem(self, found: Type) -> str | None:
        if self.constraint is None or self.constraint.accepts(found):
            return None
        return f"{self.kind} '{self.name}' must be {self.constraint.description}, but is {found}"


def coerced(writer: FunctionWriter, field: Field, argument: str, owner: str) -> str:
    """An expression for the value to store for `argument`, with no call in the usual case."""
    call = f"{writer.refer(field.coerce, field.name + '_coerce')}({argument}, {owner!r})"
    usual = field.codec.usual_class()
    if usual is None:
        return call
    name = writer.refer(usual, field.name + "_class")
    # A bool is an int, but must not be stored as one.
    test = f"_type({argument}) is {name}" if usual is int else f"_isinstance({argument}, {name})"
    return f"{argument} if {test} else {call}"


def is_marker(annotation: object) -> bool:
    """Whether it is `Operand`, `Result[T]` or the like."""
    marker = typing.get_origin(annotation) or annotation
    return isinstance(marker, type) and marker.__module__ == markers.__name__


def read_field(owner: type, name: str, annotation: Any, assigned: Any) -> Field:
    """The field of an op that `name: annotation = assigned` declares."""
    marker = annotation if annotation in _KINDS else typing.get_origin(annotation)
    kind, arity = _KINDS.get(marker, ("property", Arity.ONE))
    if annotation is Value or marker is Value:
        raise DeclarationError(f"declare '{name}' as `Operand[...]` or `Result[...]`, not `Value`")
    if kind == "property" and any(map(is_marker, typing.get_args(annotation))):
        raise DeclarationError(
            f"declare '{name}' as `OptionalOperand`, `Operands`, `OptionalResult` or `Results`"
        )
    if isinstance(assigned, Specifier):
        specifier = assigned
    elif kind == "region" and assigned is REQUIRED:
        specifier = region()
    else:
        specifier = Specifier(default=assigned)
    if kind not in specifier.kinds:
        raise DeclarationError(
            f"'{name}' is a {kind} field, and `{specifier.maker}(...)` is for "
            f"{' and '.join(specifier.kinds)} fields"
        )
    if kind != "property":
        (constrained,) = typing.get_args(annotation)[:1] or (Type,)
        constraint = constraint_for(constrained) if kind in ("operand", "result") else None
        return Field(name, kind, arity, specifier, constraint)
    field = Field(name, kind, specifier=specifier, codec=codec_for(annotation, owner))
    if field.codec.has_float:
        raise DeclarationError(f"declare '{name}' as `FloatAttr`, which keeps the exact bits")
    if specifier.default is REQUIRED:
        return field
    default = field.coerce(specifier.default, "the default")
    return attrs.evolve(field, specifier=attrs.evolve(specifier, default=default))


class Layout:
    """How the fields of one kind share an op's flat tuple of operands, results or the like."""

    def __init__(self, kind: str, fields: Sequence[Field]) -> None:
        self.kind = kind
        self.slot = f"_{kind}s"
        self.fields = [field for field in fields if field.kind == kind]
        self.flexible = [field for field in self.fields if field.arity is not Arity.ONE]
        # With several flexible fields, the property at this position holds every field's size.
        self.sizes_position: int | None = None

    def fixed_index(self, field: Field) -> int | None:
        index = self.fields.index(field)
        in_fixed_prefix = all(other.arity is Arity.ONE for other in self.fields[: index + 1])
        return index if in_fixed_prefix else None

    def sizes(self, op: Op) -> Sequence[int]:
        if self.sizes_position is not None:
            return op._properties[self.sizes_position]  # type: ignore[no-any-return]
        spare = len(getattr(op, self.slot)) - len(self.fields) + 1
        return [1 if field.arity is Arity.ONE else spare for field in self.fields]

    def span_of(self, field: Field) -> Callable[[Op], slice]:
        """A function that finds the members of `field` in an op."""
        index = self.fields.index(field)
        position = self.sizes_position

        def from_sizes(op: Op) -> slice:
            sizes = self.sizes(op) if position is None else op._properties[position]
            start = sum(sizes[:index])
            return slice(start, start + sizes[index])

        if position is not None or field.arity is Arity.ONE:
            return from_sizes
        between = slice(index, index + 1 - len(self.fields) or None)
        return lambda op: between

    def count_problem(self, op: Op) -> str | None:
        """What is wrong with the number of them that `op` has, if anything."""
        count = len(getattr(op, self.slot))
        sizes = self.sizes(op)
        fits = len(sizes) == len(self.fields) and sum(sizes) == count
        if fits and all(map(_allows, self.fields, sizes)):
            return None
        if self.sizes_position is not None:
            return f"has {plural(count, self.kind)}, which do not fit the sizes {list(sizes)}"
        least = len(self.fields) - len(self.flexible)
        if self.flexible and count > least:
            return f"takes at most {plural(least + 1, self.kind)}, but has {count}"
        bound = "at least " if self.flexible else ""
        return f"needs {bound}{plural(least, self.kind)}, but has {count}"


def _allows(field: Field, size: int) -> bool:
    # Reading a member of an enum is slow, and every arity allows one.
    return (
        size == 1
        or (size >= 0 and field.arity is _MANY)
        or (size == 0 and field.arity is _OPTIONAL)
    )


def type_rule(target: Field, source: Field) -> Callable[[Any], Any] | None:
    """How the type of `target` follows from `source`; None if they are the same."""
    derive = target.specifier.derive
    if derive is None:
        return None if source.is_value else _type_of_attribute

    @functools.lru_cache(maxsize=256)
    def checked(found: Any) -> Any:
        # `derive` may count on the source's constraint.
        if (
            source.is_value
            and source.arity is Arity.ONE
            and (problem := source.type_problem(found))
        ):
            raise IRError(problem)
        derived = derive(found)
        return tuple(derived) if isinstance(derived, list) else derived

    return checked


def _type_of_attribute(attribute: Any) -> Any:
    found = getattr(attribute, "type", attribute)
    if not isinstance(found, Type):
        raise IRError(f"expected an attribute with a type, but got {attribute}")
    return found
