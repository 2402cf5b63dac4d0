"""The history of a piece of memory, and the search in it for an access that races a new one."""

from __future__ import annotations

import enum
from typing import TYPE_CHECKING, NamedTuple

import attrs

from irkit.core import IRError, Op
from irkit.core.evaluation import Pointer
from irkit.kernel.checking.ordering import Event, Ordering
from irkit.kernel.checking.units import Cube, Unit

if TYPE_CHECKING:
    from irkit.kernel.checking.arrays import Array


class Kind(enum.StrEnum):
    READ = "reads"
    WRITE = "writes"
    ATOMIC_READ = "atomically reads"
    ATOMIC_WRITE = "atomically writes"


_CONFLICTING = {
    Kind.READ: (Kind.WRITE, Kind.ATOMIC_WRITE),
    Kind.WRITE: tuple(Kind),
    Kind.ATOMIC_READ: (Kind.WRITE,),
    Kind.ATOMIC_WRITE: (Kind.WRITE, Kind.READ),
}


class Access(NamedTuple):
    kind: Kind
    unit: Unit
    time: int
    op: Op
    array: Array
    pointer: Pointer

    def __str__(self) -> str:
        return f"{self.unit} {self.kind.value} {self.array.element_name(self.pointer)}"


@attrs.define
class _Log:
    """Each unit's last access of one kind. `cube` is None once they come from several."""

    cube: Cube | None
    latest: int = 0
    accesses: dict[Unit, Access] = attrs.Factory(dict)


@attrs.define
class Cell:
    """The last plain write, and all since. `released` is what an acquiring read comes after."""

    logs: dict[Kind, _Log] = attrs.Factory(dict)
    released: Event | None = None

    def record(self, access: Access, ordering: Ordering) -> None:
        """Raises if `access` races an earlier one."""
        kind, unit = access.kind, access.unit
        for conflicting in _CONFLICTING[kind]:
            log = self.logs.get(conflicting)
            if log is None or (log.cube is unit.cube and log.latest < unit.cube.synced_at):
                continue
            for earlier in log.accesses.values():
                if not ordering.precedes(earlier.unit, earlier.time, unit):
                    raise _race(earlier, access)
        if kind is Kind.WRITE:
            self.logs.clear()
            self.released = None
        log = self.logs.get(kind)
        if log is None:
            log = self.logs[kind] = _Log(unit.cube)
        elif log.cube is not unit.cube:
            log.cube = None
        log.latest = access.time
        log.accesses[unit] = access


def _race(earlier: Access, later: Access) -> IRError:
    if earlier.unit.cube is later.unit.cube:
        cause = "with no barrier between them"
    else:
        cause = "and only atomics that release and acquire can order two cubes"
    error = IRError(f"data race: {later} and {earlier}, {cause}", later.op.location)
    return error.note(f"{earlier} here", earlier.op.location)
