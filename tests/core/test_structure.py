"""Building and changing ops, blocks and regions."""

import gc
import random
import threading
from collections import Counter

import pytest

from irkit.core import (
    Block,
    Builder,
    FileLocation,
    IRError,
    Module,
    Region,
    Value,
    detached,
    revision,
)
from irkit.core.builtin import IntegerAttr, UnitAttr, i32, i64

from .toy import Add, Const, Jump, Mul, Scope, Sink, Source, Stop, lines, verified

SUM = """
%a, %b = toy.source : i32, i32
%sum = toy.add %a, %a : i32
toy.sink %sum, %a : i32, i32
"""


def test_ops_go_where_the_builder_is():
    module = Module.build()
    with module.block:
        first = Source([i32])
        last = Sink([first])
        with Builder.before(last):
            middle = Add(first, first)
        with Builder.at_start(module.block):
            front = Sink()
        with Builder.after(first):
            second, third = Sink(), Sink()
        with detached():
            nowhere = Sink()
    assert module.block.ops == [front, first, second, third, middle, last]
    assert nowhere.parent is Sink().parent is None


def test_a_builder_belongs_to_its_thread():
    block = Block()
    with block:
        thread = threading.Thread(target=Sink)
        thread.start()
        thread.join()
    assert block.ops == []


def test_a_builder_pauses_the_collector_and_an_exception_ends_it():
    block = Block()
    with pytest.raises(ZeroDivisionError), block:
        assert not gc.isenabled()
        raise ZeroDivisionError
    assert gc.isenabled()
    assert Sink().parent is None


def test_an_op_has_its_line_of_python_or_the_location_of_the_builder():
    located = Sink()
    assert located.location.source_line().strip() == "located = Sink()"
    assert located.location.file == __file__
    place = FileLocation("kernel.cube", 3, 4)
    with Builder.at_end(Block(), place), Block():
        assert Sink().location == place


def test_uses():
    source, add, sink = verified(SUM).block.ops
    a, b = source.outputs
    assert a.uses == [(add, 0), (add, 1), (sink, 1)]
    assert (a.users, a.use_count, b.users) == ([add, sink], 3, [])
    a.replace_uses(b, where=lambda user: user is add)
    assert (add.operands, a.users, b.use_count) == ((b, b), [sink], 2)
    add.rhs = a
    sink.inputs = [add]
    assert (a.uses, b.uses) == ([(add, 1)], [(add, 0)])


def test_use_lists_and_order_stay_right_under_random_changes():
    chance = random.Random(0)
    block = Block([i32] * 3)
    expected = []
    for _ in range(1500):
        action = chance.random()
        values = chance.choices(block.arguments, k=3)
        if action < 0.4 or len(expected) < 2:
            place = chance.choice([0, len(expected) // 2, len(expected)])
            anchor = expected[place] if place < len(expected) else None
            expected.insert(place, Sink(values))
            block.insert(expected[place], anchor)
        elif action < 0.55:
            expected.pop(chance.randrange(len(expected))).erase()
        elif action < 0.7:
            moved = expected.pop(chance.randrange(len(expected)))
            place = chance.randrange(len(expected))
            moved.move_after(expected[place])
            expected.insert(place + 1, moved)
        elif action < 0.73:
            values[0].replace_uses(values[1], lambda user: chance.random() < 0.5)
        else:
            chance.choice(expected).set_operand(1, values[0])
        if expected:
            first, second = chance.choices(range(len(expected)), k=2)
            assert expected[first].is_before(expected[second]) == (first < second)
        counts = Counter(operand for op in expected for operand in op.operands)
        assert counts == Counter({value: value.use_count for value in block.arguments})
    assert block.ops == expected


def test_order_survives_many_insertions_at_one_place():
    block = Block()
    with block:
        newest, last = Sink(), Sink()
    with Builder.before(last):
        for _ in range(200):
            previous, newest = newest, Sink()
            assert previous.is_before(newest) and newest.is_before(last)


def test_matching():
    two = Const(IntegerAttr(2, i32))
    match Mul(Add(two, two), two):
        case Mul(Value(Add(lhs, _)), Value(Const(IntegerAttr(2)))):
            assert lhs is two.result
        case _:
            pytest.fail("the pattern did not match")


def test_nothing_is_falsy():
    assert all([Sink(), Block(), Region(), Module(), IntegerAttr(0, i32), UnitAttr()])


def test_undeclared_attributes():
    op = Const(IntegerAttr(1, i32))
    op.set_attribute("hot", UnitAttr())
    assert str(op) == "%0 = toy.const 1 : i32 {hot}"
    op.set_attribute("hot", None)
    assert not op.attributes
    with pytest.raises(IRError, match=r"assign to `op\.value`"):
        op.set_attribute("value", UnitAttr())
    with pytest.raises(IRError, match="must be an Attribute"):
        op.set_attribute("count", 3)
    with pytest.raises(TypeError):
        op.attributes["hot"] = UnitAttr()


def test_a_misspelt_field_raises():
    add = verified(SUM).block.ops[1]
    with pytest.raises(AttributeError, match="lsh"):
        add.lsh = add.rhs


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda value: Add(value, 1), "expected a value or an op with one result"),
        (lambda value: Add(value, Source([i32, i32])), "has 2 results"),
        (lambda value: Source([value]), "takes a Type"),
        (lambda value: Const(1), "expected IntegerAttr, but got 1"),
        (lambda value: Jump(value), "takes a Block"),
        (lambda value: Sink.create([value], ["i32"]), "(?i)type"),
        (lambda value: Sink.create([value], attributes={"count": 3}), "Attribute"),
        (lambda value: value.set_type("i64"), "(?i)type"),
    ],
)
def test_wrong_arguments_raise_and_leave_no_use(build, message):
    value = Block([i32]).arguments[0]
    with pytest.raises(IRError, match=message):
        build(value)
    assert value.users == []


