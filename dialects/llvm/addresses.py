"""Address arithmetic."""

import enum
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Self

from irkit.core import (
    POISON,
    Elementwise,
    Operand,
    Operands,
    Parser,
    Printer,
    Pure,
    Result,
    Type,
    Value,
    ValueLike,
    as_value,
    given,
    prop,
)
from irkit.core.builtin import VectorType, i32, i64, scalar_type
from irkit.core.evaluation import Pointer, stored
from irkit.dialects.llvm.constants import Constant
from irkit.dialects.llvm.dialect import llvm
from irkit.dialects.llvm.types import ArrayType, PointerLike, StructType, is_compatible
from irkit.dialects.meaning.constraints import FixedIntegerLike

# Among the constant indices, it stands for the next operand.
_DYNAMIC = -(1 << 31)
# MLIR keeps no more bits of a constant index.
_CONSTANT_BITS = 29


class NoWrap(enum.IntFlag):
    """What an address computation promises, on pain of poison."""

    none = 0
    nusw = 2
    inbounds = 3
    nuw = 4

    @property
    def words(self) -> list[str]:
        signed = [flag for flag in (NoWrap.inbounds, NoWrap.nusw) if flag in self][:1]
        return [str(flag.name) for flag in (*signed, NoWrap.nuw) if flag in self]


class GetElementPtr(Pure, Elementwise, dialect=llvm, name="getelementptr"):
    """The address of an element, or of a member inside it. Made by `build`."""

    base: Operand[PointerLike]
    dynamic_indices: Operands[FixedIntegerLike]
    raw_indices: tuple[Annotated[int, i32], ...] = prop(name="rawConstantIndices")
    element_type: Type = prop(name="elem_type")
    result: Result[PointerLike] = given(alias="type")
    no_wrap: Annotated[NoWrap, i32] = prop(name="noWrapFlags", default=NoWrap.none, kw_only=True)

    @classmethod
    def build(
        cls,
        base: ValueLike,
        element_type: Type,
        indices: Sequence[ValueLike | int],
        no_wrap: NoWrap = NoWrap.none,
    ) -> Self:
        """The first index counts elements, and each other one picks a member."""
        indices = [_small_or_value(index) for index in indices]
        values = [as_value(index) for index in indices if not isinstance(index, int)]
        raw = tuple([index if isinstance(index, int) else _DYNAMIC for index in indices])
        type = as_value(base).type
        for value in values:
            if isinstance(value.type, VectorType):
                type = value.type.with_element(scalar_type(type))
        return cls(base, values, raw, element_type, type, no_wrap=no_wrap)

    @property
    def indices(self) -> list[Value | int]:
        return self._merged(self.dynamic_indices)

    def _merged(self, dynamic: Sequence[Any]) -> list[Any]:
        remaining = iter(dynamic)
        return [next(remaining) if raw == _DYNAMIC else raw for raw in self.raw_indices]

    def _containers(self) -> Iterator[Any]:
        """What each index picks a member of."""
        type: Type = ArrayType(0, self.element_type)
        for raw in self.raw_indices:
            yield type
            if isinstance(type, ArrayType | VectorType):
                type = type.element_type
            elif isinstance(type, StructType) and 0 <= raw < type.member_count:
                type = type.member(raw)
            else:
                index = "a value as its index" if raw == _DYNAMIC else f"the index {raw}"
                raise self.error(f"cannot go into {type} with {index}")

    def check(self) -> None:
        if self.raw_indices.count(_DYNAMIC) != len(self.dynamic_indices):
            raise self.error("needs an operand for each index that is not constant")
        if not is_compatible(self.element_type):
            raise self.error(f"cannot step over {self.element_type}, which LLVM does not have")
        if scalar_type(self.base.type) is not scalar_type(self.result.type):
            raise self.error("cannot change the address space")
        list(self._containers())

    def evaluate(self, base: Pointer, *dynamic: int) -> Any:
        steps = [
            type.offset(index)
            if isinstance(type, StructType)
            else index * stored(type.element_type).byte_size()
            for type, index in zip(self._containers(), self._merged(dynamic), strict=True)
        ]
        exact = base.offset + sum(steps)
        moved = Pointer(base.allocation, i64.normalize(exact))
        flags = self.no_wrap
        if NoWrap.nuw in flags and any(step < 0 for step in steps):
            return POISON
        if NoWrap.nusw in flags and moved.offset != exact:
            return POISON
        if NoWrap.inbounds in flags and any(steps) and base.allocation is not None:
            size = len(base.allocation.data)
            return moved if 0 <= base.offset <= size and 0 <= exact <= size else POISON
        return moved

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        no_wrap = NoWrap.none
        while not parser.at("%"):
            no_wrap |= NoWrap[parser.one_of(NoWrap.__members__)]
            parser.accept("|")
        base = parser.operand()
        indices: list[Any] = parser.delimited(
            "[]", lambda: parser.operand() if parser.at("%") else parser.integer()
        )
        attributes = parser.optional_attributes()
        parser.expect(":")
        values = [index for index in indices if isinstance(index, Value)]
        parser.check_types([base, *values], parser.delimited("()", parser.type))
        parser.expect("->")
        type = parser.type()
        parser.expect(",")
        raw = tuple([_DYNAMIC if isinstance(index, Value) else index for index in indices])
        op = cls(base, values, raw, parser.type(), type, no_wrap=no_wrap)
        return parser.apply_attributes(op, attributes)

    def print_syntax(self, printer: Printer) -> str:
        flags = " " + "|".join(self.no_wrap.words) if self.no_wrap else ""
        indices = self._merged([printer.names[index] for index in self.dynamic_indices])
        return (
            f"{flags} {printer.names[self.base]}[{', '.join(map(str, indices))}]"
            f"{printer.attributes(self, ['raw_indices', 'element_type', 'no_wrap'])} : "
            f"({printer.types_of(self.operands)}) -> {self.result.type}, {self.element_type}"
        )


def _small_or_value(index: ValueLike | int) -> ValueLike | int:
    if isinstance(index, int) and index.bit_length() >= _CONSTANT_BITS:
        return Constant.build(index, i64)
    return index
