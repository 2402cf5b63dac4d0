"""Seeded programs that end, with much control flow and many constants."""

import itertools
import random

import pytest

import irkit

BINARY = ["addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxui"]
PREDICATES = ["eq", "ne", "slt", "sge", "ult", "ugt"]


class Writer:
    """Every value is an i8. `@emit` makes one visible from outside."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numbers = itertools.count()
        self.lines = ["func.func private @emit(i8)"]
        self.functions = []

    def name(self):
        return f"%v{next(self.numbers)}"

    def define(self, text):
        name = self.name()
        self.lines.append(f"{name} = {text}")
        return name

    def constant(self, value, type="i8"):
        return self.define(f"arith.constant {value} : {type}")

    def pick(self, scope):
        if self.random.random() < 0.25:
            return self.constant(self.random.choice([0, 1, 1, 2, 7, -1, 100]))
        return self.random.choice(scope[-8:])

    def condition(self, scope):
        lhs, rhs = self.pick(scope), self.pick(scope)
        return self.define(f"arith.cmpi {self.random.choice(PREDICATES)}, {lhs}, {rhs} : i8")

    def passed(self, scope, count):
        return ", ".join([self.pick(scope) for _ in range(count)]) + " : " + types(count)

    def statements(self, scope, depth):
        kinds = [self.arithmetic] * 3 + [self.select, self.emit, self.call]
        if depth:
            kinds += [self.conditional, self.counted_loop, self.while_loop]
        scope = list(scope)
        for _ in range(self.random.randrange(4)):
            scope += self.random.choice(kinds)(scope, depth - 1)
        return scope

    def arithmetic(self, scope, depth):
        lhs, rhs = self.pick(scope), self.pick(scope)
        return [self.define(f"arith.{self.random.choice(BINARY)} {lhs}, {rhs} : i8")]

    def select(self, scope, depth):
        operands = f"{self.condition(scope)}, {self.pick(scope)}, {self.pick(scope)}"
        return [self.define(f"arith.select {operands} : i8")]

    def emit(self, scope, depth):
        self.lines.append(f"func.call @emit({self.pick(scope)}) : (i8) -> ()")
        return []

    def call(self, scope, depth):
        if not self.functions:
            return []
        arguments = f"{self.pick(scope)}, {self.pick(scope)}"
        callee = self.random.choice(self.functions)
        return self.two_results(f"func.call @{callee}({arguments}) : (i8, i8) -> (i8, i8)")

    def two_results(self, text):
        names = [self.name(), self.name()]
        self.lines.append(f"{', '.join(names)} = {text}")
        return names

    def body(self, scope, depth, closing):
        self.lines.append(f"scf.yield {self.passed(self.statements(scope, depth), 2)}")
        self.lines.append(closing)

    def conditional(self, scope, depth):
        results = self.two_results(f"scf.if {self.condition(scope)} -> (i8, i8) {{")
        self.body(scope, depth, "} else {")
        self.body(scope, depth, "}")
        return results

    def counted_loop(self, scope, depth):
        upper = self.define(f"arith.andi {self.pick(scope)}, {self.constant(7)} : i8")
        lower, step = (
            self.constant(self.random.randrange(2)),
            self.constant(self.random.randint(1, 3)),
        )
        counter, first, second = self.name(), self.name(), self.name()
        carried = f"iter_args({first} = {self.pick(scope)}, {second} = {self.pick(scope)})"
        results = self.two_results(
            f"scf.for {counter} = {lower} to {upper} step {step} {carried} -> (i8, i8) : i8 {{"
        )
        self.body([*scope, counter, first, second], depth, "}")
        return results

    def while_loop(self, scope, depth):
        one, limit = self.constant(1), self.constant(self.random.randrange(4))
        count, value = self.name(), self.name()
        carried = f"({count} = {one}, {value} = {self.pick(scope)})"
        results = self.two_results(f"scf.while {carried} : (i8, i8) -> (i8, i8) {{")
        more = self.define(f"arith.cmpi slt, {count}, {limit} : i8")
        self.lines.append(f"scf.condition({more}) {count}, {self.pick([*scope, value])} : i8, i8")
        count, value = self.name(), self.name()
        self.lines.append(f"}} do {{\n^after({count}: i8, {value}: i8):")
        following = self.define(f"arith.addi {count}, {one} : i8")
        value = self.pick(self.statements([*scope, count, value], depth))
        self.lines += [f"scf.yield {following}, {value} : i8, i8", "}"]
        return results

    def jump(self, number, fuel, scope):
        return f"^b{number}({fuel}, {self.pick(scope)}, {self.pick(scope)} : {types(3)})"

    def blocks(self, scope):
        """Any graph, irreducible ones too. An edge that goes back uses up fuel."""
        count = self.random.randint(2, 7)
        self.lines.append(f"cf.br {self.jump(0, self.constant(3), scope)}")
        for number in range(count):
            fuel, first, second = self.name(), self.name(), self.name()
            self.lines.append(f"^b{number}({fuel}: i8, {first}: i8, {second}: i8):")
            inner = [*scope[-2:], first, second]
            if self.random.random() < 0.5:
                inner = self.statements(inner, 1)
            kind = self.random.choice(["return", "jump", "branch", "branch", "back", "back"])
            if kind == "return" or number == count - 1:
                self.lines.append(f"return {self.passed(inner, 2)}")
                continue
            onward = self.jump(self.random.randrange(number + 1, count), fuel, inner)
            if kind == "jump":
                self.lines.append(f"cf.br {onward}")
            elif kind == "branch":
                other = self.jump(self.random.randrange(number + 1, count), fuel, inner)
                self.lines.append(f"cf.cond_br {self.condition(inner)}, {onward}, {other}")
            else:
                less = self.define(f"arith.subi {fuel}, {self.constant(1)} : i8")
                more = self.define(f"arith.cmpi sgt, {fuel}, {self.constant(0)} : i8")
                back = self.jump(self.random.randrange(number + 1), less, inner)
                self.lines.append(f"cf.cond_br {more}, {back}, {onward}")

    def function(self, name, visibility):
        self.lines.append(f"func.func {visibility} @{name}(%a: i8, %b: i8) -> (i8, i8) {{")
        scope = self.statements(["%a", "%b"], 2)
        if self.random.random() < 0.5:
            self.blocks(scope)
        else:
            self.lines.append(f"return {self.passed(scope, 2)}")
        self.lines.append("}")
        self.functions.append(name)


def types(count):
    return ", ".join(["i8"] * count)


@pytest.fixture(scope="session")
def random_program():
    """`random_program(seed)` is a module whose `@main` takes two i8s."""

    def build(seed):
        writer = Writer(seed)
        for number in range(writer.random.randrange(4)):
            writer.function(f"f{number}", "private")
        writer.function("main", "")
        module = irkit.parse("\n".join(writer.lines))
        module.verify()
        return module

    return build
