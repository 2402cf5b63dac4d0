"""The values that are known for each key, and where."""

import bisect
from collections.abc import Hashable, Sequence

from irkit.core import Value
from irkit.passes.optimize.ssa.segments import Segment


class Leaders:
    """Entries come in dominator order, and none for a key dominates another for it."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, list[tuple[Segment, Sequence[Value]]]] = {}

    def add(self, key: Hashable, segment: Segment, values: Sequence[Value]) -> None:
        self._entries.setdefault(key, []).append((segment, values))

    def find(self, key: Hashable, segment: Segment) -> Sequence[Value] | None:
        """What holds at the end of `segment`, or of as much of it as has been swept."""
        entries = self._entries.get(key)
        if entries is None:
            return None
        count = bisect.bisect(entries, segment.number, key=lambda entry: entry[0].number)
        home, values = entries[max(count - 1, 0)]
        return values if segment.number in home.dominated else None

    def latest(self, key: Hashable) -> Segment | None:
        return self._entries[key][-1][0] if key in self._entries else None
