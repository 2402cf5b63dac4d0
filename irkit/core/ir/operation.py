"""Operations. Every op has the same slots; a subclass only declares what they mean."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, dataclass_transform, overload

from irkit.core.define.specifiers import given, infer, prop, region, same_as, successor
from irkit.core.errors import IRError
from irkit.core.ir.attribute import Attribute, Type
from irkit.core.ir.changes import THREAD, announce_change
from irkit.core.ir.interface import Extensible, Interface
from irkit.core.ir.uses import add_uses, remove_uses
from irkit.core.ir.value import Value, as_value, read_directly, require_type, types_of
from irkit.core.ir.walk import walk_post_order, walk_pre_order
from irkit.core.location import UNKNOWN_LOCATION, Location, Origin, resolve_origin

if TYPE_CHECKING:
    from irkit.core.define.declaration import OpDeclaration
    from irkit.core.define.dialect import Dialect
    from irkit.core.ir.block import Block
    from irkit.core.ir.region import Region
    from irkit.core.text.parser import Parser, Parsing
    from irkit.core.text.printer import Printed, Printer

OpT = TypeVar("OpT", bound="Op")
NamedAttributes = tuple[tuple[str, Attribute], ...]


class _Slotted(type):
    """Gives op classes no instance dictionary, so that a misspelt field raises."""

    def __new__(
        cls, name: str, bases: tuple[type, ...], body: dict[str, Any], /, **options: Any
    ) -> _Slotted:
        return super().__new__(cls, name, bases, {"__slots__": (), **body}, **options)


class _OpSlots(Extensible):
    # Apart from `Op`, so that type checkers do not take the slots for constructor parameters.
    __slots__ = (
        "__weakref__",
        "_attributes",
        "_next",
        "_offset",
        "_operands",
        "_order",
        "_origin",
        "_parent",
        "_previous",
        "_properties",
        "_regions",
        "_results",
        "_successors",
    )

    _operands: tuple[Value, ...]
    _results: tuple[Value, ...]
    _properties: tuple[Any, ...]
    _attributes: NamedAttributes
    _regions: tuple[Region, ...]
    _successors: tuple[Block, ...]
    _parent: Block | None
    _previous: Op | None
    _next: Op | None
    _order: float | None
    _origin: Origin
    _offset: int


@dataclass_transform(
    eq_default=False, field_specifiers=(given, infer, prop, region, same_as, successor)
)
class Op(_OpSlots, metaclass=_Slotted):
    """An operation. A subclass with `dialect=` and `name=` declares one; see `irkit.core`."""

    name: ClassVar[str]
    dialect: ClassVar[Dialect]
    declaration: ClassVar[OpDeclaration]
    erased: ClassVar[bool] = False
    _is_root: ClassVar[bool] = True

    def __init_subclass__(
        cls, dialect: Dialect | None = None, name: str | None = None, syntax: str | None = None
    ) -> None:
        super().__init_subclass__()
        if "_is_root" not in vars(cls):
            from irkit.core.define.op_class import declare_op

            declare_op(cls, dialect, name, syntax)

    @classmethod
    def create(
        cls,
        operands: Iterable[Value | Op] = (),
        result_types: Iterable[Type] = (),
        properties: Mapping[str, Attribute] = MappingProxyType({}),
        *,
        attributes: Mapping[str, Attribute] = MappingProxyType({}),
        regions: Iterable[Region] = (),
        successors: Iterable[Block] = (),
    ) -> Self:
        """Build the op from the parts of its generic form, at the insertion point if any."""
        stored, others = cls.declaration.read_properties(properties, attributes)
        values = tuple(map(as_value, operands))
        types = tuple(result_types)
        for each in types:
            require_type(each)
        if others:
            cls.declaration.check_undeclared(dict(others))
        op = assemble(cls, values, types, stored, others, tuple(regions), tuple(successors))
        if builder := THREAD.state.builder:
            builder.insert(op)
        return op

    # What the op holds

    @property
    def operands(self) -> tuple[Value, ...]:
        return self._operands

    @operands.setter
    def operands(self, operands: Iterable[Value | Op]) -> None:
        values = tuple(map(as_value, operands))
        announce_change(self)
        add_uses(values, self)
        remove_uses(self._operands, self)
        self._operands = values

    def set_operand(self, index: int, value: Value | Op) -> None:
        operands: list[Value | Op] = list(self._operands)
        operands[index] = value
        self.operands = operands

    @property
    def results(self) -> tuple[Value, ...]:
        return self._results

    def add_results(self, types: Iterable[Type]) -> tuple[Value, ...]:
        """Append to the results of an op whose last result field is variadic."""
        added = _new_results(self, types, len(self._results))
        announce_change(self)
        self._results += added
        return added

    def erase_results(self, results: Iterable[Value]) -> None:
        """Remove unused results of a variadic field."""
        self._results = erasure.without_values(self._results, results, self)

    def add_region(self) -> Region:
        """Append an empty region to an op whose last region field is variadic."""
        from irkit.core.ir.region import Region

        announce_change(self)
        added = Region()
        added._parent = self
        self._regions += (added,)
        return added

    @property
    def regions(self) -> tuple[Region, ...]:
        return self._regions

    @property
    def successors(self) -> tuple[Block, ...]:
        return self._successors

    @successors.setter
    def successors(self, successors: Iterable[Block]) -> None:
        blocks = tuple(successors)
        announce_change(self)
        add_uses(blocks, self)
        remove_uses(self._successors, self)
        self._successors = blocks

    @property
    def properties(self) -> Mapping[str, Attribute]:
        """The declared attributes, as the generic form shows them. Set them through the fields."""
        return MappingProxyType(self.declaration.write_properties(self._properties))

    @property
    def attributes(self) -> Mapping[str, Attribute]:
        """The attributes that the op's class does not declare."""
        return MappingProxyType(dict(self._attributes))

    @attributes.setter
    def attributes(self, attributes: Mapping[str, Attribute]) -> None:
        self.declaration.check_undeclared(attributes)
        announce_change(self)
        index = self._parent._symbols if self._parent else None
        if index:
            index.remove(self)
        self._attributes = tuple(sorted(attributes.items()))
        if index:
            index.add(self)

    def set_attribute(self, name: str, value: Attribute | None) -> None:
        """Set an undeclared attribute, or with None remove it."""
        others = {key: old for key, old in self._attributes if key != name}
        self.attributes = others if value is None else {**others, name: value}

    @property
    def location(self) -> Location:
        return resolve_origin(self._origin, self._offset)

    @location.setter
    def location(self, location: Location) -> None:
        self._origin = location

    @property
    def is_used(self) -> bool:
        """Whether any result has a use."""
        for result in self._results:  # noqa: SIM110 (a generator costs more than the test)
            if result._users:
                return True
        return False

    def signature(self, operands: Hashable = None, commutes: bool = False) -> Hashable:
        """A key that is equal for ops of one class, operands, attributes and result types.

        Regions and successors are not part of it. `operands` stands in for the op's own.
        With `commutes`, the order of two operands does not count.
        """
        if operands is None:
            operands = own = self._operands
            if commutes and len(own) == 2 and id(own[0]) > id(own[1]):
                operands = own[1], own[0]
        results = self._results
        types = results[0]._type if len(results) == 1 else types_of(results)
        return type(self), operands, self._properties, self._attributes, types

    # Where the op is

    @property
    def parent(self) -> Block | None:
        return self._parent

    @property
    def parent_region(self) -> Region | None:
        return self._parent._parent if self._parent else None

    @property
    def parent_op(self) -> Op | None:
        return self._parent.parent_op if self._parent else None

    @property
    def previous(self) -> Op | None:
        return self._previous

    @property
    def next(self) -> Op | None:
        return self._next

    def ancestors(self) -> Iterator[Op]:
        """The ops around this one, from the inside out."""
        op = self.parent_op
        while op is not None:
            yield op
            op = op.parent_op

    def contains(self, other: Op) -> bool:
        """Whether `other` is this op or is nested in it."""
        return other is self or self in other.ancestors()

    def is_before(self, other: Op) -> bool:
        """Whether this op comes before another of the same block, in amortized constant time."""
        block = self._parent
        if block is None or block is not other._parent:
            raise self.error(f"is not in the same block as '{other.name}'")
        block._order_of(other)  # Numbering one op may renumber the other.
        return block._order_of(self) < block._order_of(other)

    @overload
    def walk(self, *, post_order: bool = False) -> Iterator[Op]: ...
    @overload
    def walk(self, kind: type[OpT], *, post_order: bool = False) -> Iterator[OpT]: ...
    def walk(self, kind: type[Op] | None = None, *, post_order: bool = False) -> Iterator[Op]:
        """This op and all that it contains, or those of one class or interface.

        Any change is safe meanwhile. A block's ops are listed when the walk reaches the op that
        holds it; those erased since are skipped, and those added since are not visited.
        """
        ops = walk_post_order([self]) if post_order else walk_pre_order([self])
        if kind is not None and issubclass(kind, Interface):
            return filter(None, map(kind.of, ops))
        return ops if kind is None else (op for op in ops if isinstance(op, kind))

    # Changing the IR

    def move_before(self, anchor: Op) -> None:
        anchor._holder().insert(self, before=anchor)

    def move_after(self, anchor: Op) -> None:
        anchor._holder().insert(self, before=anchor._next)

    def _holder(self) -> Block:
        if self._parent is None:
            raise self.error("is in no block, so nothing can be placed beside it")
        return self._parent

    def detach(self) -> None:
        """Take the op out of its block. It keeps its operands, and can be inserted again."""
        if self._parent is not None:
            announce_change(self)
            self._parent._unlink(self)

    def erase(self) -> None:
        """Destroy the op and all that it contains. Its results must be unused."""
        erasure.erase_op(self)

    def clone(self, mapping: dict[Any, Any] | None = None) -> Self:
        """A deep copy, in no block. `mapping` maps old values and blocks to new, and grows."""
        from irkit.core.ir.clone import clone_op

        return clone_op(self, mapping)

    # Checking and printing

    def verify(self) -> None:
        """Raise `VerificationError` with every broken rule in this op and those inside it."""
        from irkit.core.analysis.verifier import verify

        verify(self)

    def is_equivalent(self, other: Op) -> bool:
        """Structural equality, which ignores names and locations."""
        from irkit.core.ir.equality import is_equivalent

        return is_equivalent(self, other)

    def error(self, message: str) -> IRError:
        """An error to raise, that names this op and its place."""
        return IRError(f"'{self.name}' op {message}", self.location)

    def to_text(self, *, generic: bool = False, locations: bool = False) -> str:
        from irkit.core.text.printer import Printer

        return Printer(generic=generic, locations=locations).print(self)

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Parsing[Self]:
        """Read the custom form after the op's name. Override where `syntax=` cannot say it."""
        parsed: Parsing[Self] = cls.declaration.parser(parser)
        return parsed

    def print_syntax(self, printer: Printer) -> Printed:
        """The custom form after the op's name. Override together with `parse_syntax`."""
        return self.declaration.printer(self, printer, printer.names)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        position = self.location.position()
        return f"<{self.name} at {position}>" if position else f"<{self.name}>"

    def __copy__(self) -> Self:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Self:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        raise self.error("cannot be pickled by itself; pickle the module that holds it")


