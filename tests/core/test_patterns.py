"""Patterns, the greedy driver, and what listeners hear."""

import pytest

from irkit.core import (
    DeclarationError,
    Dialect,
    IRError,
    Listener,
    Op,
    Pure,
    Rewriter,
    Value,
    apply_patterns,
    canonical,
)
from irkit.core.builtin import IntegerAttr, UnitAttr, i8

from .toy import Add, Binary, Const, Mul, Scope, Sink, Source, lines, verified

TIMES_TWO = """\
%x = toy.source : i32
%two = toy.const 2 : i32
%y = toy.mul %x, %two : i32
toy.sink %y : i32
"""


def double(op: Mul):
    match op:
        case Mul(x, Value(Const(IntegerAttr(2)))):
            return Add(x, x)
    return None


def undouble(op: Add):
    return Mul(op.lhs, Const(IntegerAttr(2, op.result.type)))


def test_a_replacement_takes_the_name_and_location_and_dead_ops_go():
    module = verified(TIMES_TWO)
    assert apply_patterns(module, [double])
    assert lines(module)[1:] == ["%y = toy.add %x, %x : i32", "toy.sink %y : i32"]
    assert module.block.ops[1].location.line == 3
    assert not apply_patterns(module, [double])


def test_what_a_declining_pattern_built_is_discarded():
    def hesitate(op: Mul):
        Sink([Add(op.lhs, op.lhs)])
        with Scope().body.add_block():
            Sink([op.lhs])

    module = verified(TIMES_TWO)
    apply_patterns(module)
    before = str(module)
    assert not apply_patterns(module, [hesitate])
    assert str(module) == before
    assert next(module.walk(Mul)).lhs.use_count == 1
    assert apply_patterns(module, [hesitate, double])


def test_a_pattern_may_change_an_op_in_place_or_erase_it():
    def mark(op: Binary | Source):
        if "seen" not in op.attributes:
            op.set_attribute("seen", UnitAttr())

    def drop_empty(op: Sink):
        return None if op.inputs else ()

    module = verified(TIMES_TWO + "toy.sink")
    apply_patterns(module, [mark, drop_empty])
    assert [op.name for op in module.walk() if op.attributes] == ["toy.source", "toy.mul"]
    assert len(list(module.walk(Sink))) == 1


def test_a_pattern_that_edits_regions_takes_the_rewriter():
    def flatten(op: Scope, rewriter: Rewriter):
        rewriter.inline_block(op.body.entry, op)
        rewriter.erase(op)

    module = verified(f"toy.scope {{ toy.scope {{ {TIMES_TWO} }} }}")
    apply_patterns(module, [flatten, double])
    assert [op.name for op in module.block] == ["toy.source", "toy.add", "toy.sink"]


def test_a_replacement_built_without_the_builder_is_not_lost():
    def copy_operand(op: Mul):
        return op.lhs.op.clone()

    module = verified(TIMES_TWO)
    apply_patterns(module, [copy_operand])
    module.verify()


def test_folding_wraps_and_can_be_turned_off():
    text = "%a = toy.const 50000 : i32\n%b = toy.mul %a, %a : i32\ntoy.sink %b : i32"
    module = verified(text)
    assert not apply_patterns(module, fold=False)
    apply_patterns(module)
    assert lines(module) == ["%b = toy.const -1794967296 : i32", "toy.sink %b : i32"]


def test_constants_are_merged_but_never_across_isolation():
    use = "%a = toy.const 1 : i32 toy.sink %a : i32"
    inner = f"toy.scope {{ {use} }} toy.scope {{ {use} }} toy.stop"
    module = verified(f"toy.routine @f {{ {inner} }} toy.routine @g {{ {inner} }}")
    apply_patterns(module)
    module.verify()
    assert [constant.parent_op.sym_name for constant in module.walk(Const)] == ["f", "g"]


