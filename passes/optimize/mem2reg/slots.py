"""Which allocations are used as one plain variable."""

import attrs

from irkit.core import Op, Type, Value
from irkit.core.analysis.escape import only_accesses
from irkit.core.interfaces.memory import (
    DerivedPointer,
    PlainAccess,
    PlainLoad,
    PlainStore,
    PromotableAllocation,
    SlotMarker,
)


@attrs.define(eq=False)
class Slot:
    """`stores` has the value that each writes. `leftovers` are markers and views for markers."""

    allocation: Op
    loads: list[Op] = attrs.Factory(list)
    stores: dict[Op, Value] = attrs.Factory(dict)
    leftovers: list[Op] = attrs.Factory(list)

    def stored_values(self) -> list[Value]:
        return list(self.stores.values())

    @property
    def type(self) -> Type:
        """For a slot that is loaded."""
        loaded: Type = self.loads[0].results[0].type
        return loaded


def as_slot(allocation: Op) -> Slot | None:
    """None unless all accesses are plain and direct, and have one place and one type."""
    if PromotableAllocation not in allocation.interfaces:
        return None
    slot = Slot(allocation)
    pointer = allocation.results[0]
    shapes: set[tuple[int, Type]] = set()
    for user in pointer.users:
        access = PlainAccess.of(user)
        if access is None:
            if not _collect_leftover(user, slot.leftovers):
                return None
            continue
        place = access.place()
        if place is None or place.offset is None or not only_accesses(user, pointer):
            return None
        if store := PlainStore.of(user):
            value = slot.stores[user] = store.stored_value()
        elif PlainLoad in user.interfaces:
            value = user.results[0]
            slot.loads.append(user)
        else:
            return None
        shapes.add((place.offset, value.type))
        if len(shapes) > 1:
            return None
    return slot


def _collect_leftover(op: Op, leftovers: list[Op]) -> bool:
    """Whether `op` is a marker, or a view that only markers use."""
    is_view = DerivedPointer in op.interfaces
    markers = [user for result in op.results for user in result.users] if is_view else [op]
    leftovers += [*markers, op]
    return all(SlotMarker in each.interfaces and not each.is_used for each in markers)
