"""Sizes, strides, rows, slices and addresses of buffers. None of these ops checks an index."""

import operator
from typing import Self

from irkit.core import (
    Operand,
    Operands,
    OptionalOperand,
    Pure,
    Result,
    Value,
    given,
    infer,
    prop,
)
from irkit.core.builtin import I64
from irkit.core.evaluation import Pointer
from irkit.dialects.cube.buffers import AnyBuffer, BufferType, BufferValue
from irkit.dialects.cube.dialect import cube
from irkit.dialects.cube.pointers import AnyPointer, PointerType


class OnAxis(Pure):
    """An op about one axis of its first operand, a buffer."""

    def check(self) -> None:
        type, axis = self.operands[0].type, self.axis  # type: ignore[attr-defined]
        if not 0 <= axis < type.rank:
            raise self.error(f"names the axis {axis}, which {type} does not have")


class _Metadata(OnAxis, syntax="{buffer}, {axis} : {buffer.type}"):
    buffer: Operand[AnyBuffer]
    axis: int
    result: Result[I64] = infer()


class Dim(_Metadata, dialect=cube, name="dim"):
    """The size of an axis, which is never negative."""

    def evaluate(self, buffer: BufferValue) -> int:
        return buffer.sizes[self.axis]


class Stride(_Metadata, dialect=cube, name="stride"):
    """How many elements apart two neighbours on an axis are. It may be zero or negative."""

    def evaluate(self, buffer: BufferValue) -> int:
        return buffer.strides[self.axis]


def _without(numbers: tuple[int, ...], axis: int) -> tuple[int, ...]:
    return numbers[:axis] + numbers[axis + 1 :]


def _with(numbers: tuple[int, ...], axis: int, number: int) -> tuple[int, ...]:
    return (*numbers[:axis], number, *numbers[axis + 1 :])


def _row_type(source: BufferType, axis: int) -> BufferType:
    shape = source.shape[:axis] + source.shape[axis + 1 :]
    contiguous = source.contiguous and axis < source.rank - 1
    return BufferType(shape, source.element_type, contiguous, source.space)


def _slice_type(source: BufferType, axis: int, has_step: bool) -> BufferType:
    shape = (*source.shape[:axis], None, *source.shape[axis + 1 :])
    contiguous = source.contiguous and (axis < source.rank - 1 or not has_step)
    return BufferType(shape, source.element_type, contiguous, source.space)


class Row(
    OnAxis,
    dialect=cube,
    name="row",
    syntax="{buffer}[{index}]{? axis {axis}} : {buffer.type} to {result.type}",
):
    """The buffer without one axis, at an index on it. `Row.build` works out the type."""

    buffer: Operand[AnyBuffer]
    index: Operand[I64]
    result: Result[AnyBuffer] = given(alias="type")
    axis: int = prop(default=0)

    @classmethod
    def build(cls, buffer: Value, index: Value, axis: int = 0) -> Self:
        return cls(buffer, index, _row_type(buffer.type, axis), axis)

    def check(self) -> None:
        if self.result.type is not (expected := _row_type(self.buffer.type, self.axis)):
            raise self.error(f"gives {expected}, not {self.result.type}")

    def evaluate(self, buffer: BufferValue, index: int) -> BufferValue:
        distance = index * buffer.strides[self.axis] * self.buffer.type.element_size
        return BufferValue(
            buffer.start.advanced(distance),
            _without(buffer.sizes, self.axis),
            _without(buffer.strides, self.axis),
        )


class Slice(
    OnAxis,
    dialect=cube,
    name="slice",
    syntax="{buffer} from {start} count {count}{? step {step}}{? axis {axis}}"
    " : {buffer.type} to {result.type}",
):
    """`count` (0 or more) places of an axis, `step` or 1 apart. `Slice.build` finds the type."""

    buffer: Operand[AnyBuffer]
    start: Operand[I64]
    count: Operand[I64]
    step: OptionalOperand[I64]
    result: Result[AnyBuffer] = given(alias="type")
    axis: int = prop(default=0)

    @classmethod
    def build(
        cls, buffer: Value, start: Value, count: Value, step: Value | None = None, axis: int = 0
    ) -> Self:
        type = _slice_type(buffer.type, axis, has_step=step is not None)
        return cls(buffer, start, count, step, type, axis)

    def check(self) -> None:
        expected = _slice_type(self.buffer.type, self.axis, has_step=self.step is not None)
        if self.result.type is not expected:
            raise self.error(f"gives {expected}, not {self.result.type}")

    def evaluate(self, buffer: BufferValue, start: int, count: int, step: int = 1) -> BufferValue:
        stride = buffer.strides[self.axis]
        return BufferValue(
            buffer.start.advanced(start * stride * self.buffer.type.element_size),
            _with(buffer.sizes, self.axis, count),
            _with(buffer.strides, self.axis, stride * step),
        )


def _element_pointer(type: BufferType) -> PointerType:
    return PointerType(type.element_type)


class Address(Pure, dialect=cube, name="address", syntax="{buffer}[{indices}] : {buffer.type}"):
    """The pointer to an element. It may be out of bounds until it is followed."""

    buffer: Operand[AnyBuffer]
    indices: Operands[I64]
    result: Result[AnyPointer] = infer("buffer", _element_pointer)

    def check(self) -> None:
        if len(self.indices) != self.buffer.type.rank:
            raise self.error(f"needs one index for each axis of {self.buffer.type}")

    def evaluate(self, buffer: BufferValue, *indices: int) -> Pointer:
        count = sum(map(operator.mul, indices, buffer.strides))
        return buffer.start.advanced(count * self.buffer.type.element_size)
