"""The ops that stand between a kernel and the entry of a CPU thread."""

from collections.abc import Sequence
from typing import Self

from irkit.core import (
    Dialect,
    Effect,
    EffectKind,
    MemoryEffects,
    Op,
    Operand,
    OptionalOperand,
    Pure,
    RecursiveEffects,
    Region,
    Result,
    Type,
    Value,
    given,
    infer,
    region,
    same_as,
)
from irkit.core.builtin import I64, VectorType, i1, index, scalar_type
from irkit.dialects import cube
from irkit.dialects.cube.uniformity import UNIFORM, KnownShape, Shape, Unneeded

cpu = Dialect("cpu")


class Units(RecursiveEffects, dialect=cpu, name="units", syntax="{count}{? below {limit}} {body}"):
    """Runs its body for the first `count` units. Those from `limit` on may be left out."""

    count: int
    limit: OptionalOperand[I64] = given(default=None)
    body: Region = region(single_block=True, needs_terminator=False)

    @classmethod
    def build(cls, count: int) -> Self:
        units = cls(count)
        units.body.add_block()
        return units


class Scratch(
    MemoryEffects, KnownShape, dialect=cpu, name="scratch", syntax="{count} : {result.type}"
):
    """Room for `count` values in the memory of the thread, aligned to a cache line."""

    count: int
    result: Result[cube.AnyPointer] = given(alias="type")

    def effects(self) -> list[Effect]:
        return [Effect(EffectKind.ALLOCATE, self.result)]

    def result_shape(self, operands: Sequence[Shape]) -> Shape:
        return UNIFORM


class Assume(
    Pure,
    KnownShape,
    dialect=cpu,
    name="assume",
    syntax="{value} span {span} stride {stride} divisor {divisor} : {value.type}",
):
    """A value that has been through memory, with the shape that it had before."""

    value: Operand
    span: int
    stride: int
    divisor: int
    result: Result = infer("value")

    def result_shape(self, operands: Sequence[Shape]) -> Shape:
        return Shape(self.span, self.stride, self.divisor)


class DontCare(Pure, Unneeded, dialect=cpu, name="dont_care", syntax=": {result.type}"):
    """What a region of a conditional yields for a result that its units will not use."""

    result: Result = given(alias="type")


def _mask_type(type: VectorType) -> VectorType:
    return type.with_element(i1)


def _counts_type(type: VectorType) -> VectorType:
    return type.with_element(index)


class Offsets(Pure, dialect=cpu, name="offsets", syntax="{pointers}, {counts} : {pointers.type}"):
    """`cube.offset` in each lane."""

    pointers: Operand[VectorType]
    counts: Operand[VectorType] = same_as("pointers", _counts_type)
    result: Result[VectorType] = infer("pointers")


def _check_access(op: Op, pointer: Value, lanes: VectorType) -> None:
    expected: Type = cube.PointerType(lanes.element_type)
    if pointer.type not in (expected, lanes.with_element(expected)):
        raise op.error(f"cannot reach {lanes} through {scalar_type(pointer.type)}")


class Load(
    MemoryEffects,
    dialect=cpu,
    name="load",
    syntax="{pointer}{? if {mask}} : {pointer.type} to {result.type}",
):
    """Reads consecutive values, or one through each of a vector of pointers. Off lanes are 0."""

    pointer: Operand
    result: Result[VectorType] = given(alias="type")
    mask: OptionalOperand = same_as("result", _mask_type, default=None)

    def check(self) -> None:
        _check_access(self, self.pointer, self.result.type)

    def effects(self) -> list[Effect]:
        return [Effect(EffectKind.READ)]


class Store(
    MemoryEffects,
    dialect=cpu,
    name="store",
    syntax="{pointer}, {value}{? if {mask}} : {pointer.type}, {value.type}",
):
    """Writes the lanes that are on, consecutively or through a vector of pointers."""

    pointer: Operand
    value: Operand[VectorType]
    mask: OptionalOperand = same_as("value", _mask_type, default=None)

    def check(self) -> None:
        _check_access(self, self.pointer, self.value.type)

    def effects(self) -> list[Effect]:
        return [Effect(EffectKind.WRITE)]


class Prefetch(Op, dialect=cpu, name="prefetch", syntax="{pointer} : {pointer.type}"):
    """Brings a line into the cache. Any address is allowed."""

    pointer: Operand[cube.AnyPointer]


class Fault(Op, dialect=cpu, name="fault", syntax="{site}, {index}, {size}"):
    """Records a fault, unless one is recorded already, and leaves the entry."""

    site: int
    index: Operand[I64]
    size: Operand[I64]


class Poll(Op, dialect=cpu, name="poll", syntax=""):
    """Leaves the entry if the launch has been told to stop."""
