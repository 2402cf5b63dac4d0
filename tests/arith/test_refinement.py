"""Patterns refine small random programs on all inputs, and leave no more ops than MLIR's do."""

import itertools
import math
import random
import re

import pytest

import irkit
from irkit.core import POISON, UndefinedBehavior
from irkit.dialects.meaning import FloatPredicate, IntPredicate

INPUTS = {
    "i1": [False, True],
    "i3": range(-4, 4),
    "i5": range(-16, 16),
    "index": [0, 1, -1, 3, -4, 2**31, 2**63 - 1, -(2**63)],
    "f16": [0.0, -0.0, 1.0, -2.5, math.inf, -math.inf, math.nan],
}
CONSTANTS = {
    "i1": ["0", "1"],
    "i3": ["0", "1", "-1", "-1", "2", "3", "-4"],
    "i5": ["0", "1", "-1", "4", "15", "-16"],
    "i64": ["0", "-1", "5"],
    "index": ["0", "1", "-1", "2", "5", "4294967296"],
    "f16": ["0.0", "-0.0", "1.0", "2.5", "-3.0", "20.0", "0x7C00", "0xFC00", "0x7E00"],
    "f32": ["1.0", "0.1"],
    "f64": ["1.0"],
}
WRAPPING = ["addi", "subi", "muli", "shli"]
# A program draws on one or two of these, so that its ops have to do with each other.
FAMILIES = [
    "addi subi",
    "addi subi muli",
    "muli divsi divui remsi remui",
    "ceildivsi ceildivui floordivsi muli",
    "andi ori xori",
    "xori cmpi select",
    "shli shrsi shrui",
    "minsi maxsi",
    "minui maxui",
    "cmpi subi",
    "cast",
    "cast andi xori cmpi",
    "select",
    "addui_extended mulsi_extended mului_extended",
]
FLOAT_FAMILIES = [
    "addf subf negf",
    "mulf divf negf",
    "minimumf maximumf minnumf maxnumf",
    "cmpf select",
    "cast",
    "cmpf tofp",
]


class Program:
    def __init__(self, seed, type, poison=0.02):
        self.poison = poison
        self.random, self.type, self.lines = random.Random(seed), type, []
        self.parameters = {"%a": type, "%b": type, "%c": "i1", "%n": "i3"}
        self.values = {"i1": ["%c"], type: ["%a", "%b"]}
        self.used = set()
        families = FLOAT_FAMILIES if type == "f16" else FAMILIES
        self.names = " ".join(self.random.sample(families, self.random.choice([1, 1, 2]))).split()

    def define(self, expression, type, results=1):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name}:{results} = arith.{expression}")
        self.last = (f"{name}#0", type)
        self.values.setdefault(type, []).append(self.last[0])
        return name

    def operand(self, type, constant=0.3):
        if self.random.random() < constant or type not in self.values:
            name = f"%k{len(self.lines)}"
            literal = f"arith.constant {self.random.choice(CONSTANTS[type])}"
            self.lines.append(
                f"{name} = {'ub.poison' if self.chance(self.poison) else literal} : {type}"
            )
            return name
        values = self.values[type]
        value = values[-1] if self.chance(0.4) else self.random.choice(values)
        self.used.add(value)
        return value

    def chance(self, probability):
        return self.random.random() < probability

    def pair(self, type):
        return f"{self.operand(type, 0.15)}, {self.operand(type, 0.45)}"

    def add_cast(self, type):
        kinds = ["f16", "f32", "f64"] if type[0] == "f" else ["i1", "i3", "i5", "i64", "index"]
        target = self.random.choice([each for each in kinds if each != type])
        widens = kinds.index(target) > kinds.index(type)
        if type[0] == "f":
            names = ["extf" if widens else "truncf"]
        elif "index" in (type, target):
            names = ["index_cast", "index_castui"]
        else:
            names = ["extsi", "extui"] if widens else ["trunci"]
        name = self.random.choice(names)
        for _ in range(self.random.choice([1, 2])):
            self.define(f"{name} {self.operand(type, 0)} : {type} to {target}", target)

    def add_op(self):
        name = self.random.choice(self.names)
        type = self.last[1] if self.lines and self.chance(0.6) else self.type
        if (type[0] == "f") != (self.type[0] == "f"):
            type = self.type
        if name == "cast":
            self.add_cast(type)
        elif name == "negf":
            self.define(f"negf {self.operand(type, 0)} : {type}", type)
        elif name == "tofp":
            self.used.add("%n")
            self.define(f"{self.random.choice('su')}itofp %n : i3 to {type}", type)
        elif name == "select":
            self.define(f"select {self.operand('i1', 0.05)}, {self.pair(type)} : {type}", type)
        elif name.startswith("cmp"):
            predicate = self.random.choice([*(IntPredicate if name == "cmpi" else FloatPredicate)])
            self.define(f"{name} {predicate.name}, {self.pair(type)} : {type}", "i1")
        elif name.endswith("extended"):
            second = "i1" if name.startswith("add") else type
            types = f"{type}, i1" if name.startswith("add") else type
            defined = self.define(f"{name} {self.pair(type)} : {types}", type, results=2)
            if self.chance(0.5):
                self.last = (f"{defined}#1", second)
        else:
            flags = self.random.choice(["", "", "overflow<nsw>", "overflow<nuw>"])
            self.define(f"{name} {self.pair(type)} {flags * (name in WRAPPING)} : {type}", type)

    def text(self, name, op_count):
        for _ in range(op_count):
            self.add_op()
        value, type = self.last
        parameters = ", ".join(f"{p}: {t}" for p, t in self.parameters.items() if p in self.used)
        body = "\n  ".join([*self.lines, f"return {value} : {type}"])
        return f"func.func @{name}({parameters}) -> {type} {{\n  {body}\n}}\n"


