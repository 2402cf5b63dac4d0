from pathlib import Path

import pytest

DIALECT = """\
from irkit.core import Dialect, Op
mine = Dialect("mine")
class Nop(Op, dialect=mine, name="nop", syntax=""):
    pass
"""


@pytest.fixture
def load(program):
    def run(*names, files):
        for name, text in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text)
        return program("opt", "-", *[f"--load={name}" for name in names], input="mine.nop")

    return run


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("my folder/my-dialect.v2.py", "my folder/my-dialect.v2.py"),
        ("lib/types.py", "lib/types.py"),
        ("dialects.mine", "dialects/mine.py"),
        ("package/", "package/__init__.py"),
    ],
)
def test_files_modules_and_packages(load, name, file):
    assert load(name, files={file: DIALECT}).stdout == "module {\n  mine.nop\n}\n"


def test_a_file_that_its_neighbour_imports_runs_once(load):
    files = {"lib/ops.py": DIALECT + "print('running')", "lib/more.py": "import ops"}
    assert load("lib/ops.py", "lib/more.py", "lib/ops.py", files=files).stdout.count("running") == 1


@pytest.mark.parametrize("name", ["missing.py", "missing", "missing.inner"])
def test_something_that_is_not_there(load, name):
    finished = load(name, files={})
    assert finished.returncode == 1
    assert finished.stderr.startswith(f"error: cannot load {name}: there is no ")


@pytest.mark.parametrize("code", ["1 / 0", "import missing", "open('missing')"])
def test_an_exception_in_loaded_code_keeps_its_traceback(load, code):
    finished = load("faulty", files={"faulty.py": f"\n{code}\n"})
    assert finished.returncode == 1
    assert 'faulty.py", line 2, in <module>' in finished.stderr


@pytest.mark.parametrize(
    "code", ["class Bad(Op, name='bad'): pass", "irkit.core.builtin.IntegerType(-1)"]
)
def test_an_error_from_irkit_names_the_line_of_loaded_code(load, code):
    finished = load("faulty.py", files={"faulty.py": f"import irkit\n{DIALECT}{code}\n"})
    assert "faulty.py:6:1: error: " in finished.stderr
    assert finished.stderr.endswith(f"{code}\n^\n")
