import enum
import io
import re

import pytest

import irkit
from irkit.core import (
    DeclarationError,
    Instrumentation,
    IRError,
    Module,
    PassManager,
    PrintIR,
    analyze,
    define_pass,
    run_passes,
)
from irkit.core.builtin import StringAttr

from .toy import Routine, Sink, verified

PROGRAM = """\
toy.routine @f { toy.stop }
toy.routine @"../g" { toy.stop }
module @inner { toy.routine @h { toy.stop } }
"""


class Mood(enum.Enum):
    calm = enum.auto()
    eager = enum.auto()


@define_pass("toy-mark")
def mark(
    op: Routine,
    *,
    text: str = "",
    top_level: bool = False,
    sizes: tuple[int, ...] = (),
    mood: Mood = Mood.calm,
):
    op.set_attribute("mark", StringAttr(f"{text} {top_level} {sizes} {mood.name}"))


@define_pass()
def toy_idle(op):
    pass


@define_pass()
def toy_break(op: Routine):
    op.body.entry.insert(Sink())


@define_pass()
def toy_crash(op):
    raise KeyError("crash")


class Trace(Instrumentation):
    def __init__(self):
        self.steps = []

    def before_pass(self, running, op):
        self.steps.append(f"{running.name} {op.sym_name}")


@pytest.fixture
def module():
    return verified(PROGRAM)


def test_a_nested_pipeline_finishes_each_op_before_the_next(module):
    trace = Trace()
    PassManager.parse("toy-idle,toy.routine(toy-mark,toy-idle)", instrumentation=[trace]).run(
        module
    )
    nested = [f"{step} {op}" for op in ("f", "../g", "h") for step in ("toy-mark", "toy-idle")]
    assert trace.steps == ["toy-idle None", *nested]


def test_anchors_mean_what_they_do_in_mlir(module):
    trace = Trace()
    text = "builtin.module(toy-idle,builtin.module(toy.routine(toy-idle)),any(toy-idle))"
    PassManager.parse(text, instrumentation=[trace]).run(module)
    assert [step.split()[1] for step in trace.steps] == ["None", "h", "f", "../g", "inner"]


def test_a_pipeline_from_python_prints_as_text_that_gives_it_back(module):
    manager = PassManager([toy_idle])
    options = {"text": 'a "b" }', "top_level": True, "sizes": (1, -2), "mood": Mood.eager}
    manager.nest(Routine).add(mark.with_options(**options))
    assert PassManager.parse(str(manager)).run(module)
    assert module.lookup("f").attributes["mark"].value == 'a "b" } True (1, -2) eager'


def test_a_plain_function_is_a_pass(module):
    seen = []
    assert not PassManager([lambda op: seen.append(op)]).run(module)
    assert seen == [module]


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("toy-idle,toy-makr", 10, "did you mean 'toy-mark'"),
        ("toy-mark{top-levle}", 10, "did you mean 'top-level'"),
        ("toy-mark{sizes=1,x}", 10, "'sizes' takes"),
        ("toy-mark{mood=sad}", 10, "not 'sad'"),
        ("toy-mark{text=a", 16, "'}'"),
        ("toy.rutine(toy-idle)", 1, "not an op"),
        ("toy.routine(toy-idle", 21, "')'"),
        ("toy-idle toy-idle", 10, "expected ','"),
    ],
)
def test_mistakes_in_a_pipeline(text, column, message):
    with pytest.raises(IRError, match=f"^<pipeline>:1:{column}: error: .*{re.escape(message)}"):
        PassManager.parse(text)


def test_an_option_needs_a_default():
    def needy(op, *, level: int):
        pass

    with pytest.raises(DeclarationError, match="needs an annotation and a default"):
        define_pass()(needy)


def test_a_pass_that_leaves_invalid_ir_is_named(module):
    with pytest.raises(IRError, match="the pass 'toy-break' left this invalid IR"):
        PassManager.parse("toy-idle,toy-break,toy-mark").run(module.clone())
    assert PassManager.parse("toy-break", verify=False).run(module)
    with pytest.raises(IRError) as caught:
        PassManager.parse("toy-idle").run(module)
    assert "toy-idle" not in str(caught.value)


