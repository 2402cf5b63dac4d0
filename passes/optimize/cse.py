"""`cse`: common subexpression elimination, by a scoped table over the dominator tree.

An op that only reads memory is keyed with the memory's version, which every write, every join of
paths and every entry to a region changes.
"""

import itertools
from collections.abc import Hashable

from irkit.core import (
    Block,
    Commutative,
    Convergent,
    DominatorTree,
    EffectKind,
    IsolatedFromAbove,
    NoEffects,
    Op,
    Region,
    Removability,
    Rewriter,
    Task,
    Terminator,
    collector_paused,
    define_pass,
    own_effects,
    run_task,
)


@define_pass()
def cse(root: Op) -> None:
    """Replaces an op by an equal one that dominates it, and erases unused ops on the way."""
    with collector_paused:
        run_task(_Eliminator().visit_regions(root))


class _Eliminator:
    def __init__(self) -> None:
        self.available: dict[Hashable, Op] = {}
        self.versions = itertools.count()
        self.memory = next(self.versions)
        self.writes = 0
        self.rewriter = Rewriter()
        self.is_removable = Removability()
        self.plans: dict[type[Op], tuple[bool, bool]] = {}

    def visit_regions(self, op: Op) -> Task:
        outer, memory, writes = self.available, self.memory, self.writes
        if IsolatedFromAbove in op.interfaces or not op.declaration.is_registered:
            self.available = {}
        for region in op.regions:
            self.memory = next(self.versions)
            if not region.is_empty:
                yield self._visit_region(region)
        self.available = outer
        self.memory = memory if writes == self.writes else next(self.versions)

    def _visit_region(self, region: Region) -> Task:
        outer_count = len(self.available)
        if region.has_one_block:
            yield self._visit_block(region.entry)
        else:
            tree = DominatorTree(region)
            at_end: dict[Block | None, tuple[int, int]] = {None: (outer_count, self.memory)}
            for block in tree.pre_order():
                count, memory = at_end[tree.parents.get(block)]
                self._forget_after(count)
                self.memory = memory if block.use_count == 1 else next(self.versions)
                yield self._visit_block(block)
                at_end[block] = len(self.available), self.memory
        self._forget_after(outer_count)

    def _forget_after(self, count: int) -> None:
        for _ in range(len(self.available) - count):
            self.available.popitem()

    def _visit_block(self, block: Block) -> Task:
        available, plans = self.available, self.plans
        for op in block.ops:
            plan = plans.get(type(op))
            if plan is None:
                plan = plans[type(op)] = _plan(type(op))
            is_plain, is_commutative = plan
            if not op.is_used and self.is_removable(op):
                op.erase()
                continue
            if is_plain:
                key = op.signature(frozenset(op.operands)) if is_commutative else op.signature()
            else:
                if op.regions:
                    yield self.visit_regions(op)
                key = self._key_with_effects(op)
                if key is None:
                    continue
            known = available.setdefault(key, op)
            if known is not op:
                self.rewriter.replace(op, known)

    def _key_with_effects(self, op: Op) -> Hashable | None:
        effects = own_effects(op)
        kinds = {EffectKind.WRITE} if effects is None else {effect.kind for effect in effects}
        if EffectKind.WRITE in kinds or EffectKind.FREE in kinds:
            self.memory = next(self.versions)
            self.writes += 1
        elif EffectKind.ALLOCATE not in kinds and op.results and not (op.regions or op.successors):
            return op.signature(), self.memory if kinds else None
        return None


def _plan(cls: type[Op]) -> tuple[bool, bool]:
    """Whether ops of `cls` depend on their operands alone, and whether two of those commute."""
    interfaces, declaration = cls.interfaces, cls.declaration
    is_plain = (
        NoEffects in interfaces
        and Convergent not in interfaces
        and Terminator not in interfaces
        and not declaration.regions.fields
    )
    has_two_operands = len(declaration.operands.fields) == 2 and not declaration.operands.flexible
    return is_plain, Commutative in interfaces and has_two_operands
