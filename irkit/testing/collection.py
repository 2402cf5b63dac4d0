"""A file with RUN lines, as pytest sees it."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from irkit.testing.execution import run_line
from irkit.testing.run_lines import RunLineError, read_run_lines


class IRFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield IRTest.from_parent(self, name="RUN")


class IRTest(pytest.Item):
    """All the RUN lines of a file, in order, since a later one may read what an earlier wrote."""

    def runtest(self) -> None:
        with tempfile.TemporaryDirectory(prefix="irkit-") as folder:
            for line in read_run_lines(self.path, Path(folder, f"{self.path.stem}.tmp")):
                run_line(line)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, RunLineError):
            return f"{self.path}:{excinfo.value.line}: {excinfo.value}"
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name
