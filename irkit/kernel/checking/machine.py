"""The machine that units take turns on, and the interpreter that watches their accesses."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from irkit.core import POISON, IRError, Op, UndefinedBehavior
from irkit.core.evaluation import Allocation, Pointer, as_pointer, is_poisoned, stored
from irkit.core.interpret.interpreter import Interpreter
from irkit.dialects import cube
from irkit.dialects.cube.running import UnitMachine
from irkit.kernel.checking.arrays import Array, name_of
from irkit.kernel.checking.ordering import Ordering
from irkit.kernel.checking.progress import Progress
from irkit.kernel.checking.races import Access, Cell, Kind
from irkit.kernel.checking.units import Unit

Compute = Callable[[Sequence[Any]], tuple[Any, ...]]

_ACQUIRING = (cube.Ordering.acquire, cube.Ordering.acq_rel, cube.Ordering.seq_cst)
_RELEASING = (cube.Ordering.release, cube.Ordering.acq_rel, cube.Ordering.seq_cst)


class UnwrittenRead(IRError):  # noqa: N818 (reads as what it says)
    """Stops a unit. It is only the cause if no other unit turns out to be racing the read."""


class CheckingMachine(UnitMachine):
    """The memory of a launch, and the `unit` whose turn it is."""

    unit: Unit

    def __init__(self, arguments: Sequence[Array], write: Callable[[str], object] | None) -> None:
        super().__init__(write=write)
        self.ordering = Ordering()
        self.arrays = {array.buffer.start.allocation: array for array in arguments}
        self.progress = Progress()
        self.atomic_changed_memory = False
        self._argument_count = len(self.arrays)

    def switch_to(self, unit: Unit) -> None:
        self.unit = unit
        self.builtins = unit.builtins
        self.frames = unit.frames

    def forget_cubes(self) -> None:
        self.progress = Progress()
        while len(self.arrays) > self._argument_count:
            self.arrays.popitem()

    def declared_array(self, declaration: Op) -> Pointer:
        assert isinstance(declaration, cube.Declaration)
        shared = self.unit.cube.shared
        if declaration in shared:
            return shared[declaration]
        type = declaration.result.type
        start = Pointer(Allocation.fresh(declaration.byte_count, "stack", declaration))
        cells: dict[int, Cell] | None = None
        if isinstance(declaration, cube.Shared):
            shared[declaration], cells = start, {}
        buffer = cube.BufferValue(start, type.static_shape, declaration.strides)
        name = name_of(declaration.result)
        self.arrays[start.allocation] = Array(name, type, buffer, 0, type.element_size, cells)
        return start

    def record(self, kind: Kind, op: Op, pointer: Pointer, size: int) -> Cell | None:
        """Check an access for races. Gives its first cell, unless no other unit can reach it."""
        array = self.arrays.get(pointer.allocation)
        if array is None or array.cells is None:
            return None
        access = Access(kind, self.unit, self.ordering.now, op, array, pointer)
        start = array.address + pointer.offset
        for address in range(start, start + size, array.granule):
            cell = array.cells.get(address)
            if cell is None:
                cell = array.cells[address] = Cell()
            cell.record(access, self.ordering)
        return array.cells[start]

    def unwritten_read(self, op: Op, pointer: Pointer) -> IRError:
        array = self.arrays.get(pointer.allocation)
        if array is None:
            return UnwrittenRead(f"{self.unit} reads memory that was never written", op.location)
        memory = f"{array.type.space.value} memory that was never written"
        message = f"{self.unit} reads {array.element_name(pointer)}, which is {memory}"
        return UnwrittenRead(message, op.location)


class CheckingInterpreter(Interpreter):
    """A change by one of `deciding_writes` may be what ends a loop, so it counts as progress."""

    machine: CheckingMachine

    def __init__(self, machine: CheckingMachine, deciding_writes: Collection[Op]) -> None:
        super().__init__(machine)
        self._deciding_writes = deciding_writes

    def evaluator(self, op: Op) -> Compute:
        compute = super().evaluator(op)
        if op in self._deciding_writes or isinstance(op, cube.Atomic):
            compute = self._noticing_changes(op, compute)
        if isinstance(op, cube.Load | cube.Store | cube.Atomic):
            compute = self._checking(op, compute)
        return compute

    def _noticing_changes(self, op: Op, compute: Compute) -> Compute:
        size = stored(op.operands[0].type.pointee).byte_size()
        is_deciding = op in self._deciding_writes

        def run(operands: Sequence[Any]) -> tuple[Any, ...]:
            pointer = as_pointer(operands[0])
            before = pointer.read(size)
            results = compute(operands)
            has_changed = pointer.read(size) != before
            self.machine.atomic_changed_memory = has_changed
            if has_changed:
                self.machine.progress.note_change(self.machine.unit, is_deciding=is_deciding)
            return results

        return run

    def _checking(self, op: cube.Load | cube.Store | cube.Atomic, compute: Compute) -> Compute:
        machine = self.machine
        size = stored(op.pointer.type.pointee).byte_size()
        is_exchange = isinstance(op, cube.AtomicRMW) and op.kind is cube.Update.exchange
        needs_old_value = bool(op.results) and (op.is_used or not is_exchange)
        usual_kind = _kind_of(op)
        atomic = op if isinstance(op, cube.Atomic) else None

        def run(operands: Sequence[Any]) -> tuple[Any, ...]:
            pointer = as_pointer(operands[0])
            if any(map(is_poisoned, operands)):
                raise UndefinedBehavior(f"{machine.unit} writes a poison value")
            if needs_old_value and pointer.read(size) is POISON:
                machine.record(usual_kind, op, pointer, size)
                raise machine.unwritten_read(op, pointer)
            results = compute(operands)
            kind = usual_kind
            if isinstance(atomic, cube.AtomicCompareExchange):
                kind = kind if atomic.succeeds(results[0], operands[1]) else Kind.ATOMIC_READ
            if atomic is None:
                machine.record(kind, op, pointer, size)
            else:
                _record_atomic(machine, kind, atomic, pointer, size)
            return results

        return run


def _kind_of(op: Op) -> Kind:
    if isinstance(op, cube.Atomic):
        return Kind.ATOMIC_READ if isinstance(op, cube.AtomicLoad) else Kind.ATOMIC_WRITE
    return Kind.READ if isinstance(op, cube.Load) else Kind.WRITE


def _record_atomic(
    machine: CheckingMachine, kind: Kind, op: cube.Atomic, pointer: Pointer, size: int
) -> None:
    """As in C++, an update carries on the releases before it, and a store starts afresh."""
    array = machine.arrays.get(pointer.allocation)
    is_store = isinstance(op, cube.AtomicStore)
    if array and array.cells and op.ordering in _ACQUIRING and not is_store:
        read = array.cells.get(array.address + pointer.offset)
        machine.ordering.acquire(machine.unit, read.released if read else None)
    cell = machine.record(kind, op, pointer, size)
    if cell is None or kind is Kind.ATOMIC_READ:
        return
    if is_store:
        cell.released = None
    if op.ordering in _RELEASING:
        cell.released = machine.ordering.release(machine.unit, cell.released)
