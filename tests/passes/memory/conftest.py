"""Seeded programs that end, and that keep their variables in memory and repeat themselves."""

import itertools
import random

import pytest

LENGTH = 4
WINDOW = f"memref<{LENGTH}xi32, strided<[1], offset: ?>>"


class MemRefs:
    """The text of memory ops. A pointer is its name and its type."""

    parameter = WINDOW

    def __init__(self, writer):
        self.writer = writer

    def allocate(self, length):
        type = f"memref<{length}xi32>" if length > 1 else "memref<i32>"
        return self.writer.define(f"memref.alloca() : {type}"), type

    def index(self, index):
        if isinstance(index, int):
            return self.writer.define(f"arith.constant {index} : index")
        return self.writer.define(f"arith.index_cast {index} : i32 to index")

    def place(self, pointer, index):
        name, type = pointer
        return f"{name}[{'' if index is None else self.index(index)}] : {type}"

    def load(self, pointer, index):
        return self.writer.define(f"memref.load {self.place(pointer, index)}")

    def store(self, value, pointer, index):
        self.writer.line(f"memref.store {value}, {self.place(pointer, index)}")

    def window(self, pointer, start):
        name, type = pointer
        text = f"memref.subview {name}[{self.index(start)}] [{LENGTH}] [1] : {type} to {WINDOW}"
        return self.writer.define(text), WINDOW


class LLVMPointers:
    parameter = "!llvm.ptr"

    def __init__(self, writer):
        self.writer = writer

    def allocate(self, length):
        type = f"!llvm.array<{length} x i32>" if length > 1 else "i32"
        one = self.writer.define("llvm.mlir.constant(1 : i32) : i32")
        return self.writer.define(f"llvm.alloca {one} x {type} : (i32) -> !llvm.ptr"), type

    def address(self, pointer, index):
        name, type = pointer
        if index is None:
            return name
        first = "0, " if "array" in type else ""
        operands = "!llvm.ptr" if isinstance(index, int) else "!llvm.ptr, i32"
        element = type if first else "i32"
        return self.writer.define(
            f"llvm.getelementptr {name}[{first}{index}] : ({operands}) -> !llvm.ptr, {element}"
        )

    def load(self, pointer, index):
        return self.writer.define(f"llvm.load {self.address(pointer, index)} : !llvm.ptr -> i32")

    def store(self, value, pointer, index):
        self.writer.line(f"llvm.store {value}, {self.address(pointer, index)} : i32, !llvm.ptr")

    def window(self, pointer, start):
        return self.address(pointer, start), self.parameter


class Scope:
    def __init__(self, values=(), scalars=(), arrays=()):
        self.values, self.scalars, self.arrays = list(values), list(scalars), list(arrays)

    def inner(self, *values):
        return Scope([*self.values, *values], self.scalars, self.arrays)


