"""A kernel's native code, loaded into this process."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NoReturn

from irkit.codegen.library import Library
from irkit.codegen.process import may_print, ordered_output
from irkit.kernel import cache
from irkit.kernel.arguments import Argument, require_writable, slot_value
from irkit.kernel.cpu import runtime
from irkit.kernel.cpu.records import SCRATCH_ALIGNMENT, Code, Job
from irkit.kernel.faults import fault_of
from irkit.kernel.grid import Triple
from irkit.kernel.locking import compiler_lock
from irkit.kernel.programs import Specialization

if TYPE_CHECKING:
    from irkit.passes.targets.description import FaultSite, KernelDescription

# In nanoseconds. Waking a worker and hearing back from it takes about as long as a quick launch.
_QUICK_LAUNCH = 20_000
_SHORTEST_CHUNK, _LONGEST_CHUNK = 2_000, 5_000_000
# Even if the estimate is a hundred times too low, nobody notices that this cannot be interrupted.
_UNWATCHED_LAUNCH = 2_000_000

_Entry = ctypes.CFUNCTYPE(
    None, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p
)


class CompiledKernel:
    def __init__(self, entry: cache.Entry) -> None:
        self.description: KernelDescription = entry.facts["description"]
        self.prints: bool = entry.facts["prints"]
        symbol = self.description["entry"]
        self._library = Library(entry.code, [symbol], entry.facts["helpers"])
        self._raise_fault = functools.partial(_raise_fault, self.description["fault_sites"])
        resources = self.description["resources"]
        cost, polls = max(resources.get("cost", 1), 1), resources.get("polls", True)
        # Printing may block until another thread has read the pipe.
        self._cube_time = math.inf if polls or self.prints else cost
        self.code = Code(
            entry=self._library.address(symbol),
            scratch_bytes=resources.get("scratch_bytes", 0),
            most_quick_cubes=int(_QUICK_LAUNCH / self._cube_time),
            least_chunk=max(int(_SHORTEST_CHUNK / self._cube_time), 1),
            most_chunk=max(_LONGEST_CHUNK // cost, 1),
            raise_fault=id(self._raise_fault),
        )

    @staticmethod
    def of(specialization: Specialization, cpu: tuple[str, str, str]) -> CompiledKernel:
        """`cpu` is a triple, a name and features."""
        if cpu not in specialization.loaded:
            with compiler_lock:
                if cpu not in specialization.loaded:
                    compile = functools.partial(_compile, specialization, cpu)
                    entry = cache.compiled(specialization, repr(cpu), compile)
                    specialization.loaded[cpu] = CompiledKernel(entry)
        compiled: CompiledKernel = specialization.loaded[cpu]
        return compiled

    def run(self, cube_count: Triple, arguments: Sequence[Argument]) -> None:
        require_writable(self.description["name"], self.description["parameters"], arguments)
        cubes = math.prod(cube_count)
        if not cubes:
            return
        slots = (ctypes.c_int64 * len(self.description["slots"]))()
        for slot in self.description["slots"]:
            slots[slot["offset"] // 8] = slot_value(slot, cube_count, arguments)
        if cubes * self._cube_time <= _UNWATCHED_LAUNCH and runtime.can_be_put_off():
            self._run_without_runtime(slots, cubes)
            return
        with ordered_output() if self.prints else contextlib.nullcontext():
            runtime.loaded().run(self.code, slots, cubes)

    def _run_without_runtime(self, slots: ctypes.Array[ctypes.c_int64], cubes: int) -> None:
        memory = ctypes.create_string_buffer(self.code.scratch_bytes + SCRATCH_ALIGNMENT)
        scratch = ctypes.addressof(memory) + -ctypes.addressof(memory) % SCRATCH_ALIGNMENT
        job = Job()
        _Entry(self.code.entry)(slots, 0, cubes, scratch, ctypes.byref(job))
        if job.fault_site:
            self._raise_fault(bytes(job))


def _raise_fault(sites: Sequence[FaultSite], record: bytes) -> NoReturn:
    job = Job.from_buffer_copy(record)
    raise fault_of(sites[job.fault_site - 1], job.fault_index, job.fault_size)


def _compile(specialization: Specialization, cpu: tuple[str, str, str]) -> cache.Entry:
    from irkit.core import Target, detached

    # In here the collector is paused, which would take a fifth of the time of this import.
    with detached():
        from irkit.kernel.compiling import compile_for_launch

        output, description = compile_for_launch(specialization.build(), Target(*cpu))
    prints = may_print(output.undefined)
    facts = {"description": description, "prints": prints, "helpers": output.helpers}
    return cache.Entry(output.code, facts)
