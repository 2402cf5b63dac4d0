import os
import subprocess
from pathlib import Path

import pytest

import irkit

TEXT = """
func.func @main() -> i32 {
  %six = arith.constant 6 : i32
  %seven = arith.constant 7 : i32
  %answer = arith.muli %six, %seven : i32
  return %answer : i32
}
"""


@pytest.mark.parametrize("emit", ["llvm", "asm"])
def test_it_prints_what_the_python_api_gives(command, emit):
    target = "aarch64-linux-gnu"
    finished = command("compile", "in.mlir", "--target", target, "--emit", emit, "-O0", text=TEXT)
    module = irkit.load("in.mlir")
    assert finished.stdout == irkit.compile(module, target=target, emit=emit, opt_level=0)


def test_the_name_of_the_output_chooses_its_kind(command):
    command("compile", "in.mlir", "-o", "out.ll", text=TEXT)
    command("compile", "in.mlir", "-o", "out.s")
    assert "ret i32 42" in Path("out.ll").read_text()
    assert "main:" in Path("out.s").read_text()


def test_an_object_file_links_and_runs(command, tool):
    command("compile", "in.mlir", "-o", "out.o", text=TEXT)
    subprocess.run([tool("cc"), "out.o", "-o", "answer"], check=True)
    assert subprocess.run(["./answer"]).returncode == 42


@pytest.mark.parametrize("output", ["-", "/dev/stdout"])
def test_an_object_file_is_not_written_to_a_terminal(program, output):
    screen, terminal = os.openpty()
    finished = program("compile", "-", "--emit=obj", "-o", output, input=TEXT, stdout=terminal)
    os.close(screen)
    os.close(terminal)
    assert finished.returncode == 1
    assert "cannot be shown in a terminal" in finished.stderr


def test_an_unknown_target_is_an_error(command):
    finished = command("compile", "in.mlir", "--target", "abacus", "-o", "out.s", text=TEXT)
    assert finished.returncode == 1
    assert "abacus" in finished.stderr
    assert os.listdir() == ["in.mlir"]
