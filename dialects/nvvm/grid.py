"""Running a lowered kernel in the interpreter, as strictly as PTX defines it.

All threads that a barrier or a member mask names must arrive at the very same op.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import attrs

from irkit.core import Op, UndefinedBehavior, lookup_symbol
from irkit.core.evaluation import Allocation, Evaluation, Pointer, external_functions, stored
from irkit.core.interpret.interpreter import Interpreter
from irkit.dialects import llvm
from irkit.dialects.nvvm.collectives import Collective, WarpCollective
from irkit.dialects.nvvm.dialect import SHARED_SPACE, WARP_SIZE
from irkit.dialects.nvvm.library import LIBDEVICE_PREFIX, vprintf
from irkit.dialects.nvvm.registers import ThreadMachine


@attrs.define
class _Thread:
    registers: dict[str, int]
    running: Evaluation
    frames: list[list[Allocation]] = attrs.Factory(list)
    # Where it waits. None once it has returned.
    op: Collective | None = None
    operands: Sequence[Any] = ()


class _Device(ThreadMachine):
    def __init__(self, function: llvm.Func, pointer_at: Callable[[int], Pointer]) -> None:
        super().__init__({"vprintf": vprintf})
        self._pointer_at = pointer_at
        for declared in (function.parent_op or function).walk(llvm.Func):
            name = declared.link_name
            if known := external_functions.get(name.removeprefix(LIBDEVICE_PREFIX)):
                self.externals[name] = known

    def pointer_at(self, address: int) -> Pointer:
        return self._pointer_at(address)


class _Blocks(Interpreter):
    """Runs one block after another, each with shared memory of its own."""

    def __init__(self, device: _Device, dynamic_shared_bytes: int) -> None:
        super().__init__(device)
        self._device = device
        self._dynamic_shared_bytes = dynamic_shared_bytes
        self._shared: dict[Op, Pointer] = {}

    def evaluator(self, op: Op) -> Callable[[Sequence[Any]], tuple[Any, ...]]:
        variable = lookup_symbol(op, op.symbol) if isinstance(op, llvm.AddressOf) else None
        if isinstance(variable, llvm.Global) and variable.address_space == SHARED_SPACE:
            return lambda operands: (self._shared_memory(variable),)
        return super().evaluator(op)

    def _shared_memory(self, variable: llvm.Global) -> Pointer:
        if variable not in self._shared:
            size = stored(variable.global_type).byte_size()
            size = self._dynamic_shared_bytes if variable.is_declaration else size
            self._shared[variable] = self.machine.allocate(size, variable)
        return self._shared[variable]

    def run(self, threads: Sequence[_Thread]) -> None:
        self._shared.clear()
        for thread in threads:
            self._resume(thread, None)
        while waiting := [thread.op for thread in threads if thread.op]:
            meetings = list(_complete_meetings(threads))
            if not meetings:
                error = UndefinedBehavior(f"not all of its threads reach this '{waiting[0].name}'")
                raise error.locate(waiting[0].location)
            for op, members in meetings:
                operands = {place: thread.operands for place, thread in members.items()}
                for place, thread in members.items():
                    self._resume(thread, op.results_for(place, operands))

    def _resume(self, thread: _Thread, answer: Any) -> None:
        self._device.registers, self._device.frames = thread.registers, thread.frames
        thread.op, thread.operands = None, ()
        try:
            thread.op, thread.operands = thread.running.send(answer)
        except StopIteration:
            return


def _complete_meetings(
    threads: Sequence[_Thread],
) -> Iterator[tuple[Collective, dict[int, _Thread]]]:
    first = threads[0].op
    if first and not isinstance(first, WarpCollective) and all(t.op is first for t in threads):
        yield first, dict(enumerate(threads))
    for start in range(0, len(threads), WARP_SIZE):
        groups: dict[tuple[Collective, int], dict[int, _Thread]] = {}
        for lane, thread in enumerate(threads[start : start + WARP_SIZE]):
            if isinstance(thread.op, WarpCollective):
                mask = thread.operands[0] % (1 << WARP_SIZE)
                groups.setdefault((thread.op, mask), {})[lane] = thread
        for (op, mask), members in groups.items():
            if mask == sum(1 << lane for lane in members):
                yield op, members


def _by_axis(register: str, numbers: Sequence[int]) -> dict[str, int]:
    return {f"{register}.{axis}": number for axis, number in zip("xyz", numbers, strict=True)}


def _positions(register: str, sizes: Sequence[int]) -> Iterator[dict[str, int]]:
    for position in itertools.product(*map(range, reversed(sizes))):
        yield _by_axis(register, position[::-1])


def run_grid(
    function: llvm.Func,
    grid: Sequence[int],
    block: Sequence[int],
    arguments: Sequence[Any],
    pointer_at: Callable[[int], Pointer],
    dynamic_shared_bytes: int = 0,
) -> None:
    """Launch a kernel. `pointer_at` gives the device memory that has an address."""
    blocks = _Blocks(_Device(function, pointer_at), dynamic_shared_bytes)
    for block_id in _positions("ctaid", grid):
        threads = []
        for number, thread_id in enumerate(_positions("tid", block)):
            registers = {"laneid": number % WARP_SIZE, **_by_axis("nctaid", grid)}
            running = blocks.execute(function, arguments)
            threads.append(_Thread(registers | block_id | thread_id, running))
        blocks.run(threads)
