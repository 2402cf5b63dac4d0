"""Escape analysis: whether an allocation can be reached other than through its own views."""

from irkit.core.interfaces.effects import RecursiveEffects
from irkit.core.interfaces.memory import (
    BorrowsPointers,
    DerivedPointer,
    PlainAccess,
    PlainStore,
    SlotMarker,
)
from irkit.core.ir.operation import Op
from irkit.core.ir.region import Region
from irkit.core.ir.value import Value


class Escapes:
    """`escapes(pointer)`. Being stored, returned, selected or passed anywhere is an escape."""

    def __init__(self) -> None:
        self._known: dict[Value, bool] = {}
        self._homes: dict[Region | None, Region | None] = {None: None}

    def __call__(self, allocation: Value) -> bool:
        if allocation not in self._known:
            self._known[allocation] = self._find_escape(allocation)
        return self._known[allocation]

    def _find_escape(self, allocation: Value) -> bool:
        home = self._home(allocation.block.parent if allocation.block else None)
        pending = [allocation]
        while pending:
            pointer = pending.pop()
            for user in pointer.users:
                if self._home(user.parent_region) is not home:
                    return True
                view = DerivedPointer.of(user)
                if view and view.base_pointer() is pointer:
                    pending.append(user.results[0])
                elif not _borrows(user, pointer):
                    return True
        return False

    def _home(self, region: Region | None) -> Region | None:
        """The nearest region around that may run at any time, as the body of a closure may."""
        inner = []
        while region is not None and region not in self._homes:
            holder = region.parent
            if holder is None or RecursiveEffects not in holder.interfaces:
                self._homes[region] = region
            else:
                inner.append(region)
                region = holder.parent_region
        self._homes.update(dict.fromkeys(inner, self._homes[region]))
        return self._homes[region]


def only_accesses(op: Op, pointer: Value) -> bool:
    """Whether `op` is a plain load or store through `pointer`, and not a store of it."""
    access = PlainAccess.of(op)
    place = access.place() if access else None
    if place is None or place.pointer is not pointer:
        return False
    store = PlainStore.of(op)
    return store is None or store.stored_value() is not pointer


def _borrows(op: Op, pointer: Value) -> bool:
    interfaces = op.interfaces
    return BorrowsPointers in interfaces or SlotMarker in interfaces or only_accesses(op, pointer)
