"""The shape of what an op computes, from the shapes of its operands."""

import math
from collections.abc import Sequence

from irkit.core import Op, Value, constant_value
from irkit.core.builtin import IntegralType
from irkit.dialects import meaning
from irkit.dialects.cube.casts import Cast
from irkit.dialects.cube.kernels import MOST_UNITS
from irkit.dialects.cube.pointers import Offset
from irkit.dialects.cube.strides import static_stride
from irkit.dialects.cube.uniformity.shape import Shape, alignment
from irkit.dialects.cube.views import Address
from irkit.dialects.meaning import IntPredicate

_BELOW = (IntPredicate.slt, IntPredicate.ult, IntPredicate.sge, IntPredicate.uge)
_ABOVE = (IntPredicate.sgt, IntPredicate.ugt, IntPredicate.sle, IntPredicate.ule)


def _integer(value: Value) -> int | None:
    number = constant_value(value)
    return number if isinstance(number, int) else None


def computed_shape(op: Op, operands: Sequence[Shape]) -> Shape:
    """The shape of what an op without effects computes."""
    same_inputs = Shape(min((each.uniform_span for each in operands), default=MOST_UNITS))
    if len(op.results) != 1:
        return same_inputs
    if (number := _integer(op.results[0])) is not None:
        return Shape(MOST_UNITS, 0, alignment(number))
    type = op.results[0].type
    if isinstance(op, meaning.Select):
        return operands[1].join(operands[2]).within(operands[0].uniform_span)
    if isinstance(op, Offset):
        return operands[0].plus(operands[1])
    if isinstance(op, Address):
        return _address_shape(op, *operands)
    if not all(isinstance(each.type, IntegralType) for each in (*op.operands, *op.results)):
        return same_inputs
    if isinstance(op, meaning.CompareIntegers):
        return Shape(max(same_inputs.span, _comparison_span(op, *operands)))
    found = _arithmetic_shape(op, operands) if type.bit_width > 1 else None
    return found if found and found.span >= same_inputs.span else same_inputs


def _arithmetic_shape(op: Op, operands: Sequence[Shape]) -> Shape | None:
    if isinstance(op, meaning.IntegerCast | meaning.FromSigned | meaning.FromUnsigned | Cast):
        width = op.operands[0].type.bit_width
        widens = op.results[0].type.bit_width > width
        return operands[0].unbroken(1 << (width - 1)) if widens else operands[0]
    if not isinstance(op, meaning.IntegerBinary):
        return None
    first, second = operands
    if isinstance(op, meaning.Add):
        return first.plus(second)
    if isinstance(op, meaning.Subtract):
        return first.plus(second.times(-1))
    if (number := _integer(op.rhs)) is not None:
        return _shape_with_constant(op, first, number)
    if not isinstance(op, meaning.Multiply):
        return None
    if (number := _integer(op.lhs)) is not None:
        return second.times(number)
    span = min(first.uniform_span, second.uniform_span)
    return Shape(span, 0, alignment(first.within(span).divisor * second.within(span).divisor))


def _shape_with_constant(op: meaning.IntegerBinary, shape: Shape, number: int) -> Shape | None:
    is_shift_count = 0 <= number < op.result.type.bit_width
    match op:
        case meaning.Multiply():
            return shape.times(number)
        case meaning.ShiftLeft() if is_shift_count:
            return shape.times(1 << number)
        case meaning.ShiftRightSigned() | meaning.ShiftRightUnsigned() if is_shift_count:
            return shape.quotient(1 << number)
        case meaning.DivideUnsigned() | meaning.FloorDivideSigned() if number > 0:
            return shape.quotient(number)
        case meaning.RemainderUnsigned() if number > 0:
            return shape.remainder(number)
        case meaning.And() if number % 2:
            return shape.remainder(alignment(number + 1)) if number != -1 else shape
        case meaning.And() if number:
            return shape.quotient(number)._replace(divisor=alignment(number))
    return None


def _comparison_span(op: meaning.CompareIntegers, first: Shape, second: Shape) -> int:
    """A run that lies between two multiples of a number is all on one side of each of them."""
    if op.predicate not in _BELOW + _ABOVE:
        return 1
    counter, bound, limit = (first, second, op.rhs) if first.stride else (second, first, op.lhs)
    is_exclusive = (op.predicate in _BELOW) == (limit is op.rhs)
    if is_exclusive:
        period = bound.divisor
    else:
        number = _integer(limit)
        period = 1 if number is None else number + 1
    # Nor may the run step over the place where its type wraps.
    period = math.gcd(period, 1 << (limit.type.bit_width - 1))
    return min(counter.unbroken(period).span, bound.uniform_span)


def _address_shape(op: Address, shape: Shape, *indices: Shape) -> Shape:
    for axis, index in enumerate(indices):
        stride = static_stride(op.buffer, axis)
        shape = shape.plus(Shape(index.uniform_span) if stride is None else index.times(stride))
    return shape
