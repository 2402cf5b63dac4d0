"""Runs units in turn, each until it has to meet others, and holds the meetings."""

from collections.abc import Sequence
from typing import Any

from irkit.core import Op
from irkit.dialects import cube
from irkit.dialects.cube.running import Meeting, UnitStopped
from irkit.kernel.checking.attendance import Attendance
from irkit.kernel.checking.machine import CheckingInterpreter, CheckingMachine, UnwrittenRead
from irkit.kernel.checking.probes import Probed
from irkit.kernel.checking.units import Cube, Group, State, Unit
from irkit.kernel.faults import fault_of
from irkit.passes.targets.fault_sites import fault_sites_of


class Scheduler:
    """A `contrary` one starts from the last unit, and switches after each atomic change."""

    def __init__(
        self,
        kernel: cube.Kernel,
        arguments: Sequence[Any],
        machine: CheckingMachine,
        probed: Probed,
        *,
        contrary: bool,
    ) -> None:
        self._kernel = kernel
        self._arguments = arguments
        self._machine = machine
        self._interpreter = CheckingInterpreter(machine, probed.deciding_writes)
        self._attendance = Attendance(probed.loop_numbers)
        self._contrary = contrary

    def run(self, cubes: Sequence[Cube]) -> None:
        """Run these cubes side by side, to their end."""
        units = [unit for each in cubes for unit in each.units]
        while any(unit.state is State.READY for unit in units):
            if self._contrary:
                units.reverse()
            self._run_round(units)
            for each in cubes:
                self._hold_meetings(each)
        self._machine.forget_cubes()

    def _run_round(self, units: Sequence[Unit]) -> None:
        unwritten: list[UnwrittenRead] = []
        for unit in units:
            if unit.state is not State.READY:
                continue
            try:
                self._take_turn(unit)
            except UnwrittenRead as error:
                unwritten.append(error)
            except UnitStopped as stop:
                if not isinstance(stop.op, cube.Exit):
                    raise _fault(stop, unit) from None
                _stop(unit, stop.op)
        if unwritten:
            raise unwritten[0]

    def _take_turn(self, unit: Unit) -> None:
        self._machine.switch_to(unit)
        if unit.running is None:
            unit.running = self._interpreter.execute(self._kernel, self._arguments)
        answer, unit.answer = unit.answer, None
        try:
            request = unit.running.send(answer)
            while request is None and not self._contrary:
                request = unit.running.send(None)
        except StopIteration:
            _stop(unit, self._kernel.body.entry.terminator)
            return
        if isinstance(request, Meeting):
            unit.state = State.WAITING
            unit.op, unit.operands = request

    def _hold_meetings(self, whole: Cube) -> None:
        for plane in whole.planes:
            if first := next(filter(_waits_for_plane, _settled(plane)), None):
                self._meet(plane, first)
        if first := next((unit for unit in _settled(whole) if unit.state is State.WAITING), None):
            self._meet(whole, first)

    def _meet(self, group: Group, first: Unit) -> None:
        present = self._attendance.require_all(group, first)
        if isinstance(first.op, cube.PlaneOp):
            results = first.op.exchange({unit.lane: unit.operands for unit in present})
            for unit in present:
                unit.answer = (results[unit.lane],)
        else:
            self._machine.ordering.barrier(group)
        for unit in present:
            unit.state = State.READY


def _stop(unit: Unit, op: Op) -> None:
    # The histories of memory keep the unit, which needs no more than its name from here on.
    unit.state, unit.op, unit.running = State.STOPPED, op, None


def _settled(group: Group) -> Sequence[Unit]:
    """The group's units, once none of them can go on by itself."""
    return () if any(unit.state is State.READY for unit in group.units) else group.units


def _waits_for_plane(unit: Unit) -> bool:
    is_cube_barrier = isinstance(unit.op, cube.Sync) and unit.op.scope is not cube.Scope.plane
    return unit.state is State.WAITING and not is_cube_barrier


def _fault(stop: UnitStopped, unit: Unit) -> Exception:
    (site,) = fault_sites_of(stop.op)
    fault = fault_of(site, *stop.details)
    fault.add_note(f"in {unit}")
    return fault
