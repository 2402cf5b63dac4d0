"""What is erased cannot be used, and what is used cannot be erased."""

import gc
import weakref

import pytest

from irkit.core import Block, Builder, IRError, Region, erase_all
from irkit.core.builtin import i32

from .toy import Add, Jump, Sink, Source, lines, verified

CHAIN = "%a = toy.source : i32\n%b = toy.add %a, %a : i32\ntoy.sink %a : i32"


def test_erasing_a_value_in_use_names_both_lines():
    module = verified(CHAIN)
    with pytest.raises(IRError, match=r"(?s):1:1: error: cannot erase 'toy.source'.*:2:1: note"):
        module.block.first.erase()
    assert module.is_equivalent(verified(CHAIN))


@pytest.mark.parametrize(
    "touch",
    [
        lambda op, result, other: op.lhs,
        lambda op, result, other: op.erase(),
        lambda op, result, other: op.clone(),
        lambda op, result, other: op.verify(),
        lambda op, result, other: str(op),
        lambda op, result, other: setattr(op, "lhs", other.inputs[0]),
        lambda op, result, other: op.move_before(other),
        lambda op, result, other: other.move_after(op),
        lambda op, result, other: other.parent.insert(op),
        lambda op, result, other: Builder.before(op),
        lambda op, result, other: Sink([op]),
        lambda op, result, other: Add(other.inputs[0], result),
        lambda op, result, other: other.set_operand(0, result),
        lambda op, result, other: other.inputs[0].replace_uses(result),
        lambda op, result, other: result.replace_uses(other.inputs[0]),
        lambda op, result, other: result.users,
    ],
)
def test_touching_an_erased_op_names_it_and_changes_nothing(touch):
    module = verified(CHAIN)
    source, add, sink = module.block.ops
    result = add.result
    add.erase()
    with pytest.raises(IRError, match=r":2:1: error: 'toy.add' op was erased"):
        touch(add, result, sink)
    assert add.erased
    assert source.outputs[0].uses == [(sink, 0)]
    module.verify()


@pytest.mark.parametrize(
    "touch",
    [
        lambda block, argument: Jump(block),
        lambda block, argument: Sink([argument]),
        lambda block, argument: Region([block]),
        lambda block, argument: block.insert(Sink()),
        lambda block, argument: block.add_argument(i32),
    ],
)
def test_touching_an_erased_block_raises(touch):
    block = Region().add_block([i32])
    (argument,) = block.arguments
    block.erase()
    with pytest.raises(IRError, match="erased"):
        touch(block, argument)


def test_a_block_or_argument_in_use_cannot_be_erased():
    block = Block([i32])
    user = Sink(block.arguments)
    with pytest.raises(IRError, match="still used"):
        block.erase_arguments(block.arguments)
    user.erase()
    Jump(block)
    with pytest.raises(IRError, match="still branches"):
        block.erase()


def test_erasing_an_op_erases_what_it_holds():
    module = verified("%a = toy.source : i32\ntoy.scope { toy.sink %a : i32 }")
    source, scope = module.block.ops
    inner = scope.body.entry.first
    scope.erase()
    assert inner.erased
    assert not source.is_used


def test_a_cycle_is_erased_together():
    module = verified("%a = toy.add %b, %b : i32\n%b = toy.add %a, %a : i32")
    erase_all(module.block.ops)
    assert lines(module) == []


def test_dropped_ir_is_freed():
    module = verified(CHAIN)
    str(module)
    erased = Source([i32])
    erased.erase()
    references = [weakref.ref(op) for op in (erased, *module.walk())]
    del module, erased
    gc.collect()
    assert [reference() for reference in references] == [None] * 5
