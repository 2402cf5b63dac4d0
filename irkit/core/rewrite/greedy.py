"""The greedy driver: folds, erases dead ops and applies patterns until nothing changes."""

from collections.abc import Callable, Iterable

from irkit.core.analysis.order import reverse_post_order
from irkit.core.errors import IRError
from irkit.core.interfaces.effects import MemoryEffects, NoEffects, RecursiveEffects, Removability
from irkit.core.interfaces.evaluation import ConstantLike
from irkit.core.ir.changes import THREAD, Listener, revision
from irkit.core.ir.erasure import ErasedOp, erase_all
from irkit.core.ir.operation import Op
from irkit.core.ir.region import Region
from irkit.core.ir.walk import nested_ops
from irkit.core.location import locate_function
from irkit.core.rewrite.constant_pool import ConstantPools
from irkit.core.rewrite.folding import Folder, is_foldable
from irkit.core.rewrite.pattern import (
    Pattern,
    PatternFunction,
    blame,
    canonical_patterns,
    pattern_selector,
)
from irkit.core.rewrite.rewriter import Replacement, Rewriter

_SPARE_REWRITES = 10_000
_REWRITES_PER_OP = 20
_REMOVABLE = (NoEffects, MemoryEffects, RecursiveEffects)
# How many levels of users see a change again, beyond the op whose operand changed.
_PATTERN_DEPTH = 2
# Each round of `simplify_region` reads whole regions, so their number is kept from growing.
_MOST_REGION_ROUNDS = 16

# Whether ops of a class may be dead, are constants and may fold, and the class's patterns.
_Plan = tuple[bool, bool, bool, list[Pattern]]


def apply_patterns(
    root: Op,
    patterns: Iterable[PatternFunction | Pattern] = (),
    *,
    canonical: bool = False,
    fold: bool = True,
    max_rewrites: int | None = None,
    simplify_region: Callable[[Region], object] | None = None,
) -> bool:
    """Rewrite the ops inside `root` until no pattern applies, and tell whether anything changed.

    Ops are visited from the top down, and again when they, or a definition up to three levels
    behind their operands, change. `canonical` adds the canonical patterns. `fold` folds constants
    and gathers them at the top of their function. `simplify_region` gets each region of several
    blocks once the ops have settled. More than `max_rewrites` (by default 10,000, and 20 for each
    op) raises.
    """
    given = pattern_selector(patterns)

    def select(cls: type[Op]) -> list[Pattern]:
        return given(cls) + canonical_patterns(cls) if canonical else given(cls)

    start = revision()
    with Rewriter() as rewriter, _Driver(root, select, rewriter, fold, max_rewrites) as driver:
        driver.drain()
        for _ in range(_MOST_REGION_ROUNDS):
            if simplify_region is None or not driver.simplify_regions(simplify_region):
                break
    return revision() != start


def _uses_itself(op: Op) -> bool:
    """As it can in a graph region, where even a right pattern would replace it by itself."""
    return any(operand._op is op for operand in op._operands)


def _unreachable_ops(holders: list[Op]) -> set[Op]:
    """Patterns are spared these: in dead code, an op may be computed from its own result."""
    found: set[Op] = set()
    for holder in holders:
        for region in holder._regions if holder not in found else ():
            if region._first is not region._last:
                for block in set(region.blocks).difference(reverse_post_order(region)):
                    found.update(block.walk())
    return found


