import pytest

from irkit.core import Builder, definitions_first

from .toy import Const, Scope, Sink, verified

NEST = """
toy.const 1 : i32
toy.scope {
  toy.const 2 : i32
  toy.scope { toy.const 3 : i32 }
}
toy.const 4 : i32
"""


def labels(ops):
    return [op.value.value if isinstance(op, Const) else op.name.split(".")[1] for op in ops]


def test_orders():
    module = verified(NEST)
    assert labels(module.walk()) == ["module", 1, "scope", 2, "scope", 3, 4]
    assert labels(module.walk(post_order=True)) == [1, 2, 3, "scope", "scope", 4, "module"]
    assert labels(module.walk(Const)) == [1, 2, 3, 4]
    assert labels(module.block.walk()) == labels(module.body.walk()) == labels(module.walk())[1:]


def test_erasing_the_current_op_skips_what_it_held():
    seen = []
    for op in verified(NEST).block.walk():
        seen += labels([op])
        op.erase()
    assert seen == [1, "scope", 4]


@pytest.mark.parametrize("post_order", [False, True])
def test_erasing_ops_ahead_and_around(post_order):
    module = verified(NEST)
    seen = []
    for op in module.walk(Const, post_order=post_order):
        seen += labels([op])
        if isinstance(op.parent_op, Scope):
            module.block.last.erase()
            op.parent_op.erase()
    assert seen == [1, 2]


@pytest.mark.parametrize("post_order", [False, True])
def test_new_and_moved_ops_do_not_prolong_a_walk(post_order):
    module = verified(NEST)
    seen = []
    for op in module.walk(post_order=post_order):
        if isinstance(op, Const | Sink):
            seen += labels([op])
            with Builder.after(op):
                Sink()
            module.block.insert(op)
    assert seen == [1, 2, 3, 4]


def test_definitions_come_first_whatever_the_order_of_blocks():
    module = verified("""
    toy.routine @f {
      toy.jump ^define
    ^use:
      toy.sink %a : i32
      toy.stop
    ^define:
      %a = toy.const 1 : i32
      toy.jump ^use
    }""")
    assert labels(definitions_first(module))[2:] == ["jump", 1, "jump", "sink", "stop"]
