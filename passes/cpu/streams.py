"""`mark-streams`: accesses whose memory the next cubes will want, so that it can be prefetched.

The processor's own prefetcher loses track when a cube reads its elements out of order.
"""

from collections import defaultdict

from irkit.core import NoEffects, Op, Value, constant_value, define_pass
from irkit.core.builtin import IntegerAttr, i64
from irkit.core.interfaces.loops import LoopLike
from irkit.dialects import arith, cube

# On a load or store that, if it is contiguous, also prefetches this many bytes ahead.
STREAM = "cpu.stream"

# Shared among the streams that run together, since it all waits in the first cache.
_BYTES_AHEAD = 8192
_FEWEST_BYTES_AHEAD = 512
_MOST_TERMS = 16


@define_pass()
def mark_streams(kernel: cube.Kernel) -> None:
    """Marks the accesses that move with the cube's position, but only one of close neighbours."""
    if kernel.cube_dim[0] < kernel.unit_count:
        # The rows of a tile already crowd the same sets of the cache.
        return
    moving: set[Value] = set()
    streams: defaultdict[Op | None, dict[frozenset[Value], Op]] = defaultdict(dict)
    for op in kernel.walk():
        if _moves_with_cube(op, moving):
            moving.update(op.results)
        elif isinstance(op, cube.Load | cube.Store) and op.pointer in moving:
            terms = _variable_terms(op.pointer)
            if not _repeats_in_loop(op, terms):
                streams[op.parent_op].setdefault(terms, op)
    for together in streams.values():
        distance = IntegerAttr(max(_BYTES_AHEAD // len(together), _FEWEST_BYTES_AHEAD), i64)
        for op in together.values():
            if op.attributes.get(STREAM) != distance:
                op.set_attribute(STREAM, distance)


def _moves_with_cube(op: Op, moving: set[Value]) -> bool:
    if isinstance(op, cube.Builtin):
        return op.which.quantity == "cube_pos"
    return NoEffects in op.interfaces and not moving.isdisjoint(op.operands)


def _repeats_in_loop(access: Op, terms: frozenset[Value]) -> bool:
    """Whether the innermost loop around it reaches the same address on each trip."""
    loop = next((holder for holder in access.ancestors() if LoopLike in holder.interfaces), None)
    if loop is None:
        return False
    holders = [term.op or (term.block and term.block.parent_op) for term in terms]
    return not any(holder and loop.contains(holder) for holder in holders)


def _variable_terms(pointer: Value) -> frozenset[Value]:
    """What is added up to make the address, less the constants."""
    terms, pending = set(), [pointer]
    for _ in range(_MOST_TERMS):
        if not pending:
            break
        value = pending.pop()
        if isinstance(value.op, cube.Offset | arith.IndexCast | arith.AddI):
            pending += value.op.operands
        elif isinstance(value.op, arith.SubI) and constant_value(value.op.rhs) is not None:
            pending.append(value.op.lhs)
        else:
            terms.add(value)
    return frozenset(term for term in (*terms, *pending) if constant_value(term) is None)
