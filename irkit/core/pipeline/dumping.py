"""Showing the IR as passes run."""

import itertools
import os
import re
import sys
from collections.abc import Collection
from pathlib import Path
from typing import TextIO

import attrs

from irkit.core.errors import IRError, add_note
from irkit.core.ir.operation import Op
from irkit.core.ir.symbol_index import symbol_name
from irkit.core.pipeline.instrumentation import Instrumentation
from irkit.core.pipeline.passes import Pass
from irkit.core.pipeline.pipeline import Pipeline
from irkit.core.text.lexical import symbol_text

_LONGEST_FILE_NAME = 80


@attrs.define
class PrintIR(Instrumentation):
    """Prints the IR `before` and `after` all passes (True) or those named.

    With a `directory`, each run gets a numbered folder there, with a folder for each op that
    passes ran on. Otherwise the text goes to `stream`, or to standard error.
    """

    before: bool | Collection[str] = False
    after: bool | Collection[str] = False
    only_on_change: bool = False
    only_on_failure: bool = False
    module_scope: bool = False
    directory: str | os.PathLike[str] | None = None
    stream: TextIO | None = None
    _folder: Path | None = attrs.field(default=None, init=False)
    _count: int = attrs.field(default=0, init=False)

    def before_run(self, pipeline: Pipeline, root: Op) -> None:
        self._folder = None
        self._count = 0

    def before_pass(self, running: Pass, op: Op) -> None:
        if _selects(self.before, running):
            self._print("Before", running, op)

    def after_pass(self, running: Pass, op: Op, changed: bool) -> None:
        wanted = not self.only_on_failure and (changed or not self.only_on_change)
        if wanted and self._prints_after(running):
            self._print("After", running, op)

    def after_failure(self, running: Pass, op: Op, error: Exception) -> None:
        if self._prints_after(running) and not op.erased:
            try:
                self._print("After", running, op, " Failed")
            except IRError as unwritten:
                add_note(error, unwritten.diagnostics[0].message)

    def _prints_after(self, running: Pass) -> bool:
        return _selects(self.after or self.only_on_change or self.only_on_failure, running)

    def _print(self, when: str, running: Pass, op: Op, outcome: str = "") -> None:
        path = [op, *op.ancestors()]
        name = symbol_name(op)
        subject = f"'{op.name}'" + (f" {symbol_text(name)}" if name else "")
        header = f"// -----// IR Dump {when} {running.name}{outcome} ({subject}) //----- //"
        text = f"{header}\n{path[-1] if self.module_scope else op}\n"
        if self.directory is None:
            print(text, file=self.stream or sys.stderr)
            return
        self._count += 1
        file = _file_name(f"{self._count:04}-{when}-{running.name}{outcome}".lower())
        try:
            self._folder = self._folder or _new_run_folder(Path(self.directory))
            folder = self._folder.joinpath(*map(_folder_name, reversed(path)))
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{file}.mlir").write_text(text, encoding="utf-8")
        except OSError as error:
            raise IRError(f"cannot write {error.filename}: {error.strerror}") from None


def _selects(selection: bool | Collection[str], running: Pass) -> bool:
    if isinstance(selection, str):
        return selection == running.name
    return selection if isinstance(selection, bool) else running.name in selection


def _new_run_folder(directory: Path) -> Path:
    directory.mkdir(parents=True, exist_ok=True)
    for number in itertools.count(len(os.listdir(directory)) + 1):
        folder = directory / f"run-{number:03}"
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder


def _folder_name(op: Op) -> str:
    return _file_name("-".join(filter(None, [op.name, symbol_name(op)])))


def _file_name(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", text)[:_LONGEST_FILE_NAME]
