"""The ops that the greedy driver has yet to visit, kept current by listening to the IR."""

from irkit.core.analysis.order import reverse_post_order
from irkit.core.interfaces.effects import MemoryEffects
from irkit.core.ir.changes import THREAD, Listener
from irkit.core.ir.erasure import erase_all
from irkit.core.ir.operation import Op
from irkit.core.ir.walk import nested_ops
from irkit.core.rewrite.constant_pool import ConstantPools

# How many levels of users see a change again, beyond the op whose operand changed.
_PATTERN_DEPTH = 2


class Worklist(Listener):
    """`ops` is a stack, and `queued` has what is on it. The driver pops from both."""

    def __init__(self, root: Op) -> None:
        self.pools = ConstantPools(root, self)
        self.ops, holders = nested_ops(root)
        self.ops.reverse()
        self.holders = set(holders)
        # Ops whose regions `simplify_regions` has yet to see as they are.
        self.untidy = dict.fromkeys(holders)
        self.queued = {root, *self.ops}
        if unreachable := _unreachable_ops(holders):
            # They count as queued for good, so that nothing pushes them.
            self.ops = [op for op in self.ops if op not in unreachable]
        # Ops that changed after their visit, with how many levels of users must hear of it.
        self.stale: dict[Op, int] = {}
        # Ops that lost an access to their memory. Their patterns read all users, so they wait.
        self.last: dict[Op, None] = {}
        # What has happened since the revision at which the pattern at hand began.
        self.inserted_at: dict[Op, int] = {}
        self.pattern_start = 0
        self.changed_old_ir_in = -1

    def push(self, op: Op | None) -> None:
        if op is not None and op not in self.queued:
            self.queued.add(op)
            self.ops.append(op)

    def _tell_pools(self, op: Op) -> None:
        for constant in reversed(self.pools.notice(op)):
            self.push(constant)

    def inserted(self, op: Op) -> None:
        self.inserted_at[op] = self.pattern_start
        self._tell_pools(op)
        self.push(op)
        if op._regions and op not in self.holders:
            # A clone arrives with all that is in it.
            inner, holders = nested_ops(op)
            self.holders.update(holders)
            self.untidy.update(dict.fromkeys(holders))
            for each in reversed(inner):
                self.push(each)

    def modifying(self, op: Op) -> None:
        if op not in self.queued:
            self.stale[op] = _PATTERN_DEPTH
            self.queued.add(op)
            self.ops.append(op)
        if op._regions:
            self.untidy[op] = None
        if op._regions or not op._operands:
            self._tell_pools(op)
        if op._next is None:
            self._push_holder(op.parent_op)
        self._losing_operands(op)

    def erasing(self, op: Op) -> None:
        block = op._parent
        second = block._first._next if block and block._first else None
        is_short = second is None or second._next is None or second._next._next is None
        if is_short or op._successors:
            self._push_holder(op.parent_op)
        if op._next is not None and op._next._regions:
            self.push(op._next)
        if MemoryEffects in op.interfaces:
            self.last.update({value._op: None for value in op._operands if value._op})
        self._losing_operands(op)

    def _losing_operands(self, op: Op) -> None:
        if not self.inserted_at or self.inserted_at.get(op) != self.pattern_start:
            self.changed_old_ir_in = self.pattern_start
        queued, operands = self.queued, op._operands
        few = len(operands) if len(operands) > 2 else 2
        for operand in operands:
            # The value may be left dead, or with one use, which patterns ask about.
            definition = operand._op
            if definition not in queued and len(operand._users) <= few:
                if operand._block is None:
                    self.push(definition)
                else:
                    self._push_holder(operand._block.parent_op)

    def _push_holder(self, holder: Op | None) -> None:
        """Patterns of an op with regions look at their terminators, arguments and emptiness."""
        if holder is not None:
            self.untidy[holder] = None
            self.push(holder)

    def push_last(self) -> bool:
        """Queue the ops that were kept waiting, and tell whether there is work."""
        while self.last:
            self.push(self.last.popitem()[0])
        return bool(self.ops)

    def push_users(self, op: Op) -> None:
        """Pass on the news that a stale op has changed."""
        depth = self.stale.pop(op)
        for result in op._results:
            for user in result._users:
                if user not in self.queued:
                    self.push(user)
                    if depth > 1:
                        self.stale[user] = depth - 1

    def discard_built(self) -> None:
        """Leave no trace of a pattern that built ops, and then gave up."""
        start = self.pattern_start
        built = [op for op, made_in in self.inserted_at.items() if made_in == start]
        if built:
            requeued = len(self.ops)
            erase_all([op for op in built if not op.erased])
            self.queued.difference_update(self.ops[requeued:])
            del self.ops[requeued:]
            THREAD.state.revision = start


def _unreachable_ops(holders: list[Op]) -> set[Op]:
    """Patterns are spared these: in dead code, an op may be computed from its own result."""
    found: set[Op] = set()
    for holder in holders:
        for region in holder._regions if holder not in found else ():
            if region._first is not region._last:
                for block in set(region.blocks).difference(reverse_post_order(region)):
                    found.update(block.walk())
    return found
