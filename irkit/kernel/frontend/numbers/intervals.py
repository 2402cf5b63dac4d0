"""What is plain to see about an integer's range, so that needless checks are never made."""

from irkit.core import Value, constant_value
from irkit.core.builtin import i64
from irkit.dialects import arith, cube
from irkit.kernel.frontend.emission import emission
from irkit.kernel.frontend.kinds import INT
from irkit.kernel.frontend.values import Number, Numeric, known

_DEPTH = 6
# A larger launch is refused.
_MOST_UNITS = 2**62


def interval(value: Numeric) -> tuple[int, int]:
    """The least and the greatest that an integer or bool may be."""
    if (found := known(value)) is not None:
        return int(found), int(found)
    assert isinstance(value, Number)
    return _interval(value.value, _DEPTH) if value.kind.type is INT.type else value.kind.limits


def lies_within(value: Numeric, low: int, high: int) -> bool:
    least, greatest = interval(value)
    return low <= least and greatest <= high


def may_equal(value: Numeric, other: int) -> bool:
    least, greatest = interval(value)
    return least <= other <= greatest


def _interval(value: Value, depth: int) -> tuple[int, int]:
    if (found := constant_value(value)) is not None:
        return found, found
    low, high = _unwrapped_interval(value, depth) if depth else INT.limits
    return (low, high) if i64.minimum <= low and high <= i64.maximum else INT.limits


def _unwrapped_interval(value: Value, depth: int) -> tuple[int, int]:
    op = value.op
    match op:
        case cube.Builtin():
            return _builtin_interval(op.which)
        case cube.Dim():
            return 0, i64.maximum
        case arith.ExtUI():
            return 0, op.operand.type.mask
        case arith.ExtSI():
            return op.operand.type.minimum, op.operand.type.maximum
        case arith.AddI() | arith.MulI():
            if _counts_cubes(value):
                return 1, _MOST_UNITS // emission().kernel.unit_count
            lhs, rhs = _interval(op.lhs, depth - 1), _interval(op.rhs, depth - 1)
            if isinstance(op, arith.AddI):
                return lhs[0] + rhs[0], lhs[1] + rhs[1]
            products = [first * second for first in lhs for second in rhs]
            return min(products), max(products)
    return INT.limits


def _counts_cubes(value: Value) -> bool:
    """Whether it is the product of the cube counts on all three axes."""
    outer = value.op
    if not isinstance(outer, arith.MulI) or not isinstance(inner := outer.lhs.op, arith.MulI):
        return False
    factors = [factor.op for factor in (inner.lhs, inner.rhs, outer.rhs)]
    names = [factor.which.name for factor in factors if isinstance(factor, cube.Builtin)]
    return names == ["cube_count_x", "cube_count_y", "cube_count_z"]


def _builtin_interval(which: cube.BuiltinName) -> tuple[int, int]:
    kernel = emission().kernel
    if which.quantity == "unit_pos":
        return 0, (kernel.unit_count if which.axis is None else kernel.cube_dim[which.axis]) - 1
    most = _MOST_UNITS // kernel.unit_count
    return (0, most - 1) if which.quantity == "cube_pos" else (1, most)
