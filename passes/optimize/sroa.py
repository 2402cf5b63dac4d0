"""`sroa`: scalar replacement of aggregates.

An allocation is split if every use, through views at constant offsets, is a plain access of a
constant place, and any two places are the same or disjoint. An access that is out of range is
undefined wherever it goes, so it gets a slot like any other.
"""

import itertools
from typing import NamedTuple

from irkit.core import Builder, Op, Rewriter, Type, collector_paused, define_pass
from irkit.core.analysis.escape import only_accesses
from irkit.core.interfaces.memory import (
    DerivedPointer,
    PlainAccess,
    PlainStore,
    SlotMarker,
    SplittableAllocation,
)


class _Part(NamedTuple):
    offset: int
    size: int
    type: Type


class _Uses(NamedTuple):
    """`others` are the views and markers, each after the view that it uses."""

    parts: dict[_Part, list[Op]]
    others: list[Op]


@define_pass()
def sroa(root: Op) -> None:
    """Splits a local array or struct that has only constant indices into one slot per part."""
    with collector_paused:
        for op in root.walk():
            allocation = SplittableAllocation.of(op)
            uses = _find_uses(op) if allocation else None
            if allocation and uses and _should_split(allocation, uses):
                _split(op, allocation, uses)


def _find_uses(allocation: Op) -> _Uses | None:
    uses = _Uses({}, [])
    pending = [(allocation.results[0], 0)]
    while pending:
        pointer, offset = pending.pop()
        for user in pointer.users:
            if only_accesses(user, pointer) and (part := _part_of(user, offset)):
                uses.parts.setdefault(part, []).append(user)
                continue
            view = DerivedPointer.of(user)
            if view and view.base_pointer() is pointer and len(user.results) == 1:
                distance = view.constant_offset()
                if distance is None:
                    return None
                pending.append((user.results[0], offset + distance))
            elif SlotMarker not in user.interfaces or user.is_used:
                return None
            uses.others.append(user)
    return uses


def _part_of(op: Op, pointer_offset: int) -> _Part | None:
    access, store = PlainAccess.of(op), PlainStore.of(op)
    place = access.place() if access else None
    if place is None or place.offset is None or place.size is None:
        return None
    value = store.stored_value() if store else op.results[0]
    return _Part(pointer_offset + place.offset, place.size, value.type)


def _should_split(allocation: SplittableAllocation, uses: _Uses) -> bool:
    parts = sorted(uses.parts, key=lambda part: part.offset)
    if any(low.offset + low.size > high.offset for low, high in itertools.pairwise(parts)):
        return False
    if len(parts) > 1 or any(DerivedPointer in op.interfaces for op in uses.others):
        return True
    return bool(parts) and parts[0].type is not allocation.stored_type()


def _split(op: Op, allocation: SplittableAllocation, uses: _Uses) -> None:
    name = op.results[0].name
    rewriter = Rewriter()
    for part in sorted(uses.parts, key=lambda part: part.offset):
        with Builder.before(op, location=op):
            slot = allocation.build_slot(part.type)
        slot.name = name and f"{name}.{part.offset}"
        for access in uses.parts[part]:
            with Builder.before(access, location=access):
                if store := PlainStore.of(access):
                    allocation.build_store(slot, store.stored_value())
                    access.erase()
                else:
                    rewriter.replace(access, allocation.build_load(slot, part.type))
    for other in (*reversed(uses.others), op):
        if not other.erased:
            other.erase()
