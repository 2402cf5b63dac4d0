"""Fields that are tuples keep their structure in text."""

import pytest

from irkit.core import Dialect, Op, Type, parse, parse_type

lists = Dialect("lists")


class Tile(Type, dialect=lists, name="tile", syntax="<{sizes}{?, {label}}>"):
    sizes: tuple[int | None, ...]
    label: str | None = None


class Groups(Type, dialect=lists, name="groups"):
    groups: tuple[tuple[int, ...], ...]


class Regroup(Op, dialect=lists, name="regroup", syntax="[{groups}] to [{sizes}]"):
    groups: tuple[tuple[int, ...], ...]
    sizes: tuple[int | None, ...]


@pytest.mark.parametrize(
    ("type", "text"),
    [
        (Tile((2, 3), "rows"), '!lists.tile<2, 3, "rows">'),
        (Tile((None, 3, None)), "!lists.tile<?, 3, ?>"),
        (Groups(((0, 1), (), (2,))), "!lists.groups<[[0, 1], [], [2]]>"),
    ],
)
def test_in_a_type(type, text):
    assert str(type) == text
    assert parse_type(text) is type


@pytest.mark.parametrize("generic", [False, True])
def test_in_an_op(generic):
    module = parse("lists.regroup [[0, 1], [2]] to [?, 4]")
    op = parse(module.to_text(generic=generic)).block.first
    assert (op.groups, op.sizes) == (((0, 1), (2,)), (None, 4))
