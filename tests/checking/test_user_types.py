"""A user's dialect is checked with no interface beyond `evaluate`, through its lowering too."""

import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
CHANGED = "changed what @main("


def check_each(tmp_path, pipeline, right="", wrong=""):
    """Run the example in a process of its own, with one piece of its dialect's source replaced."""
    source = (EXAMPLES / "modz.py").read_text(encoding="utf-8")
    assert right in source
    dialect = tmp_path / "modz.py"
    dialect.write_text(source.replace(right, wrong), encoding="utf-8")
    options = ["--load", dialect, "-p", pipeline, "--check-each"]
    command = [sys.executable, "-m", "irkit", "opt", EXAMPLES / "modz.mlir", *options]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_the_right_dialect_passes_and_is_run(tmp_path):
    finished = check_each(tmp_path, "optimize,convert-to-llvm,optimize")
    assert (finished.returncode, finished.stderr) == (0, "")


@pytest.mark.parametrize(
    ("pipeline", "right", "wrong", "named_pass", "named_pattern"),
    [
        ("optimize", "return Add(x, x)", "return Mul(x, x)", "canonicalize", "double"),
        ("convert-to-llvm", "arith.RemSI", "arith.DivSI", "convert-to-llvm", "lower_binary"),
        ("convert-to-llvm", "op.evaluate(), i64", "1, i64", "convert-to-llvm", "lower_const"),
    ],
)
def test_a_mistake_is_named(tmp_path, pipeline, right, wrong, named_pass, named_pattern):
    finished = check_each(tmp_path, pipeline, right, wrong)
    assert finished.returncode == 1
    assert f"the pass '{named_pass}' {CHANGED}" in finished.stderr
    assert f"the pattern '{named_pattern}' did it" in finished.stderr
