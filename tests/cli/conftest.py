import subprocess
import sys
from types import SimpleNamespace

import pytest

from irkit.cli import main


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(capfd, tmp_path):
    """Runs `irkit` in this process. `text` is first saved as in.mlir."""

    def run(*arguments, text=None):
        if text is not None:
            (tmp_path / "in.mlir").write_bytes(text.encode() if isinstance(text, str) else text)
        status = main(arguments)
        stdout, stderr = capfd.readouterr()
        return SimpleNamespace(returncode=status, stdout=stdout, stderr=stderr)

    return run


@pytest.fixture
def program():
    """Runs `irkit` as a process of its own."""

    def run(*arguments, **options):
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.run([sys.executable, "-m", "irkit", *arguments], **defaults | options)

    return run
