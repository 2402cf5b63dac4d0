"""Ops that are put into a copy of the kernel, to count trips and to notice a unit that waits."""

from collections.abc import Iterable
from typing import Any

import attrs

from irkit.core import Builder, Convergent, Dialect, IRError, Op, Operands, given, prop
from irkit.core.evaluation import Evaluation, machine
from irkit.core.interfaces.loops import LoopLike
from irkit.dialects import cube, scf
from irkit.kernel.checking.deciding import Deciders, is_read, is_write
from irkit.kernel.checking.machine import CheckingMachine

probes = Dialect("kernel_probe")


def _machine() -> CheckingMachine:
    running = machine()
    assert isinstance(running, CheckingMachine)
    return running


class EnterLoop(Op, dialect=probes, name="enter_loop"):
    """Stands before a loop."""

    loop: int

    def evaluate(self) -> None:
        _machine().unit.trips[self.loop] = 0


class StartTrip(Op, dialect=probes, name="start_trip"):
    """Starts a trip. If the loop `polls` memory, `state` is all else that decides its end."""

    loop: int
    state: Operands = given(default=())
    polls: bool = prop(default=False)

    def evaluate(self, *state: Any) -> None:
        running = _machine()
        running.unit.trips[self.loop] += 1
        if self.polls and running.progress.is_stuck(running.unit, self.loop, state):
            raise IRError(
                f"{running.unit} waits in this loop for another unit to change memory; units and "
                "cubes make no independent progress, so only a barrier can wait"
            )


class OfferTurn(Op, dialect=probes, name="offer_turn"):
    """Follows an atomic op. If that changed memory, the scheduler may let other units go first."""

    def evaluate(self) -> Evaluation:
        if _machine().atomic_changed_memory:
            yield None


@attrs.define
class Probed:
    """What was learnt in adding the probes. `may_wait` if some loop's end hangs on an atomic."""

    loop_numbers: dict[Op, int] = attrs.Factory(dict)
    deciding_writes: set[Op] = attrs.Factory(set)
    may_wait: bool = False


def add_probes(module: Op) -> Probed:
    probed = Probed()
    ops = list(module.walk())
    meeting = _holders(op for op in ops if Convergent in op.interfaces)
    reading = _holders(filter(is_read, ops))
    for op in ops:
        deciders = Deciders(op).found if op in reading and isinstance(op, scf.While) else set()
        reads = list(filter(is_read, deciders))
        if not reads and not (op in meeting and LoopLike in op.interfaces):
            continue
        number = probed.loop_numbers[op] = len(probed.loop_numbers)
        probed.deciding_writes.update(each for each in deciders if is_write(each))
        probed.may_wait |= any(isinstance(read, cube.Atomic) for read in reads)
        body = op.regions[0].entry
        with Builder.before(op, location=op):
            EnterLoop(number)
        with Builder.at_start(body, location=op):
            StartTrip(number, [each for each in body.arguments if each in deciders], bool(reads))
    if probed.may_wait:
        for op in ops:
            if isinstance(op, cube.Atomic) and is_write(op):
                with Builder.after(op, location=op):
                    OfferTurn()
    return probed


def _holders(ops: Iterable[Op]) -> set[Op]:
    """The ops around any of `ops`."""
    holders: set[Op] = set()
    for op in ops:
        holder = op.parent_op
        while holder is not None and holder not in holders:
            holders.add(holder)
            holder = holder.parent_op
    return holders
