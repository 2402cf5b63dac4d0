"""How small a float can be, as far as the ops that compute it show."""

from math import inf

from irkit.core import Value, constant_value
from irkit.dialects import arith, math, vector

_DEEPEST = 6


def lower_bound(value: Value, depth: int = _DEEPEST) -> float:
    """A number that no lane is below, however a sum is reordered or fused. A lane may be NaN."""
    known = constant_value(value)
    if isinstance(known, float | tuple):
        lanes = known if isinstance(known, tuple) else (known,)
        return min(lane if isinstance(lane, float) and lane >= 0 else -inf for lane in lanes)
    match value.op:
        case math.AbsF():
            return 0
        case arith.MulF() as product if product.lhs is product.rhs:
            return 0
        case vector.Broadcast() as broadcast if depth:
            return lower_bound(broadcast.source, depth - 1)
        case arith.AddF() as addition if depth:
            bounds = [lower_bound(term, depth - 1) for term in addition.operands]
            return max(bounds) if min(bounds) >= 0 else -inf
    return -inf