def test_nothing_outside_the_root_is_rewritten():
    module = verified(TIMES_TWO + "toy.scope { %z = toy.add %y, %y : i32 }")
    apply_patterns(module.block.last, [double])
    assert [op.name for op in module.walk(Binary)] == ["toy.mul"]


def test_a_cycle_in_a_graph_is_survived():
    def forward(op: Add):
        return op.lhs

    module = verified("%a = toy.add %b, %b : i32\n%b = toy.add %a, %a : i32\ntoy.sink %a : i32")
    apply_patterns(module, [forward])
    module.verify()


def test_patterns_that_never_settle_are_named():
    with pytest.raises(IRError, match=r":3:1: error: .*after 50 rewrites: '(un)?double'"):
        apply_patterns(verified(TIMES_TWO), [double, undouble], max_rewrites=50)


def test_a_pattern_that_rebuilds_its_own_op_meets_the_default_bound():
    def rebuild(op: Sink):
        return Sink()

    with pytest.raises(IRError, match="'rebuild' still applies"):
        apply_patterns(verified("toy.sink"), [rebuild])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda op: Const(IntegerAttr(1, i8)), "i8 cannot replace"),
        (lambda op: [op.lhs, op.lhs], "has 1 result, but its replacement has 2"),
        (lambda op: True, "not True"),
        (lambda op: Add(op, op), "uses its result"),
        (lambda op: op.erase(), "still used"),
    ],
)
def test_a_wrong_pattern_is_named_with_its_op(mistake, message):
    def wrong(op: Mul):
        return mistake(op)

    with pytest.raises(IRError, match=f"(?s)^<string>:3:1: .*{message}.*pattern '.*wrong'"):
        apply_patterns(verified(TIMES_TWO), [wrong])


def test_a_python_exception_is_told_the_pattern_and_the_line():
    def crash(op: Mul):
        return op.lsh

    with pytest.raises(AttributeError, match=r"crash', applied to 'toy.mul' at <string>:3:1"):
        apply_patterns(verified(TIMES_TWO), [crash])
    assert Sink().parent is None


def test_a_pattern_must_say_what_it_is_for():
    with pytest.raises(DeclarationError, match="annotate the first parameter"):
        canonical(lambda op: None)


def test_a_canonical_pattern_added_later_takes_effect():
    class Noise(Op, dialect=Dialect("noisy"), name="noise", syntax=""):
        pass

    module = verified("noisy.noise")
    assert not apply_patterns(module, canonical=True)

    @canonical
    def silence(op: Noise):
        return ()

    assert not apply_patterns(module)
    assert apply_patterns(module, canonical=True)


def test_a_pattern_may_be_for_an_interface():
    seen = set()

    def look(op: Pure):
        seen.add(op.name)

    apply_patterns(verified(TIMES_TWO), [look])
    assert seen == {"toy.const", "toy.mul"}


class Recorder(Listener):
    def __init__(self):
        self.heard = []

    def inserted(self, op):
        self.heard.append(f"inserted {op.name}")

    def modifying(self, op):
        self.heard.append(f"modifying {op.name}")

    def replacing(self, op, values):
        self.heard.append(f"replacing {op.name}")

    def erasing(self, op):
        self.heard.append(f"erasing {op.name}")

    def applied(self, pattern, op):
        self.heard.append(f"applied {pattern}")


def test_a_listener_hears_of_each_change_while_it_listens():
    module = verified(TIMES_TWO)
    with Recorder() as recorder:
        apply_patterns(module, [double], fold=False)
    module.block.last.erase()
    assert recorder.heard == [
        "inserted toy.add",
        "replacing toy.mul",
        "modifying toy.sink",
        "erasing toy.mul",
        "applied double",
        "erasing toy.const",
    ]


def test_a_listener_hears_of_nested_ops_that_are_erased():
    module = verified("toy.scope { toy.sink }")
    with Recorder() as recorder:
        module.block.first.erase()
    assert recorder.heard == ["erasing toy.scope", "erasing toy.sink"]
