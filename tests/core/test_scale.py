"""Depth and size are no limit: nothing recurses."""

from collections import Counter

import pytest

from irkit.core import IRError, Listener, Module, PassManager, apply_patterns, parse
from irkit.core.builtin import IntegerAttr, i32

from .toy import Add, Const, Scope, Sink, lines, verified

SIZE = 10_000


def nest(innermost):
    return "%a = toy.source : i32\n" + "toy.scope {\n" * SIZE + innermost + "\n}" * SIZE


def test_deep_nesting_is_parsed_verified_printed_cloned_and_erased():
    module = verified(nest("toy.sink %a : i32"))
    clone = module.clone()
    for generic in (False, True):
        text = clone.to_text(generic=generic)
        assert max(len(line) for line in text.splitlines()) < 200
        assert parse(text).is_equivalent(module)
    assert len(list(clone.walk(post_order=True))) == SIZE + 3
    clone.block.last.erase()
    assert not clone.block.first.is_used


def test_deep_nesting_is_built_and_rewritten():
    module = Module.build()
    block = module.block
    with block:
        value = Const(IntegerAttr(1, i32))
    for _ in range(SIZE):
        with block:
            value = Add(value, value)
            block = Scope().body.add_block()
    with block:
        sink = Sink([value])
    PassManager([lambda op: apply_patterns(op)]).run(module)
    assert sink.inputs[0].op.value.value == 0


def test_an_error_deep_inside_has_its_line():
    with pytest.raises(IRError, match=f"^<string>:{SIZE + 2}:1: "):
        verified(nest("toy.mention @missing"))


def test_a_long_chain_of_dead_values_goes():
    chain = [f"%{number + 1} = toy.add %{number}, %0 : i32" for number in range(SIZE)]
    module = verified("\n".join(["%0 = toy.source : i32", *chain]))
    apply_patterns(module)
    assert lines(module) == ["%0 = toy.source : i32"]


def test_a_long_chain_of_early_exits():
    blocks = [f"toy.fork ^exit, ^b{number}\n^b{number}:" for number in range(SIZE)]
    module = verified("\n".join(["toy.routine @f {", *blocks, "toy.stop ^exit: toy.stop }"]))
    assert parse(str(module.clone())).is_equivalent(module)
    assert len(module.block.first.body.last.predecessors) == SIZE


class _ChangeCounter(Listener):
    def __init__(self):
        self.counts = Counter()

    def modifying(self, op):
        self.counts[op.name] += 1


@pytest.mark.parametrize("pipeline", ["convert-func-to-llvm", "convert-arith-to-llvm"])
def test_a_conversion_does_not_rewrite_a_wide_op_for_each_of_its_operands(pipeline):
    numbers = range(200)
    module = parse(
        "func.func @f(%x: i32) {"
        + "".join(f"%c{n} = arith.constant {n} : index\n" for n in numbers)
        + "cf.switch %x : i32, [default: ^end"
        + "".join(f", {n}: ^case{n}(%c{n} : index)" for n in numbers)
        + "]"
        + "".join(f"^case{n}(%a{n}: index): cf.br ^end\n" for n in numbers)
        + "^end: return }"
    )
    with _ChangeCounter() as changes:
        PassManager(pipeline).run(module)
    assert 0 < changes.counts["cf.switch"] < 10
