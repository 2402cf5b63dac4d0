"""Whether all live units of a plane or a cube came to the same barrier or plane op."""

import itertools
from collections.abc import Mapping, Sequence

from irkit.core import IRError, Op
from irkit.core.builtin import Module
from irkit.dialects import cube
from irkit.kernel.checking.units import Cube, Group, State, Unit

_UNITS_SHOWN = 4


class Attendance:
    """Two units are at the same place if they are at one op, in the same trip of each loop."""

    def __init__(self, loop_numbers: Mapping[Op, int]) -> None:
        self._loop_numbers = loop_numbers
        self._paths: dict[Op | None, list[Op]] = {}
        self._loops: dict[Op | None, list[int]] = {}

    def require_all(self, group: Group, first: Unit) -> list[Unit]:
        """The units that wait where `first` does. Raises if a live one is elsewhere."""
        place = self._place(first)
        present, missing = [], []
        for unit in group.units:
            if unit.state is State.WAITING and self._place(unit) == place:
                present.append(unit)
            elif unit.is_excused or self._left_before(unit, first):
                unit.is_excused = True
            else:
                missing.append(unit)
        if missing:
            place = self._place(missing[0])
            raise _divergence(group, present, [u for u in missing if self._place(u) == place])
        return present

    def _path(self, op: Op | None) -> list[Op]:
        """The ops around `op` from the outside in, and then `op`."""
        if op not in self._paths:
            self._paths[op] = [op, *op.ancestors()][::-1] if op else []
            numbers = map(self._loop_numbers.get, self._paths[op])
            self._loops[op] = [number for number in numbers if number is not None]
        return self._paths[op]

    def _place(self, unit: Unit) -> tuple[Op | None, list[int]]:
        self._path(unit.op)
        return unit.op, [unit.trips[loop] for loop in self._loops[unit.op]]

    def _left_before(self, unit: Unit, waiting: Unit) -> bool:
        """To run past a barrier and stop afterwards, at the kernel's end too, is to skip it."""
        if not isinstance(unit.op, cube.Exit):
            return False
        for own, other in zip(self._path(unit.op), self._path(waiting.op), strict=False):
            if own is not other:
                return self._comes_first(own, other)
            loop = self._loop_numbers.get(own)
            if loop is not None and unit.trips[loop] != waiting.trips[loop]:
                return unit.trips[loop] < waiting.trips[loop]
        return False

    def _comes_first(self, own: Op, other: Op) -> bool:
        holder = own.parent_op
        if holder is None or isinstance(holder, Module):
            return True
        if own.parent is other.parent:
            return own.is_before(other)
        # Of two branches, neither is after the other.
        return holder not in self._loop_numbers or own.parent_region is holder.regions[0]


def _listed(units: Sequence[Unit]) -> str:
    """As in "units 0 to 15, 32"."""
    runs = []
    by_run = itertools.groupby(
        enumerate(units), lambda each: each[1].builtins["unit_pos"] - each[0]
    )
    for _, run in by_run:
        first, *others = [unit.name for _, unit in run]
        runs.append(f"{first} to {others[-1]}" if others else first)
    shown = runs[:_UNITS_SHOWN] + ["..."] * (len(runs) > _UNITS_SHOWN)
    return f"unit{'s' * (len(units) > 1)} {', '.join(shown)}"


def _divergence(group: Group, present: Sequence[Unit], missing: Sequence[Unit]) -> IRError:
    here, elsewhere = present[0].op, missing[0].op
    assert here is not None and elsewhere is not None
    what = "barrier" if isinstance(here, cube.Sync) else "plane op"
    whole = "cube" if isinstance(group, Cube) else "plane"
    error = IRError(
        f"divergent {what}: in cube {present[0].cube.name}, it is reached by {_listed(present)} "
        f"but not by {_listed(missing)}, and all live units of the {whole} must reach it",
        here.location,
    )
    if elsewhere is here:
        return error.note(f"{_listed(missing)} reached it in another trip of a loop")
    if isinstance(elsewhere, cube.Return):
        return error.note(f"{_listed(missing)} went on to the kernel's end with no `return`")
    did = "returned only after it, here" if missing[0].state is State.STOPPED else "came here"
    return error.note(f"{_listed(missing)} {did}", elsewhere.location)
