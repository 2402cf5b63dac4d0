"""Canonical patterns for `scf.if`, beyond those that every conditional gets."""

from collections.abc import Sequence

from irkit.core import Block, Op, Region, Replacement, Value, canonical, constant_value
from irkit.core.builtin import i1
from irkit.dialects import arith
from irkit.dialects.scf.conditional import If

# Each merge copies the yielded values, so a long row of conditionals must not become one.
_MOST_MERGED_RESULTS = 64


@canonical
def drop_empty_else(op: If) -> Replacement:
    block = op.else_region.first
    if block is not None and block.first is block.last and not op.results:
        block.erase()
    return None


@canonical
def swap_arms_of_negation(op: If) -> Replacement:
    positive = _negated(op.condition)
    if positive is not None and not op.else_region.is_empty:
        then_block, else_block = op.then_region.entry, op.else_region.entry
        op.then_region.insert(else_block)
        op.else_region.insert(then_block)
        op.condition = positive
    return None


def _negated(condition: Value) -> Value | None:
    """The value of which `condition` is the opposite."""
    definition = condition.op
    if isinstance(definition, arith.XOrI) and constant_value(definition.rhs) == -1:
        return definition.lhs
    return None


@canonical
def merge_into_previous_if(op: If) -> Replacement:
    first = op.previous
    if not isinstance(first, If) or len(first.results) > _MOST_MERGED_RESULTS:
        return None
    if first.condition is op.condition:
        arms = op.regions
    elif _negated(first.condition) is op.condition or _negated(op.condition) is first.condition:
        arms = op.regions[::-1]
    else:
        return None
    if not arms[1].is_empty:
        first.prepare_to_carry()
    for destination, source in zip(first.regions, arms, strict=True):
        if not source.is_empty:
            _append_arm(first, destination.entry, source)
    return first.add_results(result.type for result in op.results)


def _append_arm(first: If, destination: Block, source: Region) -> None:
    end = destination.terminator
    for result, value in zip(first.results, end.operands, strict=True):
        result.replace_uses(value, lambda user: _is_inside(user, source))
    _move_before(source.entry, end)
    end.operands = [*end.operands, *source.entry.terminator.operands]


def _is_inside(op: Op, region: Region) -> bool:
    """For an op that is in the same block as the holder of `region`, or nested in that block."""
    assert region.parent is not None
    outermost = region.parent.parent_region
    around = op.parent_region
    while around is not None and around is not region and around is not outermost:
        around = around.parent.parent_region if around.parent else None
    return around is region


def _move_before(block: Block, anchor: Op) -> None:
    for op in block.ops[:-1]:
        op.move_before(anchor)


@canonical
def merge_nested_if(op: If) -> Replacement:
    block = op.then_region.entry
    inner = block.first
    if not isinstance(inner, If) or inner.next is not block.last:
        return None
    outer_else, inner_else = _yielded_by_empty_else(op), _yielded_by_empty_else(inner)
    if outer_else is None or inner_else is None:
        return None
    for value, otherwise in zip(block.terminator.operands, outer_else, strict=True):
        if (inner_else[value.index] if value.op is inner else value) is not otherwise:
            return None
    if inner.condition is not op.condition:
        # Not `andi`: the inner condition may be poison where the outer one is false.
        op.condition = arith.Select(op.condition, inner.condition, arith.Constant.build(0, i1))
    body = inner.then_region.entry
    _move_before(body, inner)
    for result, value in zip(inner.results, body.terminator.operands, strict=True):
        result.replace_uses(value)
    inner.erase()
    return None


def _yielded_by_empty_else(op: If) -> Sequence[Value] | None:
    """None if the else arm does anything."""
    block = op.else_region.first
    if block is None:
        return ()
    return block.terminator.operands if block.first is block.last else None
