"""Copies, and structural equality."""

import copy

import pytest

from irkit.core import Block, parse
from irkit.core.builtin import i32

from .toy import verified

PROGRAM = """
toy.routine @f {
^entry(%a: i32, %b: i32):
  toy.jump ^define(%a : i32)
^use:
  toy.scope { toy.sink %late : i32 }
  toy.fork ^use, ^define2
^define(%c: i32):
  %one = toy.const 1 : i32 {hot}
  %late = toy.add %c, %one : i32
  toy.jump ^use
^define2:
  toy.stop
}
"""


def test_a_clone_points_nowhere_into_its_original():
    original = verified(PROGRAM)
    clone = original.clone()
    assert clone.to_text(locations=True) == original.to_text(locations=True)
    for op in clone.walk():
        assert all(clone.contains(value.block.parent_op) for value in op.operands)
        assert all(clone.contains(block.parent_op) for block in op.successors)
    original.erase()
    clone.verify()


def test_the_mapping_is_used_and_grows():
    _, scope = verified("%a = toy.source : i32 toy.scope { %b = toy.add %a, %a : i32 }").block.ops
    add = scope.body.entry.first
    (other,) = Block([i32]).arguments
    mapping = {add.lhs: other}
    first = scope.clone(mapping).body.entry.first
    assert (first.operands, mapping[add.result]) == ((other, other), first.result)
    assert scope.clone().body.entry.first.operands == add.operands


def test_a_mapping_can_serve_twice():
    module = verified(PROGRAM)
    mapping = {}
    first = module.clone(mapping)
    second = module.clone(mapping)
    first.erase()
    second.verify()


def test_an_op_that_uses_its_own_result():
    original = verified("%a = toy.add %a, %a : i32").block.first
    clone = original.clone()
    assert clone.operands == (clone.result, clone.result)
    assert original.result.users == [original]


def test_the_copy_module_clones():
    module = verified(PROGRAM)
    for clone in (copy.copy(module), copy.deepcopy(module)):
        assert clone.is_equivalent(module)
        assert clone.block is not module.block


def test_names_and_locations_do_not_count():
    renamed = PROGRAM.replace("%late", "%0").replace("^use", "^bb7").replace("\n", "\n\n")
    assert parse(renamed).is_equivalent(parse(PROGRAM))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("@f", "@g"),
        ("toy.add", "toy.mul"),
        ("%c, %one", "%one, %c"),
        ("(%a : i32)", "(%b : i32)"),
        ("%b: i32", "%b: i64"),
        ("const 1", "const 2"),
        (" {hot}", ""),
        ("^use, ^define2", "^define2, ^use"),
        ("toy.stop", "toy.sink toy.stop"),
        ("toy.stop", "toy.stop ^more: toy.stop"),
        ("toy.sink %late : i32", "toy.sink"),
    ],
)
def test_any_other_difference_counts(old, new):
    original, changed = parse(PROGRAM), parse(PROGRAM.replace(old, new))
    assert not original.is_equivalent(changed)
    assert not changed.is_equivalent(original)


def test_unregistered_ops_differ_by_name():
    assert not verified('"x.a"() : () -> ()').is_equivalent(verified('"x.b"() : () -> ()'))
