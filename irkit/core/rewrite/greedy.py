"""The greedy driver: folds, erases dead ops and applies patterns until nothing changes."""

from collections.abc import Callable, Iterable

from irkit.core.errors import IRError
from irkit.core.interfaces.effects import MemoryEffects, NoEffects, RecursiveEffects, Removability
from irkit.core.interfaces.evaluation import ConstantLike
from irkit.core.ir.changes import THREAD, Listener
from irkit.core.ir.erasure import erase_all
from irkit.core.ir.operation import Op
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
from irkit.core.rewrite.rewriter import Rewriter

_SPARE_REWRITES = 10_000
_REWRITES_PER_OP = 20
_REMOVABLE = (NoEffects, MemoryEffects, RecursiveEffects)


def apply_patterns(
    root: Op,
    patterns: Iterable[PatternFunction | Pattern] = (),
    *,
    canonical: bool = False,
    fold: bool = True,
    max_rewrites: int | None = None,
) -> bool:
    """Rewrite the ops inside `root` to a fixed point, and tell whether anything changed.

    `canonical` adds the canonical patterns. `fold` folds constants, and gathers them at the top
    of their function. More than `max_rewrites` (by default 10,000, and 20 for each op) raises.
    """
    given = pattern_selector(patterns)

    def select(cls: type[Op]) -> list[Pattern]:
        return given(cls) + canonical_patterns(cls) if canonical else given(cls)

    driver = _Driver(root, select, fold, max_rewrites)
    state = THREAD.state
    start = state.revision
    with driver, driver.rewriter:
        while driver.run_round():
            pass
    return state.revision != start


class _Driver(Listener):
    def __init__(
        self,
        root: Op,
        select: Callable[[type[Op]], list[Pattern]],
        fold: bool,
        max_rewrites: int | None,
    ) -> None:
        self.root = root
        self.select = select
        self.folder = Folder(root) if fold else None
        self.limit = max_rewrites
        self.rewrites = 0
        self.rewriter = Rewriter()
        self.pools = ConstantPools(root)
        self.is_removable = Removability()
        self.plans: dict[type[Op], tuple[bool, bool, bool, list[Pattern]]] = {}
        self.worklist: list[Op] = []
        self.queued: set[Op] = set()
        # What the pattern at hand has done so far.
        self.built: dict[Op, None] = {}
        self.changed_old_ir = False

    # Listening

    def push(self, op: Op | None) -> None:
        if op is not None and op not in self.queued:
            self.queued.add(op)
            self.worklist.append(op)

    def inserted(self, op: Op) -> None:
        self.built[op] = None
        self.pools.notice(op)
        self.push(op)

    def modifying(self, op: Op) -> None:
        if op._regions or not op._operands:
            self.pools.notice(op)
        self.push(op)
        self.erasing(op)

    def erasing(self, op: Op) -> None:
        if op not in self.built:
            self.changed_old_ir = True
        for operand in op._operands:
            # Losing this use may leave the value dead, or with one use, which patterns ask about.
            if len(operand._users) <= 2:
                self.push(operand._op)

    # Rewriting

    def run_round(self) -> bool:
        """Visit every op, and again those near a change. A pattern may look further than that."""
        state = THREAD.state
        start = state.revision
        self.worklist = worklist = list(self.root.walk())[:0:-1]
        self.queued = queued = {self.root, *worklist}
        if self.limit is None:
            self.limit = _SPARE_REWRITES + _REWRITES_PER_OP * len(worklist)
        while worklist:
            op = worklist.pop()
            queued.remove(op)
            plan = self.plans.get(type(op)) or self._plan(type(op))
            if plan is None or op._parent is None:
                continue
            may_be_dead, is_constant, may_fold, patterns = plan
            if may_be_dead and not op.is_used and self.is_removable(op):
                op.erase()
            elif is_constant and self._merge_constant(op):
                pass
            elif not (may_fold and self._fold(op)) and patterns:
                self._apply_first(patterns, op)
        return state.revision != start

    def _plan(self, cls: type[Op]) -> tuple[bool, bool, bool, list[Pattern]] | None:
        if cls.erased:
            return None
        folds = self.folder is not None
        self.plans[cls] = (
            any(interface in cls.interfaces for interface in _REMOVABLE),
            folds and ConstantLike in cls.interfaces,
            folds and is_foldable(cls),
            self.select(cls),
        )
        return self.plans[cls]

    def _merge_constant(self, op: Op) -> bool:
        region = op.parent_region
        kept = self.pools.adopt(op, region) if region else op
        if kept is op:
            return False
        self.rewriter.replace(op, kept)
        return True

    def _fold(self, op: Op) -> bool:
        for operand in op._operands:
            definition = operand._op
            if definition is None or ConstantLike not in definition.interfaces:
                return False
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
        self._announce("fold", op)
        return True

    def _apply_first(self, patterns: list[Pattern], op: Op) -> None:
        state, rewriter, built = THREAD.state, self.rewriter, self.built
        rewriter.move_to(op)
        start = state.revision
        self.changed_old_ir = False
        if built:
            built.clear()
        for pattern in patterns:
            try:
                if pattern.takes_rewriter:
                    replacement = pattern.function(op, rewriter)
                else:
                    replacement = pattern.function(op)
                if replacement is None and state.revision == start:
                    continue
                if replacement is None and not self._has_applied():
                    erase_all([new for new in built if not new.erased])
                    built.clear()
                    state.revision = start
                    rewriter.move_to(op)
                    continue
                if replacement is not None and replacement is not op:
                    rewriter.replace(op, replacement)
            except Exception as error:
                blame(error, "the pattern", pattern.function, op)
                raise
            if state.revision != start:
                self._count(pattern, op)
                return

    def _has_applied(self) -> bool:
        """A pattern that returns None has still applied if it changed IR that was there."""
        return self.changed_old_ir or not self.built

    def _count(self, pattern: Pattern, op: Op) -> None:
        self.rewrites += 1
        if self.limit is not None and self.rewrites > self.limit:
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
