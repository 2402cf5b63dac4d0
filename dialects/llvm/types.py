"""The LLVM types. To the interpreter an array or a struct is a tuple, or poison as a whole."""

import functools
from collections.abc import Sequence
from typing import Annotated, Any, Self

from irkit.core import POISON, AttributeParser, IRError, Op, Type, TypeConstraint
from irkit.core.builtin import FloatType, FunctionType, IntegerType, VectorType, scalar_type
from irkit.core.evaluation import POINTER_SIZE, Pointer, StoredType, poison_of, stored
from irkit.dialects.llvm.dialect import llvm

_FLOAT_NAMES = ("f16", "bf16", "f32", "f64", "f80", "f128")


def _parse_inner(parser: AttributeParser) -> Type:
    """Inside an LLVM type, another one goes without its `!llvm.`."""
    if parser.peek_keyword() not in llvm.types:
        return parser.type()
    return parser.nested(llvm.types[parser.keyword()].parse_syntax)


def _inner_text(types: Sequence[Type]) -> str:
    return ", ".join(str(type).removeprefix("!llvm.") for type in types)


def _require_values(container: str, types: Sequence[Type]) -> None:
    for type in types:
        if isinstance(type, VoidType | FuncType):
            raise IRError(f"{container} cannot have the type {type}")


class VoidType(Type, dialect=llvm, name="void"):
    """The result of a function that has none."""


class PointerType(StoredType, dialect=llvm, name="ptr", syntax="{?<{address_space}>}"):
    """An address."""

    address_space: int = 0

    def check(self) -> None:
        if not 0 <= self.address_space < 1 << 24:
            raise IRError(f"{self.address_space} cannot be an address space")

    def byte_size(self) -> int:
        return POINTER_SIZE

    def byte_alignment(self) -> int:
        return POINTER_SIZE

    def load(self, pointer: Pointer) -> Any:
        return pointer.read_pointer()

    def store(self, pointer: Pointer, value: Any) -> None:
        pointer.write_pointer(value)


class AggregateType(StoredType):
    """An array or a struct."""

    @property
    def member_count(self) -> int:
        raise NotImplementedError

    def member(self, position: int) -> Type:
        raise NotImplementedError

    def offset(self, position: int) -> int:
        """Where a member starts, in bytes."""
        raise NotImplementedError

    def unpack(self, value: Any) -> tuple[Any, ...]:
        """The value of each member."""
        if value is not POISON:
            return tuple(value)
        return tuple([poison_of(self.member(at)) for at in range(self.member_count)])

    def load(self, pointer: Pointer) -> tuple[Any, ...]:
        return tuple(
            stored(self.member(at)).load(pointer.advanced(self.offset(at)))
            for at in range(self.member_count)
        )

    def store(self, pointer: Pointer, value: Any) -> None:
        for at, member in enumerate(self.unpack(value)):
            stored(self.member(at)).store(pointer.advanced(self.offset(at)), member)


class ArrayType(AggregateType, dialect=llvm, name="array"):
    """A fixed number of elements of one type."""

    length: int
    element_type: Type

    def check(self) -> None:
        _require_values("an array's element", [self.element_type])
        if not 0 <= self.length < 1 << 63:
            raise IRError(f"an array cannot have {self.length} elements")

    @property
    def member_count(self) -> int:
        return self.length

    def member(self, position: int) -> Type:
        return self.element_type

    def offset(self, position: int) -> int:
        return position * stored(self.element_type).byte_size()

    def byte_size(self) -> int:
        return self.offset(self.length)

    def byte_alignment(self) -> int:
        return stored(self.element_type).byte_alignment()

    @classmethod
    def parse_syntax(cls, parser: AttributeParser) -> Self:
        parser.expect("<")
        length = parser.integer()
        if parser.peek() != "x":
            raise parser.expected("'x'")
        parser.skip_to(parser.position + 1)
        element = _parse_inner(parser)
        parser.expect(">")
        return cls(length, element)

    def print_syntax(self) -> str:
        return f"<{self.length} x {_inner_text([self.element_type])}>"


