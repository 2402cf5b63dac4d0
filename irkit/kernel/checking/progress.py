"""Tells a loop that waits for another unit from one that is getting somewhere."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from irkit.kernel.checking.units import Unit

# One idle trip would prove a wait, were it not for writes through an overlapping argument.
_PATIENCE = 250


class Progress:
    """A trip is idle if nothing that could end the loop has changed since the one before."""

    def __init__(self) -> None:
        self._deciding_changes = 0
        self._atomic_changes = 0
        self._own_atomic_changes: Counter[Unit] = Counter()
        self._state_changes: Counter[int] = Counter()
        self._last_trips: dict[tuple[Unit, int], tuple[Sequence[Any], Sequence[int], int]] = {}

    def note_change(self, unit: Unit, *, is_deciding: bool) -> None:
        """A write that some loop's end depends on, or else an atomic one, has changed memory."""
        if is_deciding:
            self._deciding_changes += 1
        else:
            self._atomic_changes += 1
            self._own_atomic_changes[unit] += 1

    def is_stuck(self, unit: Unit, loop: int, state: Sequence[Any]) -> bool:
        """Called as each trip starts. The state of other units counts, since they may meet."""
        last_state, last_changes, idle_trips = self._last_trips.get((unit, loop), (None, (), 0))
        if state != last_state or unit.trips[loop] == 1:
            self._state_changes[loop] += 1
        by_others = self._atomic_changes - self._own_atomic_changes[unit]
        changes = (self._state_changes[loop], self._deciding_changes, by_others)
        idle_trips = idle_trips + 1 if changes == last_changes else 0
        self._last_trips[unit, loop] = (state, changes, idle_trips)
        return idle_trips >= _PATIENCE
