"""One kernel's launches on the CPU."""

from collections.abc import Callable
from typing import Any

from irkit.kernel.cpu import runtime
from irkit.kernel.cpu.compiled import CompiledKernel
from irkit.kernel.cpu.levels import runnable_cpu
from irkit.kernel.cpu.plans import plan_for
from irkit.kernel.grid import Triple
from irkit.kernel.programs import Call

# They are tried in turn, the newest first.
_MOST_PLANS = 16


class CPULauncher:
    def __init__(self, level: str | None) -> None:
        self._cpu = runnable_cpu(level)
        self._plans: list[tuple[bytes, Any]] = []

    def launch(self, call: Call, cube_count: Triple) -> None:
        CompiledKernel.of(call.specialization, self._cpu).run(cube_count, call.arguments)

    def shortcut(
        self,
        call: Call,
        positional_count: int,
        keywords: tuple[str, ...],
        fallback: Callable[..., None],
    ) -> Callable[..., None]:
        """A function like `fallback` that does this launch, and other recent ones, by itself."""
        if not runtime.is_loaded():
            return fallback
        compiled = CompiledKernel.of(call.specialization, self._cpu)
        if plan := plan_for(call, compiled, positional_count, keywords):
            self._plans = [plan, *self._plans][:_MOST_PLANS]
        plans = self._plans
        return runtime.loaded().builtin((fallback, plans, *[record for record, _ in plans]))