class StructType(AggregateType, dialect=llvm, name="struct"):
    """Members of any types, each aligned as its type is unless the struct is `packed`."""

    members: tuple[Type, ...]
    packed: bool = False

    def check(self) -> None:
        _require_values("a struct's member", self.members)

    @property
    def member_count(self) -> int:
        return len(self.members)

    def member(self, position: int) -> Type:
        return self.members[position]

    @functools.cached_property
    def _layout(self) -> tuple[list[int], int, int]:
        """The offsets, the size and the alignment."""
        offsets, end, largest = [], 0, 1
        for member in map(stored, self.members):
            alignment = 1 if self.packed else member.byte_alignment()
            offsets.append(end + -end % alignment)
            end = offsets[-1] + member.byte_size()
            largest = max(largest, alignment)
        return offsets, end + -end % largest, largest

    def offset(self, position: int) -> int:
        return self._layout[0][position]

    def byte_size(self) -> int:
        return self._layout[1]

    def byte_alignment(self) -> int:
        return self._layout[2]

    @classmethod
    def parse_syntax(cls, parser: AttributeParser) -> Self:
        parser.expect("<")
        if parser.at('"'):
            raise parser.error("named structs are not supported; list the members alone")
        packed = parser.accept("packed")
        members = parser.delimited("()", lambda: _parse_inner(parser))
        parser.expect(">")
        return cls(tuple(members), packed)

    def print_syntax(self) -> str:
        return f"<{'packed ' if self.packed else ''}({_inner_text(self.members)})>"


class FuncType(Type, dialect=llvm, name="func"):
    """The signature of a function. `result` is `void` if it has none."""

    result: Type
    parameters: tuple[Type, ...] = ()
    variadic: bool = False

    def check(self) -> None:
        _require_values("a parameter", self.parameters)
        _require_values("a result", self.outputs)

    @property
    def outputs(self) -> tuple[Type, ...]:
        return () if isinstance(self.result, VoidType) else (self.result,)

    @functools.cached_property
    def as_builtin(self) -> FunctionType:
        return FunctionType(self.parameters, self.outputs)

    @classmethod
    def parse_syntax(cls, parser: AttributeParser) -> Self:
        parser.expect("<")
        result = _parse_inner(parser)
        listed = parser.delimited(
            "()", lambda: None if parser.accept("...") else _parse_inner(parser)
        )
        if None in listed[:-1]:
            raise IRError("'...' must be the last parameter")
        parser.expect(">")
        return cls(result, tuple(filter(None, listed)), None in listed)

    def print_syntax(self) -> str:
        listed = [_inner_text([each]) for each in self.parameters] + ["..."] * self.variadic
        return f"<{_inner_text([self.result])} ({', '.join(listed)})>"


ptr = PointerType()
void = VoidType()


@functools.lru_cache(maxsize=1024)
def is_compatible(type: Type) -> bool:
    """Whether LLVM IR has values of this type."""
    match type:
        case IntegerType():
            return type.is_signless and type.width > 0
        case FloatType():
            return type.name in _FLOAT_NAMES
        case VectorType():
            is_scalar = isinstance(type.element_type, IntegerType | FloatType | PointerType)
            return type.rank == 1 and is_scalar and is_compatible(type.element_type)
        case ArrayType():
            return is_compatible(type.element_type)
        case StructType():
            return all(map(is_compatible, type.members))
        case _:
            return isinstance(type, PointerType)


Compatible = Annotated[Type, TypeConstraint("a type that LLVM has", is_compatible)]
PointerLike = Annotated[
    Type,
    TypeConstraint(
        "a pointer, or a vector of them", lambda type: isinstance(scalar_type(type), PointerType)
    ),
]
Integer = Annotated[IntegerType, TypeConstraint("a signless integer", is_compatible)]


class OnCompatibleTypes(Op):
    """Narrows the constraints of a shared base class to the types that LLVM has."""

    def check(self) -> None:
        for value in (self.operands[0], self.results[0]):
            if not is_compatible(value.type):
                raise self.error(f"cannot work on {value.type}, which is not a type that LLVM has")
