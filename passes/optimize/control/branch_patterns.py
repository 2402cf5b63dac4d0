"""Canonical patterns for branches between blocks."""

from irkit.core import (
    Block,
    Branch,
    Op,
    Replacement,
    Value,
    canonical,
    constant_value,
    taken_successor,
)
from irkit.dialects.meaning.switch import Case, MultiwayBranch
from irkit.passes.optimize.control.arithmetic import build_selects, can_select, replace_by_constant
from irkit.passes.optimize.control.known import branch_condition, plain_branch


@canonical
def take_constant_branch(op: Branch) -> Replacement:
    if len(op.successors) < 2:
        return None
    constants = list(map(constant_value, op.operands))
    if constants.count(None) == len(constants):
        return None
    number, branch = taken_successor(op, constants), plain_branch(op)
    if number is None or branch is None:
        return None
    return branch.build_jump(op.successors[number], branch.successor_operands()[number])


@canonical
def jump_to_only_target(op: Branch) -> Replacement:
    targets = op.successors
    if len(targets) < 2 or targets[0] is not targets[1] or len(set(targets)) > 1:
        return None
    branch = plain_branch(op)
    if branch is None:
        return None
    passed = branch.successor_operands()
    if len(set(passed)) == 1:
        return branch.build_jump(targets[0], passed[0])
    # The selects only pay if the target can then be merged into this block.
    condition = branch_condition(op) if targets[0].use_count == 2 else None
    if condition is None or not can_select(op, *passed):
        return None
    return branch.build_jump(targets[0], build_selects(op, condition, *passed))


@canonical
def propagate_condition_into_targets(op: Branch) -> Replacement:
    if len(op.successors) != 2 or not op.operands or op.operands[0].use_count == 1:
        return None
    tested = op.operands[0]
    for target, known in zip(op.successors, (1, 0), strict=True):
        users = _users_behind_edge(tested, target)
        if users and constant_value(tested) is None and branch_condition(op) is tested:
            replace_by_constant(tested, known, users, op)
    return None


def _users_behind_edge(value: Value, target: Block) -> list[Op]:
    """The ops of `target` that use `value`, if one edge alone leads there."""
    return [op for op in target.ops if value in op.operands] if target.use_count == 1 else []


@canonical
def propagate_flag_into_cases(op: MultiwayBranch) -> Replacement:
    if op.flag.use_count > 1 and constant_value(op.flag) is None:
        for value, target in zip(op.values, op.case_targets, strict=True):
            replace_by_constant(op.flag, value, _users_behind_edge(op.flag, target), op)
    return None


@canonical
def drop_needless_cases(op: MultiwayBranch) -> Replacement:
    """Cases that cannot be taken, or that do what the default does."""
    cases, default = op.cases, (op.default_target, op.default_arguments)
    excluded = _values_caught_before(op)
    kept: list[Case] = []
    for case in cases:
        if case.value not in excluded and (case.target, case.arguments) != default:
            kept.append(case)
        excluded.add(case.value)
    if not kept:
        return op.build_jump(*default)
    if len(kept) == len(cases):
        return None
    shorter = type(op).build(op.flag, *default, kept)
    shorter.attributes = op.attributes
    return shorter


def _values_caught_before(op: MultiwayBranch) -> set[int]:
    """The cases of a switch on the same flag, whose default alone leads to `op`."""
    block = op.parent
    if block is None or block.use_count != 1 or op.flag.block is block:
        return set()
    (earlier,) = block.users
    if not isinstance(earlier, MultiwayBranch) or earlier.flag is not op.flag:
        return set()
    return set(earlier.values) if earlier.default_target is block else set()
