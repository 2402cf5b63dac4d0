"""The pass manager."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Self

from irkit.core.analysis.cache import sharing_analyses
from irkit.core.errors import add_note
from irkit.core.ir.builder import detached
from irkit.core.ir.changes import revision
from irkit.core.ir.operation import Op
from irkit.core.pipeline.dumping import PrintIR
from irkit.core.pipeline.instrumentation import Instrumentation, PassTiming, Reproducer
from irkit.core.pipeline.passes import Pass, outermost
from irkit.core.pipeline.pipeline import Pipeline, Step

if TYPE_CHECKING:
    from irkit.core.checking.checker import RefinementChecker


class PassManager(Pipeline):
    """A pipeline, and how to run it.

    `verify` checks the input, and the output of every pass that changed something. `check_each`
    also runs the functions before and after; see `self.checker`. `timing` fills `self.timing`.
    `reproducer` is a file to write if a pass fails. The environment variable IRKIT_DUMP_DIR names
    a folder that gets the IR after every pass.
    """

    def __init__(
        self,
        steps: Iterable[Step] | str = (),
        *,
        verify: bool = True,
        check_each: bool = False,
        timing: bool = False,
        print_ir: PrintIR | None = None,
        reproducer: str | os.PathLike[str] | None = None,
        instrumentation: Iterable[Instrumentation] = (),
    ) -> None:
        super().__init__(steps)
        self.verify = verify
        self.timing = PassTiming() if timing else None
        self.checker = _new_checker() if check_each else None
        writer = Reproducer(reproducer) if reproducer else None
        built_in = [print_ir, writer, self.checker, self.timing]
        self.instrumentation = [*instrumentation, *filter(None, built_in)]

    @classmethod
    def parse(cls, text: str, **options: Any) -> Self:
        return cls(text, **options)

    def run(self, root: Op) -> bool:
        """Run the passes on `root`, in place, and tell whether they changed it."""
        watchers = list(self.instrumentation)
        if directory := os.environ.get("IRKIT_DUMP_DIR"):
            watchers.insert(0, PrintIR(after=True, directory=directory))
        run = _Run(watchers, self.verify)
        token = _active_run.set(run)
        try:
            with detached(), sharing_analyses():
                if self.verify:
                    root.verify()
                for watcher in watchers:
                    watcher.before_run(self, root)
                return run.run_steps(self, root)
        finally:
            _active_run.reset(token)


def _new_checker() -> RefinementChecker:
    from irkit.core.checking.checker import RefinementChecker

    return RefinementChecker()


def run_passes(steps: Iterable[Step] | str, op: Op) -> bool:
    """From inside a pass, run others under the same manager. Tells whether they changed `op`."""
    run = _active_run.get()
    return run.run_steps(Pipeline(steps), op) if run else PassManager(steps).run(op)


class _Run:
    def __init__(self, watchers: Sequence[Instrumentation], verify: bool) -> None:
        self.watchers = watchers
        self.verify = verify
        self.verified: tuple[Op | None, int] = (None, 0)

    def run_steps(self, pipeline: Pipeline, root: Op) -> bool:
        start = revision()
        for step in pipeline.steps:
            if isinstance(step, Pass):
                self._run_pass(step, root)
            elif step.anchor is None:
                self.run_steps(step, root)
            else:
                # As in MLIR, the outermost anchor may name the root itself.
                inside = pipeline.anchor is not None or step.anchor == "any"
                for op in outermost(root, step.runs_on, inside):
                    self.run_steps(step, op)
        return revision() != start

    def _run_pass(self, running: Pass, op: Op) -> None:
        for watcher in self.watchers:
            watcher.before_pass(running, op)
        start = revision()
        context = f"in the pass '{running.name}'"
        try:
            running(op)
            changed = revision() != start
            if changed and self.verify and self.verified != (op, revision()):
                context = f"the pass '{running.name}' left this invalid IR"
                op.verify()
                self.verified = (op, revision())
            context = f"after the pass '{running.name}'"
            for watcher in reversed(self.watchers):
                watcher.after_pass(running, op, changed)
        except Exception as error:
            add_note(error, context)
            for watcher in reversed(self.watchers):
                watcher.after_failure(running, op, error)
            raise


_active_run: ContextVar[_Run | None] = ContextVar("pass_manager_run", default=None)