def test_a_pass_that_raises_is_named(module):
    with pytest.raises(KeyError, match="in the pass 'toy-crash'"):
        PassManager.parse("toy-crash").run(module)


def test_an_analysis_is_kept_until_the_ir_changes(module):
    computed = []

    def ask(op: Module):
        analyze(computed.append, op)

    PassManager([ask, toy_idle, ask]).run(module)
    assert len(computed) == 1
    PassManager([ask, mark, ask]).run(module)
    assert len(computed) == 3


def test_timing_has_a_row_for_each_pass_and_those_it_runs(module):
    def outer(op):
        run_passes("toy-mark", op)

    manager = PassManager([outer, toy_idle], timing=True)
    manager.run(module)
    assert set(manager.timing.seconds) == {"outer", "toy-mark", "toy-idle"}


def dumps(module, pipeline, **options):
    stream = io.StringIO()
    try:
        PassManager.parse(pipeline, print_ir=PrintIR(stream=stream, **options)).run(module)
    except IRError:
        assert "toy-break" in pipeline
    return stream.getvalue()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"before": True}, ["Before toy-idle", "Before toy-mark", "Before toy-break"]),
        ({"after": True}, ["After toy-idle", "After toy-mark", "After toy-break Failed"]),
        ({"before": ["toy-mark"], "after": "toy-idle"}, ["After toy-idle", "Before toy-mark"]),
        ({"only_on_change": True}, ["After toy-mark", "After toy-break Failed"]),
        ({"only_on_change": True, "after": ["toy-idle"]}, []),
        ({"only_on_failure": True}, ["After toy-break Failed"]),
    ],
)
def test_which_dumps_are_printed(module, options, expected):
    printed = dumps(module, "toy-idle,toy-mark,toy-break", **options)
    assert re.findall(r"IR Dump (.*) \(", printed) == expected


def test_a_dump_shows_the_op_or_its_whole_module(module):
    assert dumps(module, "toy.routine(toy-idle)", after=True).count("toy.stop") == 3
    assert dumps(module, "toy.routine(toy-idle)", after=True, module_scope=True).count("stop") == 9


def test_the_environment_variable_gives_a_tree_of_files(module, tmp_path, monkeypatch):
    monkeypatch.setenv("IRKIT_DUMP_DIR", str(tmp_path / "dumps"))
    manager = PassManager.parse("toy.routine(toy-mark)")
    manager.run(module)
    manager.run(module)
    first, second = sorted((tmp_path / "dumps").iterdir())
    files = sorted(second.rglob("*.mlir"), key=lambda file: file.name)
    assert len(list(first.rglob("*.mlir"))) == 3
    assert [irkit.load(file).block.first.sym_name for file in files] == ["f", "../g", "h"]
    assert [len(file.relative_to(second).parts) for file in files] == [3, 3, 4]


@pytest.mark.parametrize("failing", ["toy-break", "toy-crash"])
def test_a_reproducer_holds_the_input_and_the_pipeline(module, tmp_path, failing):
    file = tmp_path / "again.mlir"
    PassManager.parse("toy-idle", reproducer=file).run(module)
    assert not file.exists()
    with pytest.raises((IRError, KeyError), match=r"again\.mlir"):
        PassManager.parse(f"toy-mark,{failing}", reproducer=file).run(module)
    assert f"irkit opt again.mlir -p toy-mark,{failing} --load" in file.read_text()
    assert irkit.load(file).is_equivalent(verified(PROGRAM))


def test_a_pattern_is_not_quietly_taken_for_a_pass():
    def forward(op: Sink):
        return op.operands[0]

    with pytest.raises(DeclarationError, match="'forward' returned a replacement"):
        PassManager([forward]).run(verified("%a = toy.source : i32  toy.sink %a : i32"))
