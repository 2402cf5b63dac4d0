"""Combining the lanes of a vector into one value, from the first lane to the last."""

import enum
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from irkit.core import POISON, Op
from irkit.core.builtin import FloatType, IntegerType, IntegralType
from irkit.core.builtin.float_formats import FloatFormat, NonFinite
from irkit.dialects.meaning import floats
from irkit.dialects.meaning.rounding import largest_finite


class CombiningKind(enum.Enum):
    add = "add"
    mul = "mul"
    minui = "minui"
    minsi = "minsi"
    minnumf = "minnumf"
    maxui = "maxui"
    maxsi = "maxsi"
    maxnumf = "maxnumf"
    and_ = "and"
    or_ = "or"
    xor = "xor"
    minimumf = "minimumf"
    maximumf = "maximumf"

    def accepts(self, element: object) -> bool:
        if isinstance(element, FloatType):
            return self in _FLOAT_COMBINERS
        return isinstance(element, IntegralType) and self in _INTEGER_COMBINERS


_FLOAT_COMBINERS: dict[CombiningKind, Callable[[float, float], float]] = {
    CombiningKind.add: floats.AddFloats.compute,
    CombiningKind.mul: floats.MultiplyFloats.compute,
    CombiningKind.minnumf: floats.MinimumNumber.compute,
    CombiningKind.maxnumf: floats.MaximumNumber.compute,
    CombiningKind.minimumf: floats.Minimum.compute,
    CombiningKind.maximumf: floats.Maximum.compute,
}

_INTEGER_COMBINERS: dict[CombiningKind, Callable[[int, int], int]] = {
    CombiningKind.add: operator.add,
    CombiningKind.mul: operator.mul,
    CombiningKind.minui: min,
    CombiningKind.minsi: min,
    CombiningKind.maxui: max,
    CombiningKind.maxsi: max,
    CombiningKind.and_: operator.and_,
    CombiningKind.or_: operator.or_,
    CombiningKind.xor: operator.xor,
}

_FLOAT_IDENTITIES = {
    CombiningKind.add: -0.0,
    CombiningKind.mul: 1.0,
    CombiningKind.minnumf: math.nan,
    CombiningKind.maxnumf: math.nan,
    CombiningKind.minimumf: math.inf,
    CombiningKind.maximumf: -math.inf,
}


def _float_identity(kind: CombiningKind, format: FloatFormat) -> float:
    """Where a small format lacks an infinity or a NaN, its last finite value does as well."""
    identity = _FLOAT_IDENTITIES[kind]
    lacks_infinity = math.isinf(identity) and format.non_finite is not NonFinite.IEEE
    if not lacks_infinity and not (math.isnan(identity) and format.non_finite is NonFinite.NONE):
        return identity
    is_minimum = kind in (CombiningKind.minnumf, CombiningKind.minimumf)
    return largest_finite(format) if is_minimum else -largest_finite(format)


def identity_element(kind: CombiningKind, element: IntegralType | FloatType) -> int | float:
    """The value that changes nothing when it is combined with another."""
    if isinstance(element, FloatType):
        return _float_identity(kind, element.format)
    signed = IntegerType(element.bit_width)
    identities = {
        CombiningKind.mul: 1,
        CombiningKind.minui: -1,
        CombiningKind.and_: -1,
        CombiningKind.minsi: signed.maximum,
        CombiningKind.maxsi: signed.minimum,
    }
    return element.normalize(identities.get(kind, 0))


def reduce_lanes(op: Op, kind: CombiningKind, lanes: Sequence[Any]) -> Any:
    """The result of `op`, which combines `lanes`. Floats are rounded at every step."""
    if POISON in lanes:
        return POISON
    element = op.results[0].type
    if isinstance(element, FloatType):
        return _reduce_floats(op, kind, lanes, element)
    is_unsigned = kind in (CombiningKind.minui, CombiningKind.maxui)
    read = element.unsigned if is_unsigned else IntegerType(element.bit_width).normalize
    total = read(identity_element(kind, element))
    for lane in lanes:
        total = read(_INTEGER_COMBINERS[kind](total, read(lane)))
    return total


def _reduce_floats(op: Op, kind: CombiningKind, lanes: Sequence[float], element: FloatType) -> Any:
    if not lanes:
        return identity_element(kind, element)
    total = floats.unless_excluded(op, lanes[0], *lanes)
    for lane in lanes[1:]:
        if total is POISON:
            break
        total = floats.unless_excluded(op, element.normalize(_FLOAT_COMBINERS[kind](total, lane)))
    return total
