"""A quick slice of the comparison, and proof that it notices each kind of failure."""

import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def test_no_disagreement(tool, tmp_path):
    tool("mlir-opt-22")
    tool("mlir-runner-22")
    command = [sys.executable, HERE / "run.py", "--programs=150", "--jobs=1", "--output", tmp_path]
    finished = subprocess.run(command, capture_output=True, encoding="utf-8")
    saved = "".join(path.read_text(encoding="utf-8") for path in sorted(tmp_path.iterdir())[:2])
    assert finished.returncode == 0, finished.stdout + finished.stderr + saved
    counts = finished.stdout.splitlines()
    assert "    150 programs: unchanged, mlir-runner" in counts
    assert all(line.split()[0] == "150" for line in counts[:-1])


BROKEN_PASS = """
import os

from irkit.core import define_pass
from irkit.dialects import arith


@define_pass()
def broken(root):
    for op in root.walk(arith.AddI):
        {fault}
"""


@pytest.mark.parametrize(
    ("fault", "problem"),
    [
        ("op.rhs = op.lhs", "and the reference"),
        ("raise KeyError('no such thing')", "KeyError: 'no such thing'"),
        ("os._exit(1)", "it crashed or did not end"),
    ],
)
def test_a_broken_pass_is_caught(fault, problem, tmp_path):
    source = tmp_path / "broken_pass.py"
    source.write_text(BROKEN_PASS.format(fault=fault), encoding="utf-8")
    options = ["--programs=4", "--without-mlir", "--load", source]
    finished = subprocess.run(
        [sys.executable, HERE / "run.py", *options, "--output", tmp_path / "saved"],
        capture_output=True,
        encoding="utf-8",
    )
    assert finished.returncode == 1, finished.stderr
    saved = min((tmp_path / "saved").iterdir())
    text = saved.read_text(encoding="utf-8")
    assert problem in text
    assert "broken" in text.splitlines()[1]