def programs(type, count, first_seed=0):
    seeds = range(first_seed, first_seed + count)
    return "".join(Program(seed, type).text(f"f{seed}", 1 + seed % 4) for seed in seeds)


def functions_of(module):
    return {op.sym_name: op for op in module.walk() if op.name == "func.func"}


def assert_refines(before, pipeline):
    """Tells how many functions the pipeline changed."""
    after = before.clone()
    irkit.PassManager.parse(pipeline).run(after)
    old, new = (irkit.interpret(each, allow_poison=True) for each in (before, after))
    rewritten = functions_of(after)
    changed = [op for name, op in functions_of(before).items() if str(op) != str(rewritten[name])]
    for function in changed:
        name = function.sym_name
        for row in itertools.product(*(INPUTS[str(each.type)] for each in function.arguments)):
            try:
                expected = old[name](*row)
            except UndefinedBehavior:
                continue
            found = new[name](*row)
            assert expected is POISON or repr(found) == repr(expected), (
                f"for {row}\n{function}\ngives {expected}, but\n{rewritten[name]}\ngives {found}"
            )
    return len(changed)


@pytest.mark.parametrize(
    ("type", "count"), [("i1", 400), ("i3", 900), ("index", 300), ("f16", 400)]
)
def test_canonicalize_refines(type, count):
    assert assert_refines(irkit.parse(programs(type, count)), "canonicalize") > count / 2


# What random programs seldom hold. Each `(a|b)` is a choice, and every combination is tried.
RARE_PROGRAMS = [
    (
        "%a: i3, %b: i3",
        """%x = arith.(extsi|extui) %a : i3 to i5
           %y = arith.(extsi|extui) %b : i3 to i5
           %r = arith.(andi|ori|xori) %x, %y : i5""",
    ),
    (
        "%a: i3, %b: i3",
        """%x = arith.(extsi|extui) %a : i3 to i5
           %y = arith.(extsi|extui) %b : i3 to i5
           %r = arith.cmpi (eq|ne|slt|sge|ult|uge), %x, %y : i5""",
    ),
    (
        "%a: i5",
        """%x = arith.trunci %a overflow<(none|nsw|nuw)> : i5 to i3
           %r = arith.trunci %x : i3 to i2""",
    ),
    (
        "%a: i5",
        """%x = arith.(extsi|extui) %a : i5 to i8
           %r = arith.trunci %x : i8 to (i3|i5|i6)""",
    ),
    (
        "%a: i3, %b: i3",
        """%x = arith.muli %a, %b overflow<(none|nsw|nuw)> : i3
           %r = arith.(divsi|divui|remsi|remui|ceildivsi|floordivsi) %x, %b : i3""",
    ),
    (
        "%a: i3",
        """%k = arith.constant (-1|2) : i3
           %x = arith.xori %a, %k : i3
           %r = arith.(andi|ori) (%x, %a|%a, %x) : i3""",
    ),
    (
        "%a: i3, %b: i3",
        """%c = arith.cmpi (eq|ne|ule), %a, %b : i3
           %r = arith.select %c, (%a, %b|%b, %a) : i3""",
    ),
    (
        "%c: i1, %a: i3, %b: i3",
        """%true = arith.constant true
           %not = arith.xori %c, %true : i1
           %x = arith.select (%c|%not), %a, %b : i3
           %r = arith.select %c, (%x, %a|%b, %x) : i3""",
    ),
    (
        "%c: i1",
        """%x = arith.constant (0|1|-1) : i3
           %y = arith.constant (0|1|-1) : i3
           %r = arith.select %c, %x, %y : i3""",
    ),
    (
        "%c: i1",
        """%x = arith.constant (true|false)
           %y = arith.constant (true|false)
           %r = arith.select %c, %x, %y : i1""",
    ),
    (
        "%a: f16",
        """%x = arith.extf %a : f16 to f64
           %r = arith.truncf %x (upward|) : f64 to (bf16|f32|f16|f8E5M2)""",
    ),
]


