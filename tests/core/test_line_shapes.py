"""The parser makes an op directly from a line like one it has read. That must never show."""

import random

import pytest

from irkit.core import IRError, parse
from irkit.core.text.line_shapes import LineShapes

from . import toy  # noqa: F401 (defines the dialect)

LINES = [
    "{new} = toy.add {use}, {use} : i32",
    "{new} = toy.add {use}, {use} : i32 // {use} ^exit",
    "{new} = toy.add {use},\n {use} : i32",
    '{new} = "toy.mul"({use}, {use}) : (i32, i32) -> i32',
    '{new} = toy.const 1 : i32 {{text = "{use}"}}',
    "{new} = toy.const 1 : i32\n {{hot}}",
    "{new} = toy.const 1 : i32",
    '{new} = toy.const 1 : i32\n loc("f":1:1)',
    "{new}:1 = toy.source : i32",
    "toy.source : i32",
    "toy.sink",
    "toy.sink\n {use} : i32",
    "toy.sink {use} : i32",
    "toy.sink {use}#0 : i32 toy.sink",
    "toy.sink %pair#1 : i32",
    "toy.sink {use}, %late : i32, i32",
    "toy.scope {{\n toy.sink {use} : i32\n }}",
    "toy.jump ^{label}({use} : i32)\n^{label}({new}: i32):",
    "toy.fork ^exit, ^{label}\n^{label}:\n{new} = toy.source : i32",
]
MISTAKES = ["toy.sink %wide : i32", "toy.sink %missing : i32", "{use} = toy.const 1 : i32"]


def program(seed):
    chance = random.Random(seed)
    names = ["%pair"]
    lines = ["toy.routine @f {", "%pair:2, %wide = toy.source : i32, i32, i64"]
    templates = chance.choices(chance.sample(LINES, 4), k=30)
    for number, template in enumerate(templates + chance.sample(MISTAKES, seed % 2)):
        new = chance.choice(["%", "%v", "%v-"]) + str(number)
        while "{use}" in template:
            template = template.replace("{use}", chance.choice(names), 1)
        lines.append(template.format(new=new, label=f"b{number}"))
        names += [new] if "{new}" in template else []
    return "\n".join([*lines, "toy.stop", "^exit:", "%late = toy.source : i32", "toy.stop", "}"])


def reading(text):
    try:
        return parse(text, allow_unregistered=True).to_text(generic=True, locations=True)
    except IRError as error:
        return str(error)


@pytest.fixture
def assert_same_without_shapes(monkeypatch):
    def check(text):
        with monkeypatch.context() as patch:
            patch.setattr(LineShapes, "read_known_lines", lambda shapes: None)
            plain = reading(text)
        assert reading(text) == plain, text

    return check


def test_random_programs(assert_same_without_shapes):
    for seed in range(200):
        assert_same_without_shapes(program(seed))


@pytest.mark.parametrize(
    "lines",
    [
        ["%a = toy.source : i1", *['"x.op"(%a) {s = "%a"} : (i1) -> ()'] * 3],
        ['toy.sink {s = "%a"}'] * 3 + ['toy.sink {s = "%b"}'],
        ["toy.sink {s = #x.a<%a>}"] * 3 + ["toy.sink {s = #x.a<%b>}"],
        ["toy.source : i1 // %a"] * 3 + ["toy.source : i1 // %b"],
        ["toy.source : i1 // %a"] * 3 + ["toy.sink %a : i1"],
        ["toy.mention @a", "toy.mention @a", "toy.mention @a", "toy.mention @a", "::@b"],
        ["toy.source : i1"] * 4 + [", i8"],
        ["toy.sink"] * 4 + ["%a = toy.source : i1", "toy.sink", "%a : i1"],
        ["%a = toy.source : i1"] + ["toy.sink %a : i1"] * 3 + ["toy.sink %a#0 : i1"],
    ],
)
def test_lines_that_only_look_alike(lines, assert_same_without_shapes):
    assert_same_without_shapes("\n".join(lines) + "\n")