read_directly(Op, "operands", "results", "regions", "successors", "parent", "previous", "next")


class OpInterface(Op, Interface):
    """Subclass this to declare an interface for ops."""

    _is_root: ClassVar[bool] = True


class BlankOp(Op):
    """The class of an op while its slots are set: with one class, CPython does that 4x faster."""

    _is_root: ClassVar[bool] = True


_allocate = object.__new__


def assemble(
    cls: type[OpT],
    operands: tuple[Value, ...],
    result_types: Sequence[Type],
    properties: tuple[Any, ...],
    attributes: NamedAttributes = (),
    regions: tuple[Region, ...] = (),
    successors: tuple[Block, ...] = (),
    origin: Origin = UNKNOWN_LOCATION,
    offset: int = 0,
    block: Block | None = None,
) -> OpT:
    """A new op from parts in their stored form, at the end of `block`. No listener hears of it.

    Every op is made here, so this avoids calls.
    """
    op: Any = BlankOp()
    try:
        for operand in operands:
            operand._users.append(op)
    except IRError:
        remove_uses(operands[: operands.index(operand)], op)
        raise
    if len(result_types) == 1:
        result = _allocate(Value)
        result._type = result_types[0]
        result._op = op
        result._block = result._name = None
        result._index = 0
        result._users = []
        op._results = (result,)
    else:
        op._results = _new_results(op, result_types, 0) if result_types else ()
    op._operands = operands
    op._properties = properties
    op._attributes = attributes
    op._regions = regions
    op._successors = successors
    op._origin = origin
    op._offset = offset
    op._parent = op._previous = op._next = op._order = None
    if successors or regions:
        _adopt(op, successors, regions)
    if block is not None and block._last is not None and block._symbols is None:
        op._parent = block
        op._previous = last = block._last
        block._last = last._next = op
        op.__class__ = cls
    else:
        op.__class__ = cls
        if block is not None:
            block._link(op)
    return op  # type: ignore[no-any-return]


def _new_results(op: Op, types: Iterable[Type], first_index: int) -> tuple[Value, ...]:
    return tuple([Value(each, op, None, index) for index, each in enumerate(types, first_index)])


def _adopt(op: Op, successors: tuple[Block, ...], regions: tuple[Region, ...]) -> None:
    try:
        for held in regions:
            if held._parent is not None:
                raise IRError(f"the region already belongs to {held._parent!r}; use `Region.take`")
        add_uses(successors, op)
    except IRError:
        remove_uses(op._operands, op)
        raise
    for held in regions:
        held._parent = op


from irkit.core.ir import erasure  # noqa: E402 (it subclasses `Op`)