class _Driver(Listener):
    def __init__(
        self,
        root: Op,
        select: Callable[[type[Op]], list[Pattern]],
        rewriter: Rewriter,
        fold: bool,
        max_rewrites: int | None,
    ) -> None:
        self.root = root
        self.select = select
        self.rewriter = rewriter
        self.folder = Folder(root) if fold else None
        self.pools = ConstantPools(root, self)
        self.is_removable = Removability()
        self.plans: dict[type[Op], _Plan] = {ErasedOp: (False, False, False, [])}
        self.worklist, holders = nested_ops(root)
        self.worklist.reverse()
        self.holders = set(holders)
        # Ops whose regions `simplify_regions` has yet to see as they are.
        self.untidy = dict.fromkeys(holders)
        self.queued = {root, *self.worklist}
        if unreachable := _unreachable_ops(holders):
            # They count as queued for good, so that nothing pushes them.
            self.worklist = [op for op in self.worklist if op not in unreachable]
        # Ops that changed after their visit, with how many levels of users must hear of it.
        self.stale: dict[Op, int] = {}
        # Ops that lost an access to their memory. Their patterns read all users, so they wait.
        self.last: dict[Op, None] = {}
        default_limit = _SPARE_REWRITES + _REWRITES_PER_OP * len(self.worklist)
        self.limit = default_limit if max_rewrites is None else max_rewrites
        self.rewrites = 0
        # What has happened since the revision at which the pattern at hand began.
        self.inserted_at: dict[Op, int] = {}
        self.pattern_start = 0
        self.changed_old_ir_in = -1

    # Listening

    def push(self, op: Op | None) -> None:
        if op is not None and op not in self.queued:
            self.queued.add(op)
            self.worklist.append(op)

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
            self.worklist.append(op)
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

    # Rewriting

    def simplify_regions(self, simplify: Callable[[Region], object]) -> bool:
        """Tells whether the ops then changed in a way that may leave more to simplify."""
        for holder in list(self.untidy):
            for region in () if holder.erased else holder._regions:
                if region._first is not region._last:
                    simplify(region)
        self.untidy.clear()
        self.drain()
        return bool(self.untidy)

    def _push_holder(self, holder: Op | None) -> None:
        """Patterns of an op with regions look at their terminators, arguments and emptiness."""
        if holder is not None:
            self.untidy[holder] = None
            self.push(holder)

    def drain(self) -> None:
        worklist, queued, plans, stale = self.worklist, self.queued, self.plans, self.stale
        state, rewriter = THREAD.state, self.rewriter
        while worklist or self._push_last():
            op = worklist.pop()
            queued.remove(op)
            cls = type(op)
            may_be_dead, is_constant, may_fold, patterns = plans.get(cls) or self._plan(cls)
            if cls is ErasedOp:
                continue
            if stale and op in stale:
                self._push_users(op, stale.pop(op))
            if may_be_dead:
                for result in op._results:
                    if result._users:
                        break
                else:
                    if op._parent is not None and self.is_removable(op):
                        op.erase()
                        continue
            if may_fold:
                for operand in op._operands:
                    if operand._op is None or ConstantLike not in operand._op.interfaces:
                        break
                else:
                    if self._fold(op):
                        continue
            elif is_constant and self._merge_constant(op):
                continue
            if not patterns or op._parent is None:
                continue
            rewriter._before, rewriter._origin, rewriter._offset = op, op._origin, op._offset
            self.pattern_start = start = state.revision
            for pattern in patterns:
                function = pattern.function
                try:
                    replacement = function(op, rewriter) if pattern.takes_rewriter else function(op)
                    if replacement is None and state.revision == start:
                        continue
                    applied = self._conclude(op, replacement)
                except Exception as error:
                    blame(error, "the pattern", function, op)
                    raise
                if applied:
                    self.push(None if type(op) is ErasedOp else op)
                    self._count(pattern, op)
                    break

    def _push_last(self) -> bool:
        while self.last:
            self.push(self.last.popitem()[0])
        return bool(self.worklist)

    def _plan(self, cls: type[Op]) -> _Plan:
        folds = self.folder is not None
        self.plans[cls] = (
            any(interface in cls.interfaces for interface in _REMOVABLE),
            folds and ConstantLike in cls.interfaces,
            folds and is_foldable(cls),
            self.select(cls),
        )
        return self.plans[cls]

    def _push_users(self, op: Op, depth: int) -> None:
        for result in op._results:
            for user in result._users:
                if user not in self.queued:
                    self.push(user)
                    if depth > 1:
                        self.stale[user] = depth - 1

    def _merge_constant(self, op: Op) -> bool:
        if op in self.pools.members:
            return False
        region = op.parent_region
        kept = self.pools.adopt(op, region) if region else op
        if kept is op:
            return False
        self.rewriter.replace(op, kept)
        return True

    def _fold(self, op: Op) -> bool:
        assert self.folder is not None
        try:
            constants = self.folder.fold(op)
        except Exception as error:
            blame(error, "the method", getattr(type(op), "evaluate", "evaluate"), op)
            raise
        region = op.parent_region
        if constants is None or region is None:
            return False
        self.rewriter.replace(op, [self.pools.adopt(constant, region) for constant in constants])
        self._announce("evaluate", op)
        return True

    def _conclude(self, op: Op, replacement: Replacement) -> bool:
        """Carry out what a pattern returned, and tell whether it has applied."""
        start = self.pattern_start
        if replacement is not None and not op.erased and _uses_itself(op):
            replacement = None
        if replacement is not None and replacement is not op:
            self.rewriter.replace(op, replacement)
        elif replacement is None and self.changed_old_ir_in != start:
            self._discard_built()
            self.rewriter.move_to(op)
        self.inserted_at.clear()
        return revision() != start

    def _discard_built(self) -> None:
        """Leave no trace of a pattern that built ops, and then gave up."""
        start = self.pattern_start
        built = [op for op, made_in in self.inserted_at.items() if made_in == start]
        if built:
            requeued = len(self.worklist)
            erase_all([op for op in built if not op.erased])
            self.queued.difference_update(self.worklist[requeued:])
            del self.worklist[requeued:]
            THREAD.state.revision = start

    def _count(self, pattern: Pattern, op: Op) -> None:
        self.rewrites += 1
        if self.rewrites > self.limit:
            error = IRError(
                f"the patterns did not settle after {self.limit} rewrites: '{pattern.name}' still "
                f"applies to '{op.name}'; it may undo another pattern, or match its own result",
                op.location,
            )
            raise error.note("the pattern is defined here", locate_function(pattern.function))
        self._announce(pattern.name, op)

    def _announce(self, name: str, op: Op) -> None:
        for listener in THREAD.state.listeners:
            listener.applied(name, op)
