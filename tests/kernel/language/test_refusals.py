"""What cannot be compiled is refused, with the line and a caret. `§` marks where it must point."""

import runpy
import textwrap

import numpy as np
import pytest

import irkit
import irkit.kernel as ik

HEADER = """\
import math
import numpy as np
import irkit.kernel as ik
LIST = [1, 2]
TABLE = np.zeros(2)
class Settings:
    @property
    def size(self): return 1
SETTINGS = Settings()
def forever(n): return 1 if n == 0 else forever(n - 1)
def sometimes(n):
    if n: return 1
def generator(): yield 1
def pair(a, b=1): return a, b
def kernel(x, m, n):
"""

REFUSALS = [
    ("if n: t = 1\nx[0] = §t", "'t' may have no value here"),
    ("for i in range(n): t = 1\nx[0] = §t", "'t' may have no value here"),
    ("for i in range(n): pass\nx[0] = §i", "'i' may have no value here"),
    ("for i in range(4):\n    if i: x[0] = §t\n    t = 1", "'t' may have no value here"),
    ("n > 0 and (t := 1)\nx[0] = §t", "'t' may have no value here"),
    ("§t += 1", "'t' may have no value here"),
    ("x[0] = §LISP", "'LISP' is not defined; did you mean 'LIST'?"),
    ("t = x\nif n: t = 1\n§t[0] = 1", "'t' is a number on one path and a 1-D global array"),
    ("t = (1,)\nwhile n: t = §t + (1,)", "'t' is a tuple of 1 on one path and a tuple of 2"),
    ("t = §x if n else m", "on one path and a 2-D global array of ui8 on another"),
    ("é = 'é'; x[0] = §m[0, 0] + 300", "the int 300 does not fit in u8"),
    ("§m[0, 0] = -1", "the int -1 does not fit in u8"),
    ("x[0] = §n + 2**63", "does not fit in the 64 bits of a run-time int"),
    ("t = -1\n§if n: t = m[0, 0]\nx[0] = t", "the int -1 does not fit in u8"),
    ("x[0] = §x[0] << 1", "'<<' is not defined for f32 and int"),
    ("x[0] = §ik.u64(n) & ik.i64(n)", "for u64 and i64, which promote to f64"),
    ("x[0] = §-(x[0] > 0)", "'-' is not defined for bool_"),
    ("x[0] = §x + 1", "a unit works on one element at a time"),
    ("x[0] = §1j", "do not have complex numbers"),
    ("§x[0.5] = 1", "an index must be an integer, not the float 0.5"),
    ("§x[n > 0] = 1", "an index must be an integer, not a run-time bool"),
    ("§x[0, 0] = 1", "'x' is 1-D, but has 2 indices"),
    ("§m[0] = 1", "give an index for each axis"),
    ("§m[0] += 1", "an update needs one element"),
    ("§x[0] = m[0]", "holds a number, not a 1-D array of u8"),
    ("t = (1, 2)\n§t[0] = 1", "only an array's items can be assigned"),
    ("x[0] = §(1, 2)[2]", "index 2 is out of bounds for a tuple of 2"),
    ("x[0] = §(1, x)[n]", "a run-time index needs items that are all numbers"),
    ("x[0] = §n[0]", "only an array, a tuple or a vector can be indexed"),
    ("§a, b = 1, 2, 3", "expected 2 values to unpack, but there are 3"),
    ("§a, *b = 1, 2, 3", "a '*' target makes a list"),
    ("§x.size = 1", "only to variables and to items of arrays"),
    ("x[0] = §x.shap", "has no attribute 'shap' that a kernel can read; did you mean 'shape'?"),
    ("x[0] = §SETTINGS.size", "has no attribute 'size' that a kernel can read"),
    ("x[0] = §LIST[0]", "a list can change unnoticed"),
    ("x[0] = §TABLE[0]", "an array must be an argument"),
    ("if §x: pass", "a condition must be a number, not a 1-D array of f32"),
    ("if §n is 1000 + n: pass", "'is' can only test for None"),
    ("if §x < x: pass", "cannot order"),
    ("for i in §n: pass", "expected a range, a tuple, a vector or an array"),
    ("for i in §range(x[0]): pass", "an argument of range must be an integer"),
    ("§t = enumerate(x)", "an iterator cannot be kept"),
    ("x[0] = §sum(x)", "must be known at compile time"),
    ("x[0] = any§(x[i] for i in (0, 1))", "a generator can be given only to"),
    ("for t in §(x[i] for i in (0, 1)): pass", "a generator can be given only to"),
    ("t = §ik.shared(ik.f32, n)", "the size of an array must be an integer that is known"),
    ("t = §ik.local(ik.f32, -1)", "has a negative size"),
    ("t = §ik.shared(ik.f32, 2**30)", "takes 4,294,967,296 bytes in each cube"),
    ("t = §ik.local(ik.u8, (2**40, 2**40))", "the most is 2 GiB"),
    ("t = §ik.local(4, ik.f32)", "expected a type such as ik.f32, not the int 4"),
    ("t = ik.local(int, 1)\n§while t[0]: t = ik.local(int, 1)", "declare them before the loop"),
    ("x[0] = §ik.bitcast(x[0], ik.u64)", "they have 32 and 64 bits"),
    ("x[0] = §ik.count_ones(x[0])", "takes integers, not f32"),
    ("§ik.atomic_and(x, 0, 1)", "ik.atomic_and is not defined for f32"),
    ("§ik.atomic_add(m, 0, 1)", "an index for each axis of 'm'"),
    ("§ik.atomic_load(x, 0, ordering='release')", "must be one of 'monotonic', 'acquire', 'seq"),
    ("§ik.plane_sum(ik.e4m3(n))", "a plane cannot combine e4m3"),
    ("t = §ik.vector(1, 2) + ik.vector(1, 2, 3)", "vectors of 2 and 3 components do not match"),
    ("x[0] = §math.gamma(n)", "needs arguments that are known at compile time"),
    ("x[0] = §math.sqrt(x)", "expected a number, not a 1-D array"),
    ("x[0] = §math.sqrt(1, 2)", "cannot call 'sqrt' like this"),
    ("x[0] = §np.sqrt(n)", "a kernel cannot call 'sqrt'; use the math module"),
    ("x[0] = §sorted(x)", "a kernel cannot call 'sorted'"),
    ("§pair(c=1)", "cannot call 'pair' like this"),
    ("x[0] = §sometimes(n)", "the result of 'sometimes' is"),
    ("§print(x)", "can print numbers, text, tuples and vectors"),
    ("assert n, §f'{n}'", "a message must be text that is known at compile time"),
    ("§return n", "a kernel cannot return a value"),
    ("t = §[1]", "kernels do not have lists"),
    ("t = §lambda: 1", "define functions and classes outside the kernel"),
    ("§raise ValueError", "use 'assert'"),
    ("§try: pass\nfinally: pass", "cannot catch exceptions"),
    ("§global LIST", "cannot assign to a variable outside it"),
    ("§import math", "import outside the kernel"),
    ("match n:\n    case §(1, 2): pass", "a case in a kernel can be a value"),
]