def combinations(template):
    pieces = re.split(r"\((.*?)\)", template)
    return map("".join, itertools.product(*(piece.split("|") for piece in pieces)))


@pytest.mark.parametrize(("parameters", "template"), RARE_PROGRAMS)
def test_canonicalize_refines_rare_programs(parameters, template):
    functions = []
    for number, body in enumerate(combinations(template)):
        type = "i1" if "%r = arith.cmpi" in body else body.split()[-1]
        signature = f"@f{number}({parameters}) -> {type}"
        functions.append(f"func.func {signature} {{ {body}\nreturn %r : {type} }}")
    assert assert_refines(irkit.parse("\n".join(functions)), "canonicalize") > 0


def test_patterns_hold_where_an_index_has_32_bits():
    # Compiled code cannot say where it is undefined, so these programs never are.
    texts = (Program(seed, "index", poison=0).text(f"f{seed}", 3) for seed in range(400))
    defined = [text for text in texts if not re.search(r"div|rem|sh[lr]|overflow", text)]
    before = irkit.parse(f"module attributes {{irkit.index_width = 32}} {{ {''.join(defined)} }}")
    after = before.clone()
    irkit.PassManager.parse("canonicalize,reduce-strength").run(after)
    old, new = (irkit.jit(each, opt_level=0) for each in (before, after))
    inputs = {**INPUTS, "index": [0, 1, -1, 3, 2**31 - 1, -(2**31)]}
    for name, function in functions_of(before).items():
        for row in itertools.product(*(inputs[str(each.type)] for each in function.arguments)):
            assert new[name](*row) == old[name](*row), f"for {row}\n{function}"


@pytest.mark.parametrize("type", ["i3", "f16"])
def test_canonicalize_refines_the_llvm_dialect(type):
    module = irkit.parse(programs(type, 200, first_seed=1000))
    irkit.PassManager.parse("convert-arith-to-llvm,reconcile-unrealized-casts").run(module)
    assert assert_refines(module, "canonicalize") > 100


@pytest.mark.parametrize("type", ["i3", "index", "f16"])
def test_no_more_ops_are_left_than_by_mlir(mlir_opt, type):
    # mlir-opt crashes on some programs with poison.
    text = "".join(Program(seed, type, poison=0).text(f"f{seed}", 8) for seed in range(300))
    ours, theirs = irkit.parse(text), irkit.parse(mlir_opt(text, "--canonicalize", "--cse"))
    irkit.PassManager.parse("canonicalize,cse").run(ours)
    assert len(list(ours.walk())) <= 1.02 * len(list(theirs.walk()))


@pytest.mark.parametrize(
    ("type", "constants"),
    [
        ("i1", [0, 1]),
        ("i3", range(8)),
        ("i5", range(32)),
        ("index", [2, 3, 7, 8, -1, 2**30, 2**40]),
    ],
)
def test_reduce_strength_refines(type, constants):
    names = ["muli", "divsi", "divui", "remsi", "remui", "floordivsi", "ceildivsi", "ceildivui"]
    functions = [
        f"""func.func @f{number}(%a: {type}) -> {type} {{
              %k = arith.constant {constant} : {type}
              %r = arith.{name} %a, %k : {type}
              return %r : {type}
            }}"""
        for number, (name, constant) in enumerate(itertools.product(names, constants))
    ]
    changed = assert_refines(irkit.parse("\n".join(functions)), "reduce-strength")
    assert (changed > 0) == (type != "i1")
