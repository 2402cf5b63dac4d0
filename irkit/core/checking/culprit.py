"""Finding the application of a pattern that first broke a program, by bisection."""

from __future__ import annotations

import bisect
import contextlib
from collections.abc import Callable

import attrs

from irkit.core.ir.changes import Listener, StopRewriting
from irkit.core.ir.operation import Op
from irkit.core.location import Location
from irkit.core.pipeline.passes import Pass


@attrs.frozen
class Application:
    pattern: str
    op_name: str
    location: Location


class _Counter(Listener):
    def __init__(self, limit: int | None) -> None:
        self.limit = limit
        self.applications: list[Application] = []

    def applied(self, pattern: str, op: Op) -> None:
        self.applications.append(Application(pattern, op.name, op.location))
        if len(self.applications) == self.limit:
            raise StopRewriting


def find_culprit(
    running: Pass, restore: Callable[[], Op], is_broken: Callable[[Op], bool]
) -> Application | None:
    """`restore` gives a new copy of the op as it was before the pass, which broke it."""

    def replay(limit: int | None) -> tuple[Op, list[Application]]:
        op = restore()
        with _Counter(limit) as counter, contextlib.suppress(StopRewriting):
            running(op)
        return op, counter.applications

    _, applications = replay(None)
    limits = range(1, len(applications) + 1)
    first = bisect.bisect_left(limits, True, key=lambda limit: is_broken(replay(limit)[0]))
    return applications[first] if first < len(applications) else None