def refusal(body, folder):
    path = folder / "user.py"
    path.write_text(HEADER + textwrap.indent(body, "    ") + "\n", encoding="utf-8")
    kernel = ik.kernel(runpy.run_path(str(path))["kernel"])
    with pytest.raises(irkit.IRError) as caught:
        kernel.interpret[1, 1](np.zeros(4, np.float32), np.zeros((2, 2), np.uint8), 3)
    return str(caught.value).replace(str(path), "user.py").splitlines()


@pytest.mark.parametrize(("body", "message"), REFUSALS)
def test_refusal(body, message, tmp_path):
    heading, shown, caret, *_ = refusal(body.replace("§", ""), tmp_path)
    row, line = next(each for each in enumerate(body.splitlines(), 1) if "§" in each[1])
    column = 4 + line.index("§")
    assert message in heading
    assert heading.startswith(f"user.py:{HEADER.count(chr(10)) + row}:{column + 1}: error: ")
    assert (shown, caret) == ("    " + line.replace("§", ""), " " * column + "^")


def test_an_error_in_a_helper_notes_the_call(tmp_path):
    lines = refusal("x[0] = sometimes(x)", tmp_path)
    assert lines[0].startswith("user.py:12:8: error: a condition must be a number")
    assert lines[3].startswith("user.py:16:12: note: 'sometimes' is called here")


def test_recursion_must_end_at_compile_time(tmp_path):
    assert "recursion must end at compile time" in refusal("x[0] = forever(n)", tmp_path)[0]


def test_generators(tmp_path):
    assert "'generator' is a generator" in refusal("generator()", tmp_path)[0]


def test_a_format_in_an_f_string(tmp_path):
    assert "cannot have a format" in refusal("print(f'{n:4}')", tmp_path)[0]


def test_the_limit_on_a_local_array_counts_every_unit():
    @ik.kernel
    def hoard():
        ik.local(ik.u8, 2**22)

    with pytest.raises(irkit.IRError, match="takes 4,294,967,296 bytes in each cube"):
        hoard[1, 1024]()
