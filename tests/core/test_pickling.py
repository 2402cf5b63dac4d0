"""Modules go to other processes."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from irkit.core import IRError, parse

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"

TEXT = """
func.func @f(%x: i32) -> i32 {
  %odd = "x.op"(%x) {note = #x.note<1>} : (i32) -> i32
  return %odd : i32
}
"""


def test_structure_names_and_locations_survive():
    module = parse(TEXT, allow_unregistered=True, filename="f.mlir")
    copy = pickle.loads(pickle.dumps(module))
    assert copy.is_equivalent(module)
    assert copy.to_text(locations=True) == module.to_text(locations=True)


def test_a_part_of_a_module_is_refused_when_it_is_pickled():
    function = parse(TEXT, allow_unregistered=True).lookup("f")
    with pytest.raises(IRError, match="pickle the module that holds it"):
        pickle.dumps(function)


def test_the_receiver_imports_the_dialects_of_a_module():
    def python(code, data=None):
        command = [sys.executable, "-B", "-c", f"import irkit, pickle, sys; {code}"]
        return subprocess.check_output(command, input=data, cwd=EXAMPLES)

    data = python("import modz; pickle.dump(irkit.load('modz.mlir'), sys.stdout.buffer)")
    assert python("print(irkit.interpret(pickle.load(sys.stdin.buffer)).main(10))", data) == b"11\n"
