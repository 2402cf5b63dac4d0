"""Seeded programs that end, and are mostly control flow."""

import random

SIGNATURE = "(%a: i32, %b: i32, %p: i1, %m: memref<4xi32>, %n: memref<4xi32>) -> i32"
MEMORY = "memref<4xi32>"


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        self.count = 0
        self.scope = {"i32": ["%a", "%b"], "i1": ["%p"]}

    def fresh(self):
        self.count += 1
        return f"%v{self.count}"

    def define(self, text):
        name = self.fresh()
        self.lines.append(f"{name} = {text}")
        return name

    def constant(self, value, type="i32"):
        return self.define(f"arith.constant {value} : {type}")

    def number(self):
        if self.random.random() < 0.15:
            return self.constant(self.random.randint(-2, 5))
        values = self.scope["i32"]
        return self.random.choice(values[-4:] if self.random.random() < 0.7 else values)

    def numbers(self, count):
        return [self.number() for _ in range(count)]

    def condition(self):
        roll = self.random.random()
        if roll < 0.1:
            return self.constant(self.random.randint(0, 1), "i1")
        if roll < 0.4:
            return self.random.choice(self.scope["i1"][-3:])
        if roll < 0.5:
            positive = self.random.choice(self.scope["i1"][-2:])
            return self.define(f"arith.xori {positive}, {self.constant(1, 'i1')} : i1")
        predicate = self.random.choice(["slt", "ugt", "eq", "sge"])
        test = self.define(f"arith.cmpi {predicate}, {self.number()}, {self.number()} : i32")
        self.scope["i1"].append(test)
        return test

    def small(self):
        """A number from 0 to 3, constant or not."""
        if self.random.random() < 0.5:
            return self.constant(self.random.randint(0, 3))
        return self.define(f"arith.andi {self.number()}, {self.constant(3)} : i32")

    def index(self):
        return self.define(f"arith.index_cast {self.small()} : i32 to index")

    def straight_op(self):
        roll = self.random.random()
        memory = self.random.choice(["%m", "%n", "%local"])
        if roll < 0.12:
            self.lines.append(f"memref.store {self.number()}, {memory}[{self.index()}] : {MEMORY}")
            return
        if roll < 0.27:
            text = f"memref.load {memory}[{self.index()}] : {MEMORY}"
        elif roll < 0.29:
            text = f"arith.divui {self.number()}, {self.number()} : i32"
        else:
            name = self.random.choice(["addi", "muli", "xori", "addi"])
            text = f"arith.{name} {self.number()}, {self.number()} : i32"
        self.scope["i32"].append(self.define(text))

    def start(self):
        self.lines.append(f"%local = memref.alloca() : {MEMORY}")
        self.lines.append(f"memref.copy %m, %local : {MEMORY} to {MEMORY}")

    def finish(self):
        total = self.number()
        for value in self.scope["i32"][-3:]:
            total = self.define(f"arith.addi {total}, {value} : i32")
        self.lines.append(f"return {total} : i32")

    def function(self, name):
        return "\n".join([f"func.func @{name}{SIGNATURE} {{", *self.lines, "}", ""])


def types(count):
    return ", ".join(["i32"] * count)


def typed(values):
    return f"{', '.join(values)} : {types(len(values))}" if values else ""


