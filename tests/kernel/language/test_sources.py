"""Where a kernel's text comes from, what its code depends on, and the locations of its ops."""

import ast
import functools
import importlib.util
import linecache
import subprocess
import sys
import types

import numpy as np
import pytest

import irkit
import irkit.kernel as ik
from irkit.core import CallSiteLocation
from irkit.dialects import arith
from irkit.kernel.dependencies import dependencies_of
from irkit.kernel.frontend import translate
from irkit.kernel.signature import ArrayParameter, ConstParameter, const_names

FILE = """\
import irkit.kernel as ik

def helper():
    return 1

@ik.kernel
def kernel(out):
    out[0] = helper() + ik.i8(10)
"""


def imported(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    specification = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


def result(kernel, *arguments):
    out = np.zeros(1)
    kernel.interpret[1, 1](out, *arguments)
    return out[0]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (FILE.replace("\n", "\r\n"), "utf-8-sig"),
        ("# coding: latin-1\n# é\n\f\n" + FILE.replace("    ", "\t").rstrip(), "latin-1"),
        ("from __future__ import annotations\n" + FILE, "utf-8"),
    ],
)
def test_files_as_people_save_them(tmp_path, text, encoding):
    assert result(imported(tmp_path / "saved.py", text, encoding).kernel) == 11


def test_a_file_edited_after_import_is_not_compiled(tmp_path):
    path = tmp_path / "edited.py"
    module = imported(path, FILE)
    path.write_text(FILE.replace("1", "22"))
    linecache.clearcache()
    assert result(module.kernel) == 11
    assert result(imported(path, FILE.replace("10", "100")).kernel) == 101


def test_a_helper_whose_text_is_gone_is_refused(tmp_path):
    path = tmp_path / "helpers.py"
    helper = imported(path, "def helper():\n    return 1\n").helper
    path.write_text("def helper():\n    return 2\n")

    def kernel(out):
        out[0] = helper()

    with pytest.raises(irkit.IRError, match="the file of 'helper' has changed"):
        result(ik.kernel(kernel))


def test_a_function_without_source_is_refused():
    names = {}
    exec("def kernel(out): pass", names)
    with pytest.raises(irkit.IRError, match="the source of 'kernel' is not available"):
        result(ik.kernel(names["kernel"]))


def test_a_notebook_cell(monkeypatch):
    """IPython keeps a cell in linecache, and compiles each of its statements apart."""
    name, names = "<cell-1>", {"__name__": "__main__"}
    monkeypatch.setitem(linecache.cache, name, (len(FILE), None, FILE.splitlines(True), name))
    for statement in ast.parse(FILE).body:
        exec(compile(ast.Module([statement], []), name, "exec"), names)
    assert result(names["kernel"]) == 11


@pytest.mark.skipif(sys.version_info < (3, 13), reason="earlier prompts keep no source")
def test_the_prompt():
    typed = FILE + "\nimport numpy\nout = numpy.zeros(1)\nkernel.interpret[1, 1](out)\nprint(out)\n"
    done = subprocess.run([sys.executable, "-i"], input=typed, capture_output=True, text=True)
    assert "[11.]" in done.stdout, done.stderr


def test_lambdas_on_one_line():
    def kernel(out, function: ik.Const):
        out[0] = function(5)

    functions = [lambda a: a + 1, lambda a: a * 2, (lambda b: lambda a: a - b)(1), lambda a: 7]
    assert [result(ik.kernel(kernel), each) for each in functions] == [6, 10, 4, 7]


def test_a_decorated_helper_is_compiled_with_its_wrapper():
    def doubled(function):
        @functools.wraps(function)
        def wrapper(*arguments):
            return 2 * function(*arguments)

        return wrapper

    helper = doubled(abs)

    def kernel(out):
        out[0] = helper(-4)

    assert result(ik.kernel(kernel)) == 8


def test_rebinding_anything_that_is_read_recompiles(tmp_path, monkeypatch):
    text = "SCALE = 2\ndef scaled(value, extra=0):\n    return abs(value) * SCALE + extra\n"
    module = imported(tmp_path / "settings.py", text)
    settings, offset = types.SimpleNamespace(value=1), 0

    def read(source):
        return source.value

    @ik.kernel
    def kernel(out):
        out[0] = module.scaled(read(settings)) + offset

    found = [result(kernel)]
    offset = 100
    for owner, name, value in [
        (module, "SCALE", 3),
        (settings, "value", -2),
        (module.scaled, "__defaults__", (10,)),
        (module, "abs", float),
        (module, "scaled", lambda value: value),
    ]:
        monkeypatch.setattr(owner, name, value, raising=False)
        found.append(result(kernel))
    assert found == [2, 103, 106, 116, 104, 98]


def test_equal_constants_of_different_kinds_are_told_apart():
    values = [1, 1.0, True, np.int8(1), np.float64(1), (1,), (1.0,), 0.0, -0.0, ik.f32, "1"]
    assert len({ConstParameter(value) for value in values * 2}) == len(values)

    def digest(value):
        return dependencies_of(lambda: value).digest

    assert len({digest(value) for value in values * 2}) == len(values)


def test_const_annotations_as_text():
    def kernel(a: "ik.Const", b: "ik.Const[int]", c: ik.Const[float], d: "ik.Array", e: int):
        pass

    assert const_names(kernel) == {"a", "b", "c"}


def test_every_op_has_the_users_location():
    def helper(value):
        return value % 0.3 * value

    def kernel(x):
        for i in range(len(x)):
            x[i] = helper(x[i]) if x[i] > 0 else 0

    module = translate(kernel, [ArrayParameter("float32", 1, True)], (1, 1, 1))
    assert {op.location.position().file for op in module.walk()} == {__file__}
    location = list(module.walk(arith.MulF))[-1].location
    line = helper.__code__.co_firstlineno
    assert isinstance(location, CallSiteLocation)
    assert (location.callee.line, location.callee.column) == (line + 1, 16)
    assert (location.caller.line, location.caller.column) == (line + 5, 20)
    assert irkit.parse(module.to_text(locations=True)).is_equivalent(module)


def test_long_chains_of_elif_and_of_sums(tmp_path):
    lines = ["if n == 0: value = 0", *(f"elif n == {k}: value = {-k}" for k in range(1, 400))]
    lines += ["else: value = 1", "out[0] = value" + " + n" * 400]
    text = "def kernel(out, n):\n" + "".join(f"    {line}\n" for line in lines)
    assert result(ik.kernel(imported(tmp_path / "long.py", text).kernel), 399) == 399 * 399


def test_the_language_does_not_load_the_compiler():
    code = "import sys, irkit.kernel; print('irkit.core' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
