"""Watching a pass manager's run: the hooks, timing, and reproducers."""

import os
import shlex
import sys
import time
from pathlib import Path

from irkit.core.errors import add_note
from irkit.core.ir.operation import Op
from irkit.core.pipeline.passes import Pass
from irkit.core.pipeline.pipeline import Pipeline


class Instrumentation:
    """Subclass it, and give an instance to `PassManager`. Passes that run passes nest."""

    def before_run(self, pipeline: Pipeline, root: Op) -> None:
        """The input has been verified, and no pass has run."""

    def before_pass(self, running: Pass, op: Op) -> None:
        """`running` is about to run on `op`."""

    def after_pass(self, running: Pass, op: Op, changed: bool) -> None:
        """`running` has run, and its output has been verified. Raising here fails the pass."""

    def after_failure(self, running: Pass, op: Op, error: Exception) -> None:
        """`running` raised `error` or left invalid IR."""


class PassTiming(Instrumentation):
    """The time in each pass, with the verification after it and without the passes it ran."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self._running: list[str] = []
        self._since = 0.0

    def _charge(self) -> None:
        now = time.perf_counter()
        if self._running:
            name = self._running[-1]
            self.seconds[name] = self.seconds.get(name, 0.0) + now - self._since
        self._since = now

    def before_pass(self, running: Pass, op: Op) -> None:
        self._charge()
        self._running.append(running.name)

    def after_pass(self, running: Pass, op: Op, changed: bool) -> None:
        self._charge()
        self._running.pop()

    def after_failure(self, running: Pass, op: Op, error: Exception) -> None:
        self._charge()
        del self._running[-1:]

    def __str__(self) -> str:
        total = sum(self.seconds.values())
        rows = [*self.seconds.items(), ("total", total)]
        return "\n".join(
            f"{seconds:9.4f} s {100 * seconds / (total or 1):6.1f}%  {name}"
            for name, seconds in rows
        )


class Reproducer(Instrumentation):
    """When a pass fails, writes the run's input with the command that fails on it."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._text: str | None = None

    def before_run(self, pipeline: Pipeline, root: Op) -> None:
        command = ["irkit", "opt", self.path.name, "-p", str(pipeline)]
        if not all(op.declaration.is_registered for op in root.walk()):
            command.append("--allow-unregistered-dialect")
        for module in _user_modules(pipeline, root):
            command += ["--load", module]
        comment = " ".join(shlex.join(command).splitlines())
        self._text = f"// {comment}\n{root.to_text(locations=True)}\n"

    def after_failure(self, running: Pass, op: Op, error: Exception) -> None:
        if self._text is None:
            return
        text, self._text = self._text, None
        try:
            self.path.write_text(text, encoding="utf-8")
        except OSError as unwritten:
            add_note(error, f"cannot write the reproducer {self.path}: {unwritten.strerror}")
        else:
            add_note(error, f"the first line of {self.path} has the command that reproduces this")


def _user_modules(pipeline: Pipeline, root: Op) -> list[str]:
    names = {op.dialect.module for op in root.walk()}
    pending = [pipeline]
    while pending:
        for step in pending.pop().steps:
            if isinstance(step, Pipeline):
                pending.append(step)
            else:
                names.add(step.function.__module__)
    outside = [name for name in sorted(names) if name.partition(".")[0] != "irkit"]
    return [getattr(sys.modules.get(name), "__file__", None) or name for name in outside]
