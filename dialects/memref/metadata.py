"""Ops that tell about a memref without touching its elements."""

from typing import Annotated, Any

import attrs

from irkit.core import (
    NoEffects,
    Operand,
    Pure,
    Result,
    Results,
    Speculatable,
    Type,
    UndefinedBehavior,
    constant_value,
    infer,
)
from irkit.core.builtin import Index, MemRefType, i32, index
from irkit.core.evaluation import machine
from irkit.dialects.memref.dialect import AnyMemRef, RankedMemRef, memref, require_alignment
from irkit.dialects.memref.geometry import Geometry
from irkit.dialects.memref.value import MemRefValue


class Dim(
    NoEffects,
    Speculatable,
    dialect=memref,
    name="dim",
    syntax="{attrs} {source}, {axis} : {source.type}",
):
    """The size of an axis, which the memref must have."""

    source: Operand[AnyMemRef]
    axis: Operand[Index]
    result: Result[Index] = infer()

    def constant_axis(self) -> int | None:
        """The axis, if it is a constant and the source is known to have it."""
        axis, type = constant_value(self.axis), self.source.type
        if isinstance(axis, int) and isinstance(type, MemRefType) and 0 <= axis < type.rank:
            return axis
        return None

    def is_speculatable(self) -> bool:
        return self.constant_axis() is not None

    def check(self) -> None:
        if isinstance(self.source.type, MemRefType) and self.source.type.rank == 0:
            raise self.error(f"needs a memref with axes, not {self.source.type}")

    def evaluate(self, source: MemRefValue, axis: int) -> int:
        if not 0 <= axis < len(source.sizes):
            raise UndefinedBehavior(f"a memref of rank {len(source.sizes)} has no axis {axis}")
        return source.sizes[axis]


class Rank(Pure, dialect=memref, name="rank", syntax="{source} : {source.type}"):
    """The number of axes."""

    source: Operand[AnyMemRef]
    result: Result[Index] = infer()

    def evaluate(self, source: MemRefValue) -> int:
        return len(source.sizes)


def _metadata_types(type: MemRefType) -> list[Type]:
    buffer = MemRefType((), type.element_type, None, type.memory_space)
    return [buffer, *[index] * (1 + 2 * type.rank)]


class ExtractStridedMetadata(
    Pure,
    dialect=memref,
    name="extract_strided_metadata",
    syntax="{source} : {source.type} -> {outputs.type}{attrs}",
):
    """The start of the buffer as a memref of rank 0, then the offset, sizes and strides."""

    source: Operand[RankedMemRef]
    outputs: Results = infer("source", _metadata_types)

    def evaluate(self, source: MemRefValue) -> tuple[Any, ...]:
        return attrs.evolve(source, geometry=Geometry.row_major(())), *source.geometry.numbers


class ExtractAlignedPointerAsIndex(
    Pure,
    dialect=memref,
    name="extract_aligned_pointer_as_index",
    syntax="{source} : {source.type} -> {result.type}{attrs}",
):
    """The address of the buffer, to which the memref's offset has yet to be added."""

    source: Operand[AnyMemRef]
    result: Result[Index] = infer()

    def evaluate(self, source: MemRefValue) -> int:
        return machine().expose(source.pointer)


class AssumeAlignment(
    NoEffects,
    dialect=memref,
    name="assume_alignment",
    syntax="{source}, {alignment} : {source.type}",
):
    """The same memref, with a promise that its buffer starts at a multiple of `alignment`."""

    source: Operand[RankedMemRef]
    alignment: Annotated[int, i32]
    result: Result[RankedMemRef] = infer("source")

    def check(self) -> None:
        require_alignment(self, self.alignment)

    def evaluate(self, source: MemRefValue) -> MemRefValue:
        return source
