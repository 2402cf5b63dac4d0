import pytest

from irkit.core import Block, VerificationError, parse
from irkit.core.builtin import i32

from .toy import Add, Jump, Sink, verified

DEFINE = "%a = toy.source : i32"
USE = "toy.sink %a : i32"


def errors(op):
    with pytest.raises(VerificationError) as caught:
        op.verify()
    return caught.value.diagnostics


def routine(*body):
    return "\n".join(["toy.routine @f {", *body, "}"])


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (routine(USE, DEFINE, "toy.stop"), 2, "does not dominate"),
        (routine('%a = "x.op"(%a) : (i32) -> i32', "toy.stop"), 2, "does not dominate"),
        (routine("toy.scope {", USE, "}", DEFINE, "toy.stop"), 3, "does not dominate"),
        (routine('%a = "x.op"() ({', USE, "}) : () -> i32", "toy.stop"), 3, "does not dominate"),
        (
            routine("toy.fork ^l, ^r", "^l:", DEFINE, "toy.jump ^r", "^r:", USE, "toy.stop"),
            7,
            "does not dominate",
        ),
        (
            routine("toy.jump ^r", "^dead:", DEFINE, "toy.jump ^r", "^r:", USE, "toy.stop"),
            7,
            "does not dominate",
        ),
        (routine("toy.sink"), 2, "is not a terminator"),
        (routine("toy.stop", "toy.stop"), 2, "must be the last op"),
        (routine("toy.stop", "^empty:"), 1, "has an empty block"),
        ('"toy.routine"() <{sym_name = "f"}> ({}) : () -> ()', 1, "needs a block"),
        ("toy.graph { ^a: ^b: }", 1, "only one block"),
        (routine("^entry:", "toy.jump ^entry"), 3, "entry block"),
        (routine("toy.jump ^b", "^b(%b: i32):", "toy.stop"), 2, "passes 0 values"),
        (routine(DEFINE, "toy.jump ^b(%a : i32)", "^b(%b: i8):", "toy.stop"), 3, "passes i32"),
        (routine("toy.fork ^b", "^b(%b: i8):", "toy.stop"), 2, "passes 0 values"),
        (routine("toy.stop") + "\n" + routine("toy.stop"), 4, "redefinition of symbol @f"),
        (routine("toy.mention @g", "toy.stop"), 2, "refers to @g"),
        ("toy.scope {\n" + routine("toy.stop") + "}", 2, "cannot be directly inside"),
        ("module { ^bb0(%a: i32): }", 1, "no arguments"),
        ('module @m attributes {sym_visibility = "secret"} {}', 1, "public, private or nested"),
    ],
)
def test_each_rule(text, line, message):
    (error,) = errors(parse(text, allow_unregistered=True))
    assert message in error.message
    assert error.location.position().line == line


@pytest.mark.parametrize(
    "text",
    [
        f"{USE}\n{DEFINE}",
        routine(f"toy.graph {{ {USE} {DEFINE} }}", "toy.stop"),
        routine("toy.stop", "^dead:", USE, "toy.stop", "^dead2:", DEFINE, "toy.stop"),
        routine(DEFINE, "toy.jump ^loop", "^loop:", f"toy.scope {{ {USE} }}", "toy.jump ^loop"),
        routine('"x.maybe_a_terminator"() : () -> ()'),
    ],
)
def test_valid_ir(text):
    assert parse(text, allow_unregistered=True).verify() is None


def test_values_and_blocks_cannot_leave_their_regions():
    module = verified(f"toy.scope {{ {DEFINE} }}\n%b = toy.source : i32\n" + routine("toy.stop"))
    scope, outer, function = module.block.ops
    with module.block:
        Sink([scope.body.entry.first])
        Sink(Block([i32]).arguments)
        Sink([Add(outer, outer).clone()])
    function.body.entry.last.erase()
    with function.body.entry:
        Sink([outer])
        Jump(scope.body.entry)
    expected = ["outside the region", "block argument #0", "in no block", "isolated", "its region"]
    found = errors(module)
    assert len(found) == len(expected)
    for words, error in zip(expected, found, strict=True):
        assert words in error.message


def test_an_inner_op_can_be_verified_alone():
    module = verified(routine(DEFINE, f"toy.scope {{ {USE} toy.mention @f }}", "toy.stop"))
    for op in module.walk():
        assert op.verify() is None


def test_many_errors_in_one_run_each_at_its_line():
    text = routine(
        "toy.mention @g",
        USE,
        DEFINE,
        '%b = "toy.add"(%a) : (i32) -> i32',
        "toy.jump ^exit(%a : i32)",
        "^exit:",
        "toy.sink",
    )
    assert [error.location.line for error in errors(parse(text))] == [2, 3, 5, 6, 8]


def test_a_flood_of_errors_is_cut_short():
    *found, last = errors(parse("toy.mention @g\n" * 1000))
    assert last.message == f"stopped after {len(found)} errors"


def test_a_written_location_is_the_one_reported():
    module = parse('toy.mention @g loc("kernel.py":7:3)\ntoy.mention @h loc(unknown)')
    places = {str(error.location.position()) for error in errors(module)}
    assert places == {"kernel.py:7:3", "<string>:2:1"}
