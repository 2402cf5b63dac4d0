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
from irkit.core.scoping import truncate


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
                truncate(self.available, count)
                self.memory = memory if block.use_count == 1 else next(self.versions)
                yield self._visit_block(block)
                at_end[block] = len(self.available), self.memory
        truncate(self.available, outer_count)

    def _visit_block(self, block: Block) -> Task:
        available, plans = self.available, self.plans
        for op in block.ops:
            cls = type(op)
            if cls not in plans:
                plans[cls] = _is_plain(cls), Commutative in cls.interfaces
            is_plain, commutes = plans[cls]
            if is_plain:
                if not op.is_used:
                    op.erase()
                    continue
                known = available.setdefault(op.signature(None, commutes), op)
            elif not op.is_used and self.is_removable(op):
                op.erase()
                continue
            else:
                if op.regions:
                    yield self.visit_regions(op)
                key = self._key_with_effects(op)
                known = op if key is None else available.setdefault(key, op)
            if known is not op:
                self.rewriter.replace(op, known)

    def _key_with_effects(self, op: Op) -> Hashable | None:
        effects = own_effects(op)
        kinds = [effect.kind for effect in effects] if effects else ()
        if effects is None or EffectKind.WRITE in kinds or EffectKind.FREE in kinds:
            self.memory = next(self.versions)
            self.writes += 1
        elif op.results and EffectKind.ALLOCATE not in kinds and not (op.regions or op.successors):
            return op.signature(), self.memory if kinds else None
        return None


def _is_plain(cls: type[Op]) -> bool:
    """Whether ops of `cls` do nothing but compute from their operands."""
    interfaces = cls.interfaces
    if Convergent in interfaces or Terminator in interfaces or cls.declaration.regions.fields:
        return False
    return NoEffects in interfaces
