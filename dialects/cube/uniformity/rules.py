"""The shape of an op's results, from the shapes of its operands."""

import math
from collections.abc import Sequence

import attrs

from irkit.core import NoEffects, Op, Value, constant_value
from irkit.core.builtin import IntegralType, i1
from irkit.dialects import cube, meaning
from irkit.dialects.cube.strides import static_stride
from irkit.dialects.cube.uniformity.shape import (
    LARGEST_ALIGNMENT,
    UNIFORM,
    VARYING,
    Shape,
    alignment_of,
)

_INTEGER_CASTS = (meaning.IntegerCast, meaning.FromSigned, meaning.FromUnsigned, cube.Cast)
_BELOW = ("slt", "ult", "sge", "uge")
_UP_TO = ("sle", "ule", "sgt", "ugt")


@attrs.frozen
class Rules:
    """For each aligned run of `span` consecutive units. Without a kernel, `cube_dim` is None."""

    span: int
    cube_dim: tuple[int, ...] | None

    def result_shape(self, op: Op, operands: Sequence[Shape]) -> Shape:
        """For an op without regions. All of its results have this shape."""
        match op:
            case cube.Builtin():
                return self._builtin(op.which)
            case cube.Shared():
                return UNIFORM
            case cube.Load():
                return UNIFORM if operands[0].is_uniform else VARYING
            case cube.PlaneReduce() | cube.PlaneVote() | cube.PlaneBallot():
                return UNIFORM if self._lies_within(cube.PLANE_DIM) else VARYING
            case cube.Offset():
                return operands[0].plus(operands[1])
            case cube.Address():
                return _address(op, *operands)
            case meaning.Select() if operands[0].is_uniform:
                return operands[1].join(operands[2])
        if NoEffects not in op.interfaces:
            return VARYING
        type = op.results[0].type
        if isinstance(type, IntegralType) and (shape := self._integer(op, operands)):
            return _wrapped(shape, type)
        return UNIFORM if all(operand.is_uniform for operand in operands) else VARYING

    def _lies_within(self, group: int) -> bool:
        """Whether no run reaches from one group of that many consecutive units into the next."""
        has_one_group = self.cube_dim is not None and math.prod(self.cube_dim) <= group
        return has_one_group or group % self.span == 0

    def _builtin(self, which: cube.BuiltinName) -> Shape:
        if which.quantity != "unit_pos":
            return UNIFORM
        if self.cube_dim is None:
            return Shape(1, alignment_of(self.span)) if which.axis is None else VARYING
        inner, size = 1, math.prod(self.cube_dim)
        if which.axis is not None:
            inner, size = math.prod(self.cube_dim[: which.axis]), self.cube_dim[which.axis]
        if size == 1 or self._lies_within(inner):
            return UNIFORM
        if inner > 1 or not self._lies_within(size):
            return VARYING
        return Shape(1, LARGEST_ALIGNMENT if size <= self.span else alignment_of(self.span))

    def _integer(self, op: Op, operands: Sequence[Shape]) -> Shape | None:
        """None where nothing is particular to the op."""
        if (constant := _constant(op.results[0])) is not None:
            return Shape(0, alignment_of(constant))
        if isinstance(op, _INTEGER_CASTS):
            return self._cast(op, operands[0])
        if isinstance(op, meaning.CompareIntegers):
            return self._comparison(op, *operands)
        if isinstance(op, meaning.IntegerBinary):
            return _linear_arithmetic(op, *operands) or self._by_power_of_two(op, operands[0])
        return None

    def _cast(self, op: Op, operand: Shape) -> Shape | None:
        source, target = op.operands[0].type, op.results[0].type
        if not isinstance(source, IntegralType) or i1 in (source, target):
            return None
        is_widening = target.bit_width > source.bit_width
        if not is_widening:
            return operand
        # The narrow value may wrap in the middle of the run, where the wide one would not.
        half = 1 << (source.bit_width - 1)
        if operand.is_uniform or operand.stays_in_block(half, self.span):
            return attrs.evolve(operand, alignment=min(operand.alignment, half))
        return None

    def _comparison(self, op: meaning.CompareIntegers, lhs: Shape, rhs: Shape) -> Shape | None:
        """All of a run is on one side of a limit that is aligned as the run is."""
        limit = _constant(op.rhs)
        if op.predicate.name in _BELOW and rhs.is_uniform:
            block = rhs.alignment
        elif op.predicate.name in _UP_TO and limit is not None:
            block = alignment_of(limit + 1)
        else:
            return None
        block = min(block, 1 << (op.lhs.type.bit_width - 1)) if lhs.stride == 1 else 0
        return UNIFORM if lhs.stays_in_block(block, self.span) else None

    def _by_power_of_two(self, op: meaning.IntegerBinary, lhs: Shape) -> Shape | None:
        """A plane's position and a lane are such a quotient and remainder of the unit's."""
        size = _block_size(op)
        if size is None or not lhs.stays_in_block(size, self.span):
            return None
        if isinstance(op, meaning.And | meaning.RemainderUnsigned | meaning.RemainderSigned):
            return Shape(1, min(lhs.alignment, size))
        return UNIFORM


def _constant(value: Value) -> int | None:
    constant = constant_value(value)
    return constant if isinstance(constant, int) else None


def _wrapped(shape: Shape, type: IntegralType) -> Shape:
    if not shape.stride:
        return shape
    half = 1 << (type.bit_width - 1)
    return attrs.evolve(shape, stride=(shape.stride + half) % (2 * half) - half)


def _linear_arithmetic(op: meaning.IntegerBinary, lhs: Shape, rhs: Shape) -> Shape | None:
    amount = _constant(op.rhs)
    match op:
        case meaning.Add():
            return lhs.plus(rhs)
        case meaning.Subtract():
            return lhs.plus(rhs.scaled(-1))
        case meaning.Multiply() if rhs.is_uniform and _constant(op.lhs) is None:
            return lhs.scaled(amount, rhs.alignment)
        case meaning.Multiply() if lhs.is_uniform:
            return rhs.scaled(_constant(op.lhs), lhs.alignment)
        case meaning.ShiftLeft() if rhs.is_uniform:
            is_known = amount is not None and 0 <= amount < op.lhs.type.bit_width
            return lhs.scaled(1 << (amount or 0) if is_known else None)
    return None


def _block_size(op: meaning.IntegerBinary) -> int | None:
    """The power of two by which `op` divides and rounds down, or takes the remainder of that."""
    number = _constant(op.rhs)
    if number is None or number < 0:
        return None
    match op:
        case meaning.ShiftRightSigned() | meaning.ShiftRightUnsigned():
            size = 1 << min(number, op.lhs.type.bit_width - 1)
        case meaning.And():
            size = number + 1
        case meaning.DivideUnsigned() | meaning.FloorDivideSigned() | meaning.RemainderUnsigned():
            size = number
        case meaning.DivideSigned() | meaning.RemainderSigned() if _is_position(op.lhs):
            size = number
        case _:
            return None
    return size if size.bit_count() == 1 else None


def _is_position(value: Value) -> bool:
    """It is not negative, so rounding toward zero rounds down."""
    return isinstance(value.op, cube.Builtin)


def _address(op: cube.Address, buffer: Shape, *indices: Shape) -> Shape:
    shape = UNIFORM if buffer.is_uniform else VARYING
    for axis, index in enumerate(indices):
        shape = shape.plus(index.scaled(static_stride(op.buffer, axis)))
    return shape