def test_a_region_has_one_owner():
    value = Block([i32]).arguments[0]
    with pytest.raises(IRError, match="already belongs"):
        Scope.create([value], regions=[Scope().body])
    assert value.users == []


def test_nothing_can_be_put_inside_itself():
    outer = verified("toy.scope { toy.scope { toy.sink } }").block.first
    inner = outer.body.entry.first
    with pytest.raises(IRError, match="inside itself"):
        outer.move_before(inner.body.entry.first)
    with pytest.raises(IRError, match="inside itself"):
        inner.body.insert(outer.body.entry)
    assert list(inner.ancestors())[:1] == [outer]


def test_splitting_and_redirecting_blocks():
    module = verified(f"toy.routine @f {{ {SUM} toy.stop }}")
    body = module.block.first.body
    tail = body.entry.split_before(body.entry.ops[1])
    with body.entry:
        jump = Jump(tail)
    module.verify()
    assert (tail.predecessors, body.entry.successors) == ([body.entry], (tail,))
    with body.add_block() as other:
        Stop()
    tail.replace_uses(other)
    assert (jump.target, tail.use_count, other.users) == (other, 0, [jump])


def test_arguments_and_results_are_renumbered():
    block = Block([i32, i64])
    added = block.add_argument(i32)
    block.erase_arguments(block.arguments[:1])
    assert [argument.type for argument in block.arguments] == [i64, i32]
    assert added.index == 1
    source = Source([i32])
    (result,) = source.add_results([i64])
    source.erase_results(source.results[:1])
    assert (source.outputs, result.index) == ((result,), 0)
    assert lines(source) == ["%0 = toy.source : i64"]


@pytest.mark.parametrize(
    "change",
    [
        lambda op: op.set_operand(0, op.previous.outputs[1]),
        lambda op: op.set_attribute("hot", UnitAttr()),
        lambda op: op.result.set_type(i64),
        lambda op: op.result.replace_uses(op.lhs),
        lambda op: op.detach(),
        lambda op: op.move_after(op.next),
        lambda op: op.next.erase(),
        lambda op: op.parent.add_argument(i32),
        lambda op: op.parent_region.add_block(),
        lambda op: op.previous.add_results([i32]),
        lambda op: setattr(op.parent_op, "sym_name", "renamed"),
    ],
)
def test_the_ir_tracks_its_own_changes(change):
    add = verified(SUM).block.ops[1]
    before = revision()
    change(add)
    assert revision() != before


def test_reading_is_no_change():
    module = verified(SUM)
    before = revision()
    module.verify()
    module.to_text(generic=True)
    assert module.clone().is_equivalent(module)
    assert revision() == before
