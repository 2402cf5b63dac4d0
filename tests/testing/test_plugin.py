"""The plug-in, as the pytest of a user's project runs it."""

import subprocess
import sys

import pytest

FUNCTION = "func.func private @f()\n"


@pytest.fixture
def run_file(pytester):
    def run(text, name="case.mlir"):
        (pytester.path / name).parent.mkdir(exist_ok=True)
        (pytester.path / name).write_bytes(text.encode())
        # Other plug-ins take longer to start than all of these tests take to run.
        return pytester.runpytest("--disable-plugin-autoload", "-p", "irkit.testing.plugin")

    return run


@pytest.mark.parametrize(
    "lines",
    [
        "// RUN: irkit opt %s | filecheck %s\n// CHECK: @f",
        "\ufeff// RUN: irkit opt %s \\\r\n// RUN: --generic|FileCheck %s\r\n// CHECK: sym_name\r",
        "// RUN: irkit opt %s -o %t\n// RUN: filecheck %s < %t\n// CHECK: @f",
        "// RUN: irkit opt %s > %t && irkit opt %t >> %t && filecheck %s --input-file %t\n"
        "// CHECK-COUNT-2: @f",
        "// RUN: not irkit opt %S/missing.mlir 2>&1 | filecheck %s\n// CHECK: cannot read",
        "// RUN: not irkit opt %s -p oops 2> %t\n// RUN: grep -q 'no pass' %t",
        "// RUN: echo '100%% | \"a  b\"' | filecheck %s --strict-whitespace\n"
        '// CHECK: 100% | "a  b"',
        "// RUN: irkit opt %s | cat | irkit opt - | not grep @g",
    ],
)
def test_passing_files(run_file, lines):
    run_file(f"{lines}\n{FUNCTION}", "it's a folder/a | b.mlir").assert_outcomes(passed=1)


@pytest.mark.parametrize(
    ("lines", "shown"),
    [
        ("// RUN: irkit opt %s | filecheck %s\n// CHECK: @g", ["*case.mlir:1: RUN:*", "*@f()"]),
        ("// RUN: true\n// RUN: irkit opt %s -p oops | cat", ["*case.mlir:2: *", "*no pass*"]),
        ("// RUN: not irkit opt %s", ["succeeded, but should have failed"]),
        ("// RUN: irkit opt %s | filecheck %s", ["failed with status 2"]),
        ("// RUN: irkit opt %s --oops", ["*unrecognized arguments: --oops"]),
        ("// RUN: irkit opt %s \\", ["*no RUN line follows"]),
        ("// RUN: irkit opt %s |", ["*a command is missing"]),
        ("// RUN: irkit opt '%s", ["*a quotation mark is not closed"]),
        ("// RUN: false || true", ["*cannot use '||'"]),
        ("// RUN: cat < %t", ["*No such file*"]),
    ],
)
def test_failing_files(run_file, lines, shown):
    result = run_file(f"{lines}\n{FUNCTION}")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(shown)


def test_a_crash_is_not_the_failure_that_not_asks_for(run_file, pytester):
    pytester.makepyfile(faulty="1 / 0")
    result = run_file("// RUN: not irkit opt %s --load %S/faulty.py")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["crashed with status 1", "ZeroDivisionError*"])


def test_a_loaded_dialect_does_not_reach_the_next_command(run_file, pytester):
    pytester.makepyfile(
        mine="""
        from irkit.core import Dialect, Op
        class Nop(Op, dialect=Dialect("mine"), name="nop", syntax=""): pass
        """
    )
    text = "// RUN: irkit opt %s --load %S/mine.py\n// RUN: not irkit opt %s\nmine.nop"
    run_file(text).assert_outcomes(passed=1)


def test_a_file_without_run_lines_is_no_test(run_file):
    assert run_file(FUNCTION).ret == pytest.ExitCode.NO_TESTS_COLLECTED


def test_a_missing_tool_skips_except_in_ci(run_file, monkeypatch):
    monkeypatch.delenv("CI", raising=False)
    run_file("// RUN: no-such-tool %s").assert_outcomes(skipped=1)
    monkeypatch.setenv("CI", "true")
    run_file("// RUN: no-such-tool %s").assert_outcomes(failed=1)


def test_other_projects_do_not_pay_for_importing_the_core():
    code = "import sys, irkit.testing.plugin; print('irkit.core' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
