import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import irkit

TWICE = """\
func.func @twice(%a: i32) -> i32 {
  %x = arith.muli %a, %a : i32
  %y = arith.muli %a, %a : i32
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}
"""
WRONG_RETURN = "func.func @f(%a: i32) {\n  return %a : i32\n}\n"


def test_it_prints_what_the_python_api_gives(command):
    module = irkit.parse(TWICE)
    irkit.PassManager.parse("cse").run(module)
    assert command("opt", "in.mlir", "-p", "cse", text=TWICE).stdout == f"{module}\n"
    generic = command("opt", "in.mlir", "-p", "cse", "--generic").stdout
    assert generic == module.to_text(generic=True) + "\n"


def test_standard_input(program):
    finished = program("opt", "-", input="func.func @f() {\n  oops\n}")
    assert finished.returncode == 1
    assert finished.stderr.startswith("<stdin>:2:3: error: ")
    assert finished.stderr.endswith("\n  oops\n  ^\n")


def test_locations(command):
    assert 'loc("in.mlir":4:3)' in command("opt", "in.mlir", "--locations", text=TWICE).stdout


def test_verification_can_be_turned_off(command):
    refused = command("opt", "in.mlir", text=WRONG_RETURN)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert refused.stderr.startswith("in.mlir:2:3: error: 'func.return' op")
    assert command("opt", "in.mlir", "--no-verify").returncode == 0


def test_unregistered_ops_need_the_option(command):
    refused = command("opt", "in.mlir", text='"other.op"() : () -> ()')
    assert "allow unregistered dialects" in refused.stderr
    assert '"other.op"' in command("opt", "in.mlir", "--allow-unregistered-dialect").stdout


def test_a_mistake_in_the_pipeline_gets_a_caret(command):
    refused = command("opt", "in.mlir", "-p", "cse,canonicalise", text=TWICE)
    assert refused.returncode == 1
    assert refused.stderr.endswith("did you mean 'canonicalize'?\ncse,canonicalise\n    ^\n")


def test_every_piece_is_tried_and_keeps_its_line_numbers(command):
    text = "// -----\n".join([WRONG_RETURN, TWICE, "oops\n"])
    finished = command("opt", "in.mlir", "--split-input-file", text=text)
    places = [line.split(" ")[0] for line in finished.stderr.splitlines() if "error" in line]
    assert places == ["in.mlir:2:3:", "in.mlir:12:1:"]
    assert finished.returncode == 1
    assert "@twice" in finished.stdout


def test_timing(command):
    finished = command("opt", "in.mlir", "-p", "cse,canonicalize", "--timing", text=TWICE)
    rows = [line.split()[-1] for line in finished.stderr.splitlines()]
    assert rows == ["cse", "canonicalize", "total"]


@pytest.mark.parametrize(
    ("options", "dumps"),
    [
        ("", []),
        ("--print-ir-before cse", ["Before cse"] * 2),
        ("--print-ir-after canonicalize", ["After canonicalize"]),
        ("--print-ir-after=canonicalize,cse", ["After cse", "After cse", "After canonicalize"]),
        ("--print-ir-before-all", ["Before cse", "Before cse", "Before canonicalize"]),
        ("--print-ir-after-all", ["After cse", "After cse", "After canonicalize"]),
        ("--print-ir-after-change", ["After cse"]),
        ("--print-ir-after-failure", []),
    ],
)
def test_printing_ir(command, options, dumps):
    pipeline = "cse,cse,canonicalize"
    finished = command("opt", "in.mlir", "-p", pipeline, *options.split(), text=TWICE)
    headers = [line for line in finished.stderr.splitlines() if "IR Dump" in line]
    assert [" ".join(header.split()[4:6]) for header in headers] == dumps


def test_printing_at_module_scope(command):
    arguments = ["opt", "in.mlir", "-p", "func.func(cse)", "--print-ir-after-all"]
    assert "module {" not in command(*arguments, text=TWICE).stderr
    assert "module {" in command(*arguments, "--print-ir-module-scope").stderr


def test_printing_to_a_folder(command):
    finished = command("opt", "in.mlir", "-p", "cse", "--print-ir-tree-dir", "dumps", text=TWICE)
    (dump,) = Path("dumps").rglob("*.mlir")
    assert finished.stderr == ""
    assert f"{irkit.load(dump)}\n" == finished.stdout


def test_a_dump_folder_that_cannot_be_made_is_an_error(command):
    finished = command("opt", "in.mlir", "-p", "cse", "--print-ir-tree-dir", "in.mlir", text=TWICE)
    assert finished.returncode == 1
    assert "error: cannot write in.mlir" in finished.stderr


def test_a_misspelt_pass_to_print_is_an_error(command):
    finished = command("opt", "in.mlir", "--print-ir-after", "csee", text=TWICE)
    assert finished.stderr == "error: there is no pass 'csee'; did you mean 'cse'?\n"


def test_check_each_says_what_it_could_not_run(command):
    text = TWICE + 'func.func @odd() {\n  "other.op"() : () -> ()\n  return\n}'
    options = ["--check-each", "--allow-unregistered-dialect"]
    finished = command("opt", "in.mlir", "-p", "cse", *options, text=text)
    assert finished.returncode == 0
    assert "did not run @odd: 'other.op'" in finished.stderr
    assert "twice" not in finished.stderr


def test_a_reproducer_reproduces(program):
    Path("in.mlir").write_text(TWICE)
    Path("failing.py").write_text(
        "from irkit.core import Module, define_pass\n"
        "@define_pass()\n"
        "def give_up(module: Module):\n"
        "    raise module.error('is too hard')\n"
    )
    options = ["--load", "failing.py", "-p", "cse,give-up", "--reproducer", "again.mlir"]
    first = program("opt", "in.mlir", *options)
    _, _, *arguments = shlex.split(Path("again.mlir").read_text().splitlines()[0])
    second = program(*arguments)
    for finished in (first, second):
        assert finished.returncode == 1
        assert "error: 'builtin.module' op is too hard" in finished.stderr


def test_help_lists_the_passes(program):
    assert {"canonicalize", "convert-to-llvm"} < set(program("opt", "--help").stdout.split())


def test_version(program):
    assert program("--version").stdout.startswith("irkit 0.")


def test_an_unknown_option_is_refused(command, capfd):
    with pytest.raises(SystemExit, match="2"):
        command("opt", "in.mlir", "--generik", text=TWICE)
    assert "unrecognized arguments: --generik" in capfd.readouterr().err


def test_optimizing_imports_no_heavy_package():
    Path("in.mlir").write_text(TWICE)
    arguments = ["-X", "importtime", "-m", "irkit", "opt", "in.mlir", "-p", "canonicalize,cse"]
    log = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in log.stderr.splitlines()}
    assert "attrs" in imported
    assert not imported & {"numpy", "llvmlite", "networkx"}
