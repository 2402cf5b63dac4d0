"""Starting the program that a command names; in this process where that is safe, for speed."""

import contextlib
import functools
import importlib
import io
import subprocess
import sys
from collections.abc import Callable, Sequence

import pytest

from irkit.testing.tools import require_tool


def run_program(words: Sequence[str], stdin: bytes, stdout: io.BytesIO, stderr: io.BytesIO) -> int:
    """The exit status. `stdout` and `stderr` may be one stream."""
    name, *arguments = words
    if name in ("filecheck", "FileCheck"):
        return _call(_filecheck(), ["filecheck", *arguments], stdin, stdout, stderr)
    if name == "irkit" and _can_share_process(arguments):
        return _call(_irkit(), arguments, stdin, stdout, stderr)
    program = [sys.executable, "-m", "irkit"] if name == "irkit" else [require_tool(name)]
    finished = subprocess.run(
        [*program, *arguments],
        input=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if stderr is stdout else subprocess.PIPE,
    )
    stdout.write(finished.stdout)
    stderr.write(finished.stderr or b"")
    return finished.returncode


def _can_share_process(arguments: Sequence[str]) -> bool:
    """Loaded dialects would stay for other tests. Native code prints past Python, and may crash."""
    if any(argument.partition("=")[0] == "--load" for argument in arguments):
        return False
    return "run" not in arguments[:1] or "--interpret" in arguments


def _irkit() -> Callable[[list[str]], object]:
    # By name, as a shell finds it: the command is a floor above this one.
    main: Callable[[list[str]], object] = importlib.import_module("irkit.cli").main
    return main


@functools.cache
def _filecheck() -> Callable[[list[str]], object]:
    try:
        from filecheck.main import main
    except ModuleNotFoundError:
        pytest.fail("CHECK lines need the package filecheck: pip install filecheck", pytrace=False)
    return main


def _call(
    main: Callable[[list[str]], object],
    arguments: list[str],
    stdin: bytes,
    stdout: io.BytesIO,
    stderr: io.BytesIO,
) -> int:
    with contextlib.ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        for name, stream in {
            "stdin": io.BytesIO(stdin),
            "stdout": stdout,
            "stderr": stderr,
        }.items():
            text = io.TextIOWrapper(stream, "utf-8", "backslashreplace", write_through=True)
            # A wrapper closes its stream when it is dropped.
            stack.callback(text.detach)
            patch.setattr(sys, name, text)
        try:
            status = main(arguments)
        except SystemExit as ending:
            status = ending.code
    return status if isinstance(status, int) else int(status is not None)
