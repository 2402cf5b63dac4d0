"""Passing the values that leave a loop through block arguments, so that copies can pass theirs."""

from irkit.core import Block, Branch, DominatorTree, Op, Value
from irkit.core.analysis.loops import NaturalLoop
from irkit.passes.optimize.cfg_edits import can_pass_values


def close_loop(loop: NaturalLoop, dominators: DominatorTree) -> bool:
    """Make all uses of the loop's values be inside it; or if that cannot be, change nothing."""
    inside = dict.fromkeys(loop.blocks)
    exits = [block for block in loop.exits if _can_take_values(block, inside)]
    escaping: dict[Block, dict[Value, set[Op]]] = {}
    for block in inside:
        for value in (*block.arguments, *(result for op in block.ops for result in op.results)):
            for user in value.users:
                place = _block_beside(user, loop.header)
                if place in inside:
                    continue
                if not dominators.is_reachable(place):
                    return False
                exit = next((each for each in exits if dominators.dominates(each, place)), None)
                if exit is None:
                    return False
                escaping.setdefault(exit, {}).setdefault(value, set()).add(user)
    for exit, users in escaping.items():
        _pass_through(exit, users)
    return True


def _can_take_values(exit: Block, inside: dict[Block, None]) -> bool:
    branches = [Branch.of(user) if user.parent in inside else None for user in exit.users]
    return all(branch and can_pass_values(branch) for branch in branches)


def _block_beside(op: Op, other: Block) -> Block:
    """The block that is or holds that of `op`, in the region of `other`."""
    while op.parent_region is not other.parent:
        assert op.parent_op is not None
        op = op.parent_op
    assert op.parent is not None
    return op.parent


def _pass_through(exit: Block, users: dict[Value, set[Op]]) -> None:
    for value, its_users in users.items():
        argument = exit.add_argument(value.type)
        argument.name = value.name
        value.replace_uses(argument, its_users.__contains__)
    for op in exit.users:
        branch = Branch.of(op)
        assert branch is not None
        edges = zip(op.successors, branch.successor_operands(), strict=True)
        branch.set_successor_operands(
            [(*values, *users) if target is exit else values for target, values in edges]
        )