class Writer:
    """Every number is an i32. `@emit` makes one visible from outside."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numbers = itertools.count()
        self.lines = ["func.func private @emit(i32)"]
        self.memory = self.random.choice([MemRefs, LLVMPointers])(self)
        self.expressions = []
        self.last_place = None, None

    def name(self):
        return f"%v{next(self.numbers)}"

    def line(self, text):
        self.lines.append(text)

    def define(self, text):
        name = self.name()
        self.line(f"{name} = {text}")
        return name

    def constant(self, value):
        return self.define(f"arith.constant {value} : i32")

    def pick(self, scope):
        return self.random.choice(self.random.choice([scope.values[:3], scope.values[-3:]]))

    def condition(self, scope):
        predicate = self.random.choice(["slt", "sgt", "ule", "uge", "ne"])
        return self.define(f"arith.cmpi {predicate}, {self.pick(scope)}, {self.pick(scope)} : i32")

    def statements(self, scope, depth, most=5):
        kinds = [self.arithmetic, self.load, self.store] * 4
        kinds += [self.emit, self.emit, self.copy, self.declare, self.alias, self.call]
        if depth:
            kinds += [self.conditional] * 3
            kinds += [self.counted_loop, self.while_loop, self.switch, self.region]
        for _ in range(self.random.randrange(most)):
            self.random.choice(kinds)(scope, depth - 1)
        return scope

    def arithmetic(self, scope, depth):
        known = [each for each in self.expressions if {*each[1:]} <= {*scope.values, 4}]
        if not known or self.random.random() < 0.3:
            operator = self.random.choice(["addi", "muli", "subi"] * 3 + ["divsi"])
            known = [(operator, self.pick(scope), self.random.choice([4, self.pick(scope)]))]
            self.expressions += known
        operator, lhs, rhs = self.random.choice(known[-3:])
        operands = [lhs, self.constant(4) if rhs == 4 else rhs]
        if self.random.random() < 0.2:
            operands.reverse()
        scope.values.append(self.define(f"arith.{operator} {', '.join(operands)} : i32"))

    def repeat(self, scope):
        """The same few ops in arms and after joins make partial redundancies."""
        if self.random.random() < 0.4:
            return
        pointer, index = self.last_place
        is_visible = pointer in scope.scalars + scope.arrays and not isinstance(index, str)
        if is_visible and self.random.random() < 0.4:
            scope.values.append(self.memory.load(pointer, index))
        else:
            self.arithmetic(scope, 0)
        self.emit(scope, 0)

    def emit_square(self, value):
        square = self.define(f"arith.muli {value}, {value} : i32")
        more = self.define(f"arith.addi {square}, {self.constant(4)} : i32")
        self.line(f"func.call @emit({more}) : (i32) -> ()")

    def place(self, scope):
        self.last_place = self.new_place(scope)
        return self.last_place

    def new_place(self, scope):
        chance = self.random.random()
        if chance < 0.5:
            return self.random.choice(scope.scalars), None
        index = self.random.choice([0, 0, 1, 3])
        if chance > 0.92:
            index = self.define(f"arith.andi {self.pick(scope)}, {self.constant(3)} : i32")
        return self.random.choice(scope.arrays), index

    def load(self, scope, depth):
        scope.values.append(self.memory.load(*self.place(scope)))

    def store(self, scope, depth):
        self.memory.store(self.pick(scope), *self.place(scope))

    def copy(self, scope, depth):
        value = self.memory.load(*self.place(scope))
        self.statements(scope, 0, most=2)
        self.memory.store(value, *self.place(scope))

    def emit(self, scope, depth):
        self.line(f"func.call @emit({scope.values[-1]}) : (i32) -> ()")

    def call(self, scope, depth):
        name, type = self.memory.window(self.random.choice(scope.arrays), 0)
        self.line(f"func.call @bump({name}) : ({type}) -> ()")

    def declare(self, scope, depth):
        length = self.random.choice([1, LENGTH + 1])
        self.new_variable(scope, length, is_written=self.random.random() < 0.9)

    def new_variable(self, scope, length, is_written=True):
        pointer = self.memory.allocate(length)
        (scope.arrays if length > 1 else scope.scalars).append(pointer)
        if is_written:
            for index in range(length) if length > 1 else [None]:
                self.memory.store(self.pick(scope), pointer, index)

    def alias(self, scope, depth):
        first, second = [self.random.choice(scope.arrays) for _ in range(2)]
        is_whole = first[1] != self.memory.parameter
        name, type = self.memory.window(first, self.random.randrange(2) if is_whole else 0)
        if self.random.random() < 0.3:
            other, _ = self.memory.window(second, 0)
            name = self.define(f"arith.select {self.condition(scope)}, {name}, {other} : {type}")
        scope.arrays.append((name, type))

    def body(self, scope, depth, closing, count=0, *arguments):
        inner = self.statements(scope.inner(*arguments), depth)
        self.repeat(inner)
        self.line(f"scf.yield {self.passed(inner, count)}" if count else "scf.yield")
        self.line(closing)

    def passed(self, scope, count):
        values = [self.pick(scope) for _ in range(count)]
        if self.random.random() < 0.4:
            self.emit_square(values[0])
        return ", ".join(values) + " : " + types(count)

    def two_results(self, text):
        names = [self.name(), self.name()]
        self.line(f"{', '.join(names)} = {text}")
        return names

    def conditional(self, scope, depth):
        condition, shape = self.condition(scope), self.random.randrange(3)
        if shape == 2:
            results = self.two_results(f"scf.if {condition} -> (i32, i32) {{")
            self.body(scope, depth, "} else {", 2)
            self.body(scope, depth, "}", 2)
            self.emit_square(results[0])
            scope.values += results
            return
        self.line(f"scf.if {condition} {{")
        if shape:
            self.body(scope, depth, "} else {")
        self.body(scope, depth, "}")
        self.repeat(scope)

    def switch(self, scope, depth):
        selector = self.define(f"arith.index_cast {self.pick(scope)} : i32 to index")
        self.line(f"scf.index_switch {selector} case 1 {{")
        for closing in ("} case 2 {", "} default {", "}"):
            self.body(scope, depth, closing)
        self.repeat(scope)

    def counted_loop(self, scope, depth):
        upper = self.define(f"arith.andi {self.pick(scope)}, {self.constant(3)} : i32")
        bounds = f"{self.constant(0)} to {upper} step {self.constant(1)}"
        counter, first, second = self.name(), self.name(), self.name()
        carried = f"iter_args({first} = {self.pick(scope)}, {second} = {self.pick(scope)})"
        results = self.two_results(f"scf.for {counter} = {bounds} {carried} -> (i32, i32) : i32 {{")
        self.body(scope, depth, "}", 2, counter, first, second)
        scope.values += results

    def while_loop(self, scope, depth):
        one, limit = self.constant(1), self.constant(self.random.randrange(4))
        count, again = self.name(), self.name()
        result = self.define(f"scf.while ({count} = {one}) : (i32) -> i32 {{")
        self.statements(scope.inner(count), depth)
        more = self.define(f"arith.cmpi slt, {count}, {limit} : i32")
        self.line(f"scf.condition({more}) {count} : i32 }} do {{ ^after({again}: i32):")
        self.statements(scope.inner(again), depth)
        self.line(f"scf.yield {self.define(f'arith.addi {again}, {one} : i32')} : i32 }}")
        scope.values.append(result)

    def region(self, scope, depth):
        result = self.define("scf.execute_region -> i32 {")
        self.blocks(scope, 0, "scf.yield")
        self.line("}")
        scope.values.append(result)

    def blocks(self, scope, depth, exit):
        """Any graph, with irreducible loops and unreachable blocks. Going back uses up fuel."""

        def jump(number, fuel, inner):
            return f"^b{number}({fuel}, {self.pick(inner)}, {self.pick(inner)} : {types(3)})"

        count = self.random.randint(2, 6)
        self.line(f"cf.br {jump(0, self.constant(2), scope)}")
        for number in range(count):
            fuel, first, second = self.name(), self.name(), self.name()
            self.line(f"^b{number}({fuel}: i32, {first}: i32, {second}: i32):")
            inner = scope.inner(first, second)
            self.repeat(inner)
            self.statements(inner, depth)
            kind = self.random.choice(["exit", "jump", "jump", "back", *["branch"] * 4])
            if kind == "exit" or number == count - 1:
                self.line(f"{exit} {inner.values[-1]} : i32")
                continue
            onward = jump(self.random.randrange(number + 1, count), fuel, inner)
            if kind == "jump":
                self.line(f"cf.br {onward}")
            elif kind == "branch":
                following = jump(number + 1, fuel, inner)
                self.line(f"cf.cond_br {self.condition(inner)}, {following}, {onward}")
            else:
                less = self.define(f"arith.subi {fuel}, {self.constant(1)} : i32")
                more = self.define(f"arith.cmpi sgt, {fuel}, {self.constant(0)} : i32")
                back = jump(self.random.randrange(number + 1), less, inner)
                self.line(f"cf.cond_br {more}, {back}, {onward}")

    def program(self):
        memory, type = self.memory, self.memory.parameter
        self.line(f"func.func private @bump(%p: {type}) {{")
        bumped = self.define(f"arith.addi {memory.load(('%p', type), 1)}, {self.constant(9)} : i32")
        memory.store(bumped, ("%p", type), 0)
        self.line("return }")

        self.line(f"func.func @f(%a: i32, %b: i32, %c: i32, %p: {type}, %q: {type}) -> i32 {{")
        scope = Scope(["%a", "%b", "%c"], arrays=[("%p", type), ("%q", type)])
        for length in (1, 1, LENGTH + 1):
            self.new_variable(scope, length)
        self.statements(scope, 2, most=10)
        self.blocks(scope, 1, "return")
        self.line("}")

        self.line("func.func @main(%a: i32, %b: i32, %c: i32) -> i32 {")
        scope = Scope(["%a", "%b", "%c"])
        self.new_variable(scope, LENGTH + 1)
        (p, _), (q, _) = [memory.window(scope.arrays[0], start) for start in (0, 1)]
        signature = f"({types(3)}, {type}, {type}) -> i32"
        result = self.define(f"func.call @f(%a, %b, %c, {p}, {q}) : {signature}")
        for index in range(LENGTH + 1):
            self.line(f"func.call @emit({memory.load(scope.arrays[0], index)}) : (i32) -> ()")
        self.line(f"return {result} : i32 }}")
        return "\n".join(self.lines)


def types(count):
    return ", ".join(["i32"] * count)


@pytest.fixture(scope="session")
def memory_program():
    """`memory_program(seed)` is the text of a module whose `@main` takes three i32s."""
    return lambda seed: Writer(seed).program()
