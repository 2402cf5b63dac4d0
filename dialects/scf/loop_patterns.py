"""Canonical patterns for `scf.while` and `scf.parallel`, beyond those that every loop gets."""

from irkit.core import Builder, Replacement, Rewriter, Value, canonical, constant_value
from irkit.core.builtin import i1
from irkit.dialects import arith
from irkit.dialects.scf.parallel import Parallel
from irkit.dialects.scf.while_loop import Condition, While


@canonical
def know_forwarded_condition(op: Condition) -> Replacement:
    """The condition is true in the loop's second region, and false after the loop."""
    loop = op.parent_op
    if op.condition not in op.values or not isinstance(loop, While):
        return None
    position = op.values.index(op.condition)
    for value, known in ((loop.after.entry.arguments[position], 1), (loop.outputs[position], 0)):
        if value.use_count:
            with Builder.before(loop):
                value.replace_uses(arith.Constant.build(known, i1).result)
    return None


@canonical
def know_repeated_comparison(op: Condition, rewriter: Rewriter) -> Replacement:
    """In the loop's second region, the comparison that led there holds."""
    loop, test = op.parent_op, op.condition.op
    if not isinstance(test, arith.CmpI) or not isinstance(loop, While):
        return None
    forwarded = dict(zip(op.values, loop.after.entry.arguments, strict=True))
    operands = tuple(forwarded.get(value, value) for value in test.operands)
    for user in [
        user for value in test.operands if value in forwarded for user in forwarded[value].users
    ]:
        if isinstance(user, arith.CmpI) and (user.predicate, user.operands) == (
            test.predicate,
            operands,
        ):
            rewriter.move_to(user)
            rewriter.replace(user, arith.Constant.build(1, i1))
    return None


@canonical
def drop_short_dimensions(op: Parallel) -> Replacement:
    """A dimension of no trip empties the loop, and one of a single trip needs no counter."""
    trips = list(map(_trip_count, op.lowers, op.uppers, op.steps))
    if 0 in trips:
        return op.inits
    kept = [axis for axis, count in enumerate(trips) if count != 1]
    if not kept or len(kept) == len(trips):
        return None
    dropped = [counter for counter in op.induction_variables if trips[counter.index] == 1]
    for counter in dropped:
        counter.replace_uses(op.lowers[counter.index])
    op.body.entry.erase_arguments(dropped)
    op.lowers = [op.lowers[axis] for axis in kept]
    op.uppers = [op.uppers[axis] for axis in kept]
    op.steps = [op.steps[axis] for axis in kept]
    return op


def _trip_count(lower: Value, upper: Value, step: Value) -> int | None:
    start, end, stride = map(constant_value, (lower, upper, step))
    if lower is upper:
        return 0
    if not (isinstance(start, int) and isinstance(end, int) and isinstance(stride, int)):
        return None
    return max(-((start - end) // stride), 0) if stride > 0 else None
