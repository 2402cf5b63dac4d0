"""Which accesses happen before which: by barriers, and by atomics that release and acquire."""

from __future__ import annotations

from collections.abc import Hashable, Mapping

import attrs

from irkit.kernel.checking.units import Group, Unit


@attrs.frozen(eq=False)
class Event:
    """Comes after its `parents`, and after what each unit or group did before its time in `marks`.

    A graph of these grows by a constant for each atomic op, where vector clocks would each grow
    with the number of units.
    """

    parents: tuple[Event | None, ...]
    marks: Mapping[Hashable, int] = attrs.Factory(dict)


class Ordering:
    """`now` is the time of an access. It moves on whenever something is ordered."""

    def __init__(self) -> None:
        self.now = 0
        self._flattened: tuple[Event | None, Mapping[Hashable, int]] = (None, {})

    def precedes(self, earlier: Unit, time: int, unit: Unit) -> bool:
        """Whether what `earlier` did at `time` happens before what `unit` does now."""
        if earlier is unit or (earlier.cube is unit.cube and time < unit.cube.synced_at):
            return True
        if earlier.plane is unit.plane and time < unit.plane.synced_at:
            return True
        marks = self._marks_behind(unit.acquired)
        return any(time < marks.get(key, 0) for key in (earlier, earlier.plane, earlier.cube))

    def barrier(self, group: Group) -> None:
        """Units that have stopped pass through it too."""
        self.now += 1
        group.synced_at = self.now
        if acquired := tuple({unit.acquired for unit in group.units} - {None}):
            merged = acquired[0] if len(acquired) == 1 else Event(acquired)
            for unit in group.units:
                unit.acquired = merged

    def release(self, unit: Unit, continued: Event | None) -> Event:
        """All that `unit` has done or seen, after the releases that `continued` holds."""
        self.now += 1
        marks: dict[Hashable, int] = {each: each.synced_at for each in (unit.plane, unit.cube)}
        return Event((unit.acquired, continued), marks | {unit: self.now})

    def acquire(self, unit: Unit, released: Event | None) -> None:
        if released is not None:
            unit.acquired = Event((unit.acquired, released))

    def _marks_behind(self, last: Event | None) -> Mapping[Hashable, int]:
        if last is not self._flattened[0]:
            marks: dict[Hashable, int] = {}
            seen: set[Event] = set()
            pending = [last]
            while pending:
                event = pending.pop()
                if event is None or event in seen:
                    continue
                seen.add(event)
                pending += event.parents
                for key, time in event.marks.items():
                    marks[key] = max(time, marks.get(key, 0))
            self._flattened = (last, marks)
        return self._flattened[1]
