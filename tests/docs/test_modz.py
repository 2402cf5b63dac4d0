"""The example dialect is short, and as well typed as it looks."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import irkit.dialects
import irkit.passes

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "modz.py"

USES = """\
from typing import assert_type

from modz import Add, Const, Mod, Mul, Residue

from irkit.core import Value
from irkit.core.builtin import IntegerType, i32


def build(x: Value[Mod], number: Value[IntegerType]) -> None:
    two = Const(Residue(2), type=Mod(7))
    product = Mul(x, two)
    assert_type(Add(product, product.result).result.type.modulus, int)
    assert_type(product.lhs, Value[Mod])
    assert_type(two.value, Residue)
    Add(x)  # wrong: an operand is missing
    Add(x, number)  # wrong: an operand of another type
    Add(x, 2)  # wrong: not a value
    Add(x, x, Mod(7))  # wrong: the result's type is inferred
    Const(2, Mod(7))  # wrong: not the attribute
    Const(Residue(2), i32)  # wrong: a result of another type
    Mod("7")  # wrong: a parameter of another type
    print(product.left)  # wrong: a misspelt field
    Mod(7).modulus = 8  # wrong: types are immutable
"""

WRONG_LINES = {
    ("uses.py", number) for number, line in enumerate(USES.splitlines(), 1) if "# wrong" in line
}


@pytest.fixture
def project(tmp_path):
    """A user's folder, with irkit laid out as it is installed: checkers cannot run import hooks."""
    caches = shutil.ignore_patterns("__pycache__")
    for package in (irkit, irkit.dialects, irkit.passes):
        destination = tmp_path.joinpath(*package.__name__.split("."))
        shutil.copytree(package.__path__[0], destination, ignore=caches, dirs_exist_ok=True)
    shutil.copy(EXAMPLE, tmp_path)
    (tmp_path / "uses.py").write_text(USES)
    return tmp_path


def report_of(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout


def test_it_is_under_80_lines():
    assert len(EXAMPLE.read_text().splitlines()) < 80


def test_mypy_rejects_the_wrong_uses_and_nothing_else(project, tool):
    report = report_of(
        project, tool("mypy"), "--strict", "--follow-imports=silent", "modz.py", "uses.py"
    )
    errors = re.findall(r"^(\S+):(\d+): error", report, re.MULTILINE)
    assert {(file, int(line)) for file, line in errors} == WRONG_LINES, report


def test_pyright_rejects_the_wrong_uses_and_nothing_else(project, tool):
    options = ["--outputjson", "--pythonpath", sys.executable]
    report = report_of(project, tool("pyright"), *options, "modz.py", "uses.py")
    errors = {
        (Path(found["file"]).name, found["range"]["start"]["line"] + 1)
        for found in json.loads(report)["generalDiagnostics"]
    }
    assert errors == WRONG_LINES, report
