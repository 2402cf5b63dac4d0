"""Keeping one of each constant, at the top of its function."""

from collections.abc import Hashable

from irkit.core.interfaces.evaluation import ConstantLike
from irkit.core.interfaces.structure import IsolatedFromAbove
from irkit.core.ir.block import Block
from irkit.core.ir.changes import THREAD, Listener
from irkit.core.ir.operation import Op
from irkit.core.ir.region import Region


class _Pool:
    """The constants that lead a block."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self.by_signature: dict[Hashable, Op] = {}
        self.last: Op | None = None


def _without(listeners: tuple[Listener, ...], unwanted: Listener) -> tuple[Listener, ...]:
    return tuple([listener for listener in listeners if listener is not unwanted])


class ConstantPools:
    """Its owner calls `notice` for every op that is inserted or modified."""

    def __init__(self, root: Op, owner: Listener) -> None:
        self._owner = owner
        self._root = root
        self.members: set[Op] = set()
        self._by_block: dict[Block, _Pool] = {}
        self._by_region: dict[Region, _Pool] = {}

    def adopt(self, constant: Op, region: Region) -> Op:
        """The pool's equal of a constant for `region`; if it has none, the constant moves there."""
        pool = self._by_region.get(region) or self._find(region)
        signature = constant.signature()
        known = pool.by_signature.get(signature)
        # An erased op has another class.
        if known is not None and type(known) is type(constant):
            return known
        previous = constant._previous
        if constant._parent is not pool.block or (previous and previous not in self.members):
            self._hoist(constant, pool)
        pool.by_signature[signature] = pool.last = constant
        self.members.add(constant)
        return constant

    def _hoist(self, constant: Op, pool: _Pool) -> None:
        last = pool.last
        before = last._next if last and not type(last).erased else pool.block._first
        # The owner would only visit the constant again, for nothing.
        state = THREAD.state
        listeners = state.listeners
        state.listeners = () if len(listeners) == 1 else _without(listeners, self._owner)
        try:
            pool.block.insert(constant, before)
        finally:
            state.listeners = listeners

    def _find(self, region: Region) -> _Pool:
        passed = []
        while region not in self._by_region:
            holder = region._parent
            assert holder is not None
            outer = holder.parent_region
            # An unknown op may well be isolated.
            is_opaque = (
                IsolatedFromAbove in holder.interfaces or not holder.declaration.is_registered
            )
            if is_opaque or holder is self._root or outer is None:
                entry = region.entry
                self._by_region[region] = self._by_block.setdefault(entry, _Pool(entry))
            else:
                passed.append(region)
                region = outer
        pool = self._by_region[region]
        self._by_region.update(dict.fromkeys(passed, pool))
        return pool

    def notice(self, op: Op) -> list[Op]:
        """Forget what a change to `op` may have made untrue, and return the constants affected."""
        if op._regions and IsolatedFromAbove in op.interfaces:
            # Regions may have moved to another function. Each pool is still right for its own.
            self._by_region.clear()
            return []
        block = op._parent
        pool = self._by_block.get(block) if block else None
        if pool is None:
            return []
        if op in self.members or (op._next in self.members and ConstantLike not in op.interfaces):
            dropped = list(pool.by_signature.values())
            self.members.difference_update(dropped)
            pool.by_signature.clear()
            pool.last = None
            return dropped
        return []
