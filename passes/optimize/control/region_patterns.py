"""Canonical patterns for structured loops and conditionals."""

from irkit.core import (
    ConstantLike,
    Op,
    RegionBranch,
    Replacement,
    Value,
    canonical,
)
from irkit.core.interfaces.conditionals import Conditional, IfLike
from irkit.core.interfaces.loops import CountedLoop, LoopLike
from irkit.passes.optimize.control.arithmetic import build_selects, can_select, replace_by_constant
from irkit.passes.optimize.control.tracing import replay, trace

_MOST_USERS = 16
_DEEPEST_USER = 16


@canonical
def inline_regions_that_run_once(op: Conditional | LoopLike) -> Replacement:
    """A constant condition or selector, or a loop of no trip or one."""
    is_promising = not op.operands or any(map(_is_constant, op.operands))
    if not is_promising and (Conditional in op.interfaces or CountedLoop in op.interfaces):
        return None
    found = trace(op, most_runs=1)
    return None if found is None else replay(op, found)


def _is_constant(value: Value) -> bool:
    return value.op is not None and ConstantLike in value.op.interfaces


@canonical
def skip_loop_with_equal_bounds(op: CountedLoop) -> Replacement:
    loop, branch = CountedLoop.of(op), RegionBranch.of(op)
    assert loop is not None
    bounds = loop.bounds()
    if bounds.lower is not bounds.upper or branch is None:
        return None
    return next((edge.operands for edge in branch.edges_from(op) if edge.target is None), None)


@canonical
def propagate_condition_into_arms(op: IfLike) -> Replacement:
    condition = _tested_value(op)
    if condition.use_count == 1 or _is_constant(condition):
        return None
    # Were every conditional to look at all of many users, that would be quadratic.
    for user in condition.users if condition.use_count <= _MOST_USERS else [op]:
        known = _outcome_around(user, condition)
        if known is not None:
            replace_by_constant(condition, known, [user], op)
    return None


def _outcome_around(op: Op, condition: Value) -> bool | None:
    """What `condition` is at `op`, if a conditional not far around it has tested it."""
    for _ in range(_DEEPEST_USER):
        holder = op.parent_op
        if holder is None or op.parent is condition.block:
            return None
        conditional = IfLike.of(holder)
        if conditional and conditional.tested_value() is condition:
            return op.parent_region is holder.regions[0]
        op = holder
    return None


@canonical
def select_results_from_outside(op: IfLike) -> Replacement:
    """A result that neither arm computes needs no branch."""
    if not op.results:
        return None
    then_block, else_block = op.regions[0].entry, op.regions[1].entry
    yielded = zip(then_block.terminator.operands, else_block.terminator.operands, strict=True)
    for result, (one, other) in zip(op.results, yielded, strict=True):
        is_computed = one.block is then_block or other.block is else_block
        if not is_computed and result.use_count and can_select(op, [one], [other]):
            (chosen,) = build_selects(op, _tested_value(op), [one], [other])
            if chosen is not one:
                chosen.name = result.name
            result.replace_uses(chosen)
    return None


def _tested_value(op: Op) -> Value:
    conditional = IfLike.of(op)
    assert conditional is not None
    return conditional.tested_value()
