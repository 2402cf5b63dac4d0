"""The LLVM dialect's text and its LLVM IR, against MLIR's tools."""

import re
import subprocess
from pathlib import Path

from llvmlite import binding

import irkit
from irkit.dialects import llvm

EVERY_OP = (Path(__file__).parent / "every_op.mlir").read_text()
# mlir-translate crashes on the unreachable blocks of the last function.
STRAIGHT = EVERY_OP.partition("llvm.func @branches")[0]


def test_round_trip(assert_mlir_round_trip):
    assert_mlir_round_trip(EVERY_OP)


def test_the_sample_has_every_instruction():
    used = {type(op) for op in irkit.parse(EVERY_OP).walk()}
    instructions = {cls for cls in llvm.llvm.ops.values() if not issubclass(cls, llvm.Intrinsic)}
    assert instructions <= used


def instructions_of(text):
    """The lines of @straight, with its values numbered in order and no numbers on metadata."""
    body = str(binding.parse_assembly(text).get_function("straight"))
    numbers = {}
    body = re.sub(r"%[\w.]+", lambda name: f"%{numbers.setdefault(name[0], len(numbers))}", body)
    return [re.sub(r"!\d+", "!", line) for line in body.splitlines() if line.startswith("  ")]


def test_llvm_ir_is_that_of_mlir_translate(tool):
    translated = subprocess.run(
        [tool("mlir-translate-22"), "--mlir-to-llvmir"],
        input=STRAIGHT,
        capture_output=True,
        text=True,
        check=True,
    )
    ours = irkit.compile(irkit.parse(STRAIGHT), "x86_64-linux-gnu", opt_level=0)
    layout = re.search(r"target datalayout.*\n", ours)[0]
    assert len(instructions_of(ours)) > 70
    assert instructions_of(ours) == instructions_of(layout + translated.stdout)


def test_no_name_of_the_package_hides_an_op():
    assert [cls for cls in llvm.llvm.ops.values() if getattr(llvm, cls.__name__) is not cls] == []