class Structured(Writer):
    def statements(self, depth, most=4):
        holders = [self.if_, self.if_, self.if_, self.for_, self.for_, self.while_]
        holders += [self.index_switch, self.execute_region, self.parallel]
        for _ in range(self.random.randint(0, most)):
            if depth and self.random.random() < 0.4:
                self.holder(self.random.choice(holders), depth - 1)
            else:
                self.straight_op()

    def holder(self, write, depth):
        count, name = self.random.randint(0, 3), self.fresh()
        write(f"{name}:{count} = " if count else "", count, depth)
        self.scope["i32"] += [f"{name}#{number}" for number in range(count)]

    def body(self, depth, count, arguments=(), end="scf.yield {}", first=None):
        outer = {type: list(values) for type, values in self.scope.items()}
        self.scope["i32"] += arguments
        self.statements(depth)
        values = self.numbers(count) if first is None else [first, *self.numbers(count - 1)]
        self.lines.append(end.format(typed(values)))
        self.scope = outer

    def if_(self, results, count, depth):
        self.lines.append(f"{results}scf.if {self.condition()} -> ({types(count)}) {{")
        self.body(depth, count)
        if count or self.random.random() < 0.5:
            self.lines.append("} else {")
            self.body(depth, count)
        self.lines.append("}")

    def for_(self, results, count, depth):
        lower = self.constant(0) if self.random.random() < 0.7 else self.small()
        bounds = f"{lower} to {self.small()} step {self.constant(self.random.choice([1, 1, 2]))}"
        counter, carried = self.fresh(), [self.fresh() for _ in range(count)]
        inits = ", ".join(f"{argument} = {self.number()}" for argument in carried)
        carrying = f"iter_args({inits}) -> ({types(count)})" if count else ""
        self.lines.append(f"{results}scf.for {counter} = {bounds} {carrying} : i32 {{")
        self.body(depth, count, [counter, *carried])
        self.lines.append("}")

    def while_(self, results, count, depth):
        if not count:
            return
        limit, one = self.small(), self.constant(1)
        before, after = ([self.fresh() for _ in range(count)] for _ in range(2))
        values = [self.constant(0), *self.numbers(count - 1)]
        inits = ", ".join(map("{} = {}".format, before, values))
        self.lines.append(f"{results}scf.while ({inits}) : ({types(count)}) -> ({types(count)}) {{")
        test = self.define(f"arith.cmpi slt, {before[0]}, {limit} : i32")
        self.body(0, count, before, f"scf.condition({test}) {{}}", first=before[0])
        self.lines.append(f"}} do {{\n^bb0({', '.join(f'{each}: i32' for each in after)}):")
        self.body(depth, count, after, first=self.define(f"arith.addi {after[0]}, {one} : i32"))
        self.lines.append("}")

    def index_switch(self, results, count, depth):
        arrow = f"-> {types(count)}" if count else ""
        self.lines.append(f"{results}scf.index_switch {self.index()} {arrow}")
        for label in [*(f"case {n}" for n in self.random.sample(range(4), 2)), "default"]:
            self.lines.append(f"{label} {{")
            self.body(depth, count)
            self.lines.append("}")

    def execute_region(self, results, count, depth):
        condition = self.condition()
        self.lines.append(f"{results}scf.execute_region -> ({types(count)}) {{")
        if self.random.random() < 0.5:
            self.lines.append(f"cf.cond_br {condition}, ^one, ^other\n^one:")
            self.body(depth, count)
            self.lines.append("^other:")
        self.body(depth, count)
        self.lines.append("}")

    def parallel(self, results, count, depth):
        zero, one = self.constant(0, "index"), self.constant(1, "index")
        row, column = self.fresh(), self.fresh()
        grid = f"({zero}, {zero}) to ({self.index()}, {self.index()}) step ({one}, {one})"
        inits = f"init ({', '.join(self.numbers(count))}) -> ({types(count)})" if count else ""
        self.lines.append(f"{results}scf.parallel ({row}, {column}) = {grid} {inits} {{")
        position = self.define(f"arith.addi {row}, {column} : index")
        position = self.define(f"arith.index_cast {position} : index to i32")
        total = (
            "{{ ^bb0(%x: i32, %y: i32): %z = arith.addi %x, %y : i32\nscf.reduce.return %z : i32 }}"
        )
        end = f"scf.reduce({{}}) {', '.join([total] * count)}" if count else "scf.reduce"
        self.body(depth, count, [position], end)
        self.lines.append("}")


def structured_program(seed, name="f"):
    writer = Structured(seed)
    writer.start()
    for _ in range(3):
        writer.statements(depth=3)
    writer.finish()
    return writer.function(name)


class Graph(Writer):
    """Any block may go to any other. Each backward edge spends some of a small supply of fuel."""

    def __init__(self, seed, size):
        super().__init__(seed)
        self.size = size
        self.counts = [self.random.randint(0, 2) for _ in range(size)]

    def edge(self, number, fuel):
        return f"^b{number}({typed([fuel, *self.numbers(self.counts[number])])})"

    def forward(self, number, fuel):
        return self.edge(min(number + self.random.choice([1, 1, 2, 3]), self.size - 1), fuel)

    def block(self, number):
        fuel, arguments = self.fresh(), [self.fresh() for _ in range(self.counts[number])]
        self.lines.append(f"^b{number}({', '.join(f'{v}: i32' for v in [fuel, *arguments])}):")
        self.scope["i32"] += arguments
        for _ in range(self.random.randint(0, 3)):
            self.straight_op()
        if number == self.size - 1:
            self.finish()
        else:
            self.lines.append(self.branch(number, fuel))

    def branch(self, number, fuel):
        roll = self.random.random()
        if roll < 0.25:
            return f"cf.br {self.forward(number, fuel)}"
        if roll < 0.65:
            targets = f"{self.forward(number, fuel)}, {self.forward(number, fuel)}"
            return f"cf.cond_br {self.condition()}, {targets}"
        if roll < 0.8:
            cases = ", ".join(
                f"{label}: {self.forward(number, fuel)}" for label in ["default", 0, 2]
            )
            return f"cf.switch {self.small()} : i32, [{cases}]"
        rest = self.define(f"arith.subi {fuel}, {self.constant(1)} : i32")
        has_fuel = self.define(f"arith.cmpi sgt, {rest}, {self.constant(0)} : i32")
        back = self.edge(max(number - self.random.randint(0, 3), 0), rest)
        return f"cf.cond_br {has_fuel}, {back}, {self.forward(number, rest)}"


def graph_program(seed, size=12, name="f"):
    writer = Graph(seed, size)
    writer.start()
    for _ in range(3):
        writer.straight_op()
    writer.lines.append(f"cf.br {writer.edge(0, writer.constant(4))}")
    shared = writer.scope
    for number in range(size):
        writer.scope = {type: list(values) for type, values in shared.items()}
        writer.block(number)
        if number == 0:
            shared = writer.scope
    return writer.function(name)
