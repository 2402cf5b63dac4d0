import pytest

FUNCTION = "func.func @f(%a: i32) {{\n{above}\n  return %a : i32 {beside}\n{below}\n}}\n"


@pytest.fixture
def verify(command):
    def run(above="", beside="", below=""):
        text = FUNCTION.format(above=above, beside=beside, below=below)
        return command("opt", "in.mlir", "--verify-diagnostics", text=text)

    return run


@pytest.mark.parametrize(
    "comments",
    [
        {"beside": "// expected-error {{passes 1 value}}"},
        {"above": "// expected-error @+1 {{passes 1 value}}"},
        {"above": "// expected-error@+2{{passes 1 value}}\n"},
        {"above": "// expected-error @below {{passes 1 value}}\r"},
        {"below": "// expected-error @-1 {{passes 1 value}}"},
        {"below": "// expected-error @above {{passes 1 value}}"},
        {"beside": "// expected-error-re {{passes {{[0-9]{1}}} value to the {{.*}}, which}}"},
    ],
)
def test_an_expected_error_is_a_success(verify, comments):
    finished = verify(**comments)
    assert (finished.returncode, finished.stderr) == (0, "")


@pytest.mark.parametrize(
    "comments",
    [
        {"above": "// expected-error {{passes 1 value}}"},
        {"beside": "// expected-error {{passes 2 values}}"},
        {"beside": "// expected-error {{passes . value}}"},
        {"beside": "// expected-error-re {{passes . {{value}}}}"},
        {"beside": "// expected-note {{passes 1 value}}"},
    ],
)
def test_another_line_text_or_severity_does_not_match(verify, comments):
    finished = verify(**comments)
    assert finished.returncode == 1
    assert "in.mlir:3:3: error: unexpected error: 'func.return' op" in finished.stderr
    assert "was not produced" in finished.stderr


def test_one_error_meets_one_expectation(verify):
    finished = verify(above="// expected-error @+1 {{passes}}", beside="// expected-error {{op}}")
    assert 'the expected error "op" was not produced' in finished.stderr


@pytest.mark.parametrize(
    ("comment", "message"),
    [
        ("// expected-error {passes}", "write an expectation as"),
        ("// expected-error @next {{passes}}", "write an expectation as"),
        ("// expected-error-re {{ {{(}} }}", "the regular expression is not valid"),
    ],
)
def test_a_malformed_expectation_is_an_error(verify, comment, message):
    assert f"in.mlir:2:4: error: {message}" in verify(above=comment).stderr


def test_a_note_with_a_place_must_be_expected(command):
    text = (
        "func.func private @f() // expected-note {{first defined here}}\n"
        "func.func private @f() // expected-error {{redefinition}}\n"
    )
    arguments = ["opt", "in.mlir", "--verify-diagnostics"]
    assert command(*arguments, text=text).returncode == 0
    assert "unexpected note" in command(*arguments, text=text.replace("expected-note", "")).stderr


def test_a_note_about_python_code_need_not_be_expected(program, tmp_path):
    (tmp_path / "failing.py").write_text(
        "from irkit.core import canonical\n"
        "from irkit.dialects.func import Func\n"
        "@canonical\n"
        "def give_up(op: Func):\n"
        "    raise op.error('is too hard')\n"
    )
    arguments = ["opt", "-", "--load", "failing.py", "-p", "canonicalize"]
    text = "func.func private @f() // expected-error {{too hard}}"
    assert "failing.py:3:1: note: " in program(*arguments, input=text).stderr
    assert program(*arguments, "--verify-diagnostics", input=text).returncode == 0
