"""The greedy driver: folds, erases dead ops and applies patterns until nothing changes."""

from collections.abc import Callable, Iterable

from irkit.core.errors import IRError
from irkit.core.interfaces.effects import MemoryEffects, NoEffects, RecursiveEffects, Removability
from irkit.core.interfaces.evaluation import ConstantLike
from irkit.core.ir.changes import THREAD, revision
from irkit.core.ir.erasure import ErasedOp
from irkit.core.ir.operation import Op
from irkit.core.ir.region import Region
from irkit.core.location import locate_function
from irkit.core.rewrite.folding import Folder, is_foldable
from irkit.core.rewrite.pattern import (
    Pattern,
    PatternFunction,
    blame,
    canonical_patterns,
    pattern_selector,
)
from irkit.core.rewrite.rewriter import Replacement, Rewriter
from irkit.core.rewrite.worklist import Worklist

_SPARE_REWRITES = 10_000
_REWRITES_PER_OP = 20
_REMOVABLE = (NoEffects, MemoryEffects, RecursiveEffects)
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
    with Rewriter() as rewriter:
        driver = _Driver(root, select, rewriter, fold, max_rewrites)
        with driver.work:
            driver.drain()
            for _ in range(_MOST_REGION_ROUNDS):
                if simplify_region is None or not driver.simplify_regions(simplify_region):
                    break
    return revision() != start


def _uses_itself(op: Op) -> bool:
    """As it can in a graph region, where even a right pattern would replace it by itself."""
    return any(operand._op is op for operand in op._operands)


class _Driver:
    def __init__(
        self,
        root: Op,
        select: Callable[[type[Op]], list[Pattern]],
        rewriter: Rewriter,
        fold: bool,
        max_rewrites: int | None,
    ) -> None:
        self.select = select
        self.rewriter = rewriter
        self.folder = Folder(root) if fold else None
        self.work = Worklist(root)
        self.is_removable = Removability()
        self.plans: dict[type[Op], _Plan] = {ErasedOp: (False, False, False, [])}
        default_limit = _SPARE_REWRITES + _REWRITES_PER_OP * len(self.work.ops)
        self.limit = default_limit if max_rewrites is None else max_rewrites
        self.rewrites = 0

    def simplify_regions(self, simplify: Callable[[Region], object]) -> bool:
        """Tells whether the ops then changed in a way that may leave more to simplify."""
        for holder in list(self.work.untidy):
            for region in () if holder.erased else holder._regions:
                if region._first is not region._last:
                    simplify(region)
        self.work.untidy.clear()
        self.drain()
        return bool(self.work.untidy)

    def drain(self) -> None:
        work, plans = self.work, self.plans
        pending, queued, stale = work.ops, work.queued, work.stale
        state, rewriter = THREAD.state, self.rewriter
        while pending or work.push_last():
            op = pending.pop()
            queued.remove(op)
            cls = type(op)
            may_be_dead, is_constant, may_fold, patterns = plans.get(cls) or self._plan(cls)
            if cls is ErasedOp:
                continue
            if stale and op in stale:
                work.push_users(op)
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
            work.pattern_start = start = state.revision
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
                    work.push(None if type(op) is ErasedOp else op)
                    self._count(pattern, op)
                    break

    def _plan(self, cls: type[Op]) -> _Plan:
        folds = self.folder is not None
        self.plans[cls] = (
            any(interface in cls.interfaces for interface in _REMOVABLE),
            folds and ConstantLike in cls.interfaces,
            folds and is_foldable(cls),
            self.select(cls),
        )
        return self.plans[cls]

    def _merge_constant(self, op: Op) -> bool:
        if op in self.work.pools.members:
            return False
        region = op.parent_region
        kept = self.work.pools.adopt(op, region) if region else op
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
        self.rewriter.replace(
            op, [self.work.pools.adopt(constant, region) for constant in constants]
        )
        self._announce("evaluate", op)
        return True

    def _conclude(self, op: Op, replacement: Replacement) -> bool:
        """Carry out what a pattern returned, and tell whether it has applied."""
        start = self.work.pattern_start
        if replacement is not None and not op.erased and _uses_itself(op):
            replacement = None
        if replacement is not None and replacement is not op:
            self.rewriter.replace(op, replacement)
        elif replacement is None and self.work.changed_old_ir_in != start:
            self.work.discard_built()
            self.rewriter.move_to(op)
        self.work.inserted_at.clear()
        return revision() != start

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
