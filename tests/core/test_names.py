"""Names survive text, and the printer keeps them apart."""

import random

import pytest

from irkit.core import Module, parse
from irkit.core.builtin import i32

from .toy import Add, Graph, Jump, Routine, Scope, Sink, Source, Stop, lines, verified

NAMES = [None, "a", "a_1", "a_2", "0", "7up", "arg0", "bb0", "bb1", "two words", "größe", "-", "²"]


def test_names_are_kept_and_numbers_are_given_anew():
    written = [
        "toy.routine @f {",
        "^bb0(%input: i32):",
        "%pair:2 = toy.source : i32, i32",
        "%low, %high = toy.source : i32, i32",
        "%0 = toy.add %pair#1, %high : i32",
        "toy.jump ^exit(%0 : i32)",
        "^exit(%x.y$-z: i32):",
        "toy.stop",
        "}",
    ]
    assert lines(verified("\n".join(written).replace("%0", "%42"))) == written


def test_each_region_may_use_a_name_again():
    written = ["toy.scope {", "%a = toy.source : i32", "}"] * 2 + ["%a = toy.source : i32"]
    assert lines(verified("\n".join(written))) == written


def test_equal_names_get_a_suffix():
    module = verified("%a = toy.source : i32\n%b = toy.add %a, %a : i32")
    module.block.last.result.name = "a"
    assert lines(module)[1] == "%a_1 = toy.add %a, %a : i32"


def test_an_op_prints_alone_and_when_it_is_broken():
    add = verified("%a = toy.source : i32\n%b = toy.add %a, %a : i32").block.last
    assert str(add) == "%b = toy.add %a, %a : i32"
    add.operands = add.operands[:1]
    assert str(add) == '%b = "toy.add"(%a) : (i32) -> i32'


def fill_block(chance, values, depth):
    for _ in range(chance.randrange(1, 5)):
        values = [*values, *Source([i32] * chance.randrange(1, 4)).outputs]
        values.append(Add(chance.choice(values), chance.choice(values)).result)
        if depth and chance.random() < 0.4:
            with chance.choice([Scope, Graph])().body.add_block([i32]) as block:
                fill_block(chance, [*values, *block.arguments], depth - 1)
                Sink(chance.sample(values, 2))
    return values


def randomly_named_module(seed):
    chance = random.Random(seed)
    module = Module.build()
    with module.block:
        fill_block(chance, [], 1)
        body = Routine("f").body
        entry, *others = [body.add_block([i32]) for _ in range(4)]
        # Blocks run in another order than they are printed, so uses precede definitions.
        order = [entry, *chance.sample(others, 3)]
        values = []
        for block, following in zip(order, [*order[1:], None], strict=True):
            with block:
                values = fill_block(chance, [*values, *block.arguments], 2)
                if following:
                    Jump(following, values[-1:])
                else:
                    Stop()
    for op in module.walk():
        blocks = [block for region in op.regions for block in region]
        for named in [*op.results, *blocks, *(a for block in blocks for a in block.arguments)]:
            named.name = chance.choice(NAMES)
    return module


@pytest.mark.parametrize("seed", range(20))
def test_any_names_give_text_that_means_the_same(seed, mlir_opt):
    module = randomly_named_module(seed)
    module.verify()
    assert parse(str(module)).is_equivalent(module)
    returned = mlir_opt(module.to_text(generic=True), "--allow-unregistered-dialect")
    assert parse(returned).is_equivalent(module)
