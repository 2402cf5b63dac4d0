"""Which lanes of a group are active."""

import functools
from collections.abc import Sequence
from typing import TypeAlias

from irkit.core import Value
from irkit.core.builtin import IntegerType, VectorType, index
from irkit.dialects import arith, math, vector
from irkit.passes.cpu.building import both

# A vector of i1 for each part, or None where all of its lanes are on.
Mask: TypeAlias = Sequence[Value | None]


def narrowed(mask: Mask, conditions: Sequence[Value]) -> list[Value]:
    """The lanes that are on and whose condition holds. Those of other lanes may be poison."""
    pairs = zip(mask, conditions, strict=True)
    return [condition if on is None else both(on, condition) for on, condition in pairs]


def any_lane(parts: Sequence[Value]) -> Value:
    merged = functools.reduce(lambda one, other: arith.OrI(one, other).result, dict.fromkeys(parts))
    if not isinstance(merged.type, VectorType):
        return merged
    return vector.Reduction(vector.CombiningKind.or_, merged).result


def lane_bits(part: Value) -> Value:
    """An integer with one bit for each lane."""
    bits = VectorType((1,), IntegerType(part.type.element_count))
    return vector.Extract.build(vector.Bitcast(part, bits), 0).result


def first_lane(part: Value) -> Value:
    """The number of the first lane that is on, of which there must be one."""
    return arith.IndexCastUI(math.CtTz(lane_bits(part)), index).result
