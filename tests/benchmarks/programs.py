"""Seeded programs of a given size, in three shapes.

About one op in seven is a constant, half of them different from all others. Nearly every value
is used, some ops repeat an earlier one, and some have an identity or constant operands.
"""

import random

SHAPES = ("functions", "block", "cfg")

TYPES = ("i32", "i64", "f32")
INTEGER_OPS = ("addi", "addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minui")
FLOAT_OPS = ("addf", "subf", "mulf", "divf")
PARAMETERS = {"i32": "%x", "i64": "%y", "f32": "%z"}
SIGNATURE = "(%x: i32, %y: i64, %z: f32) -> (i32, i64, f32)"
RESULT_TYPES = "i32, i64, f32"


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        self.op_count = 0
        self.next_name = 0
        self.start_scope(PARAMETERS.values())

    def start_scope(self, values):
        self.recent = {type: [value] for type, value in zip(TYPES, values, strict=True)}
        self.unused = {type: [] for type in TYPES}
        self.expressions = []

    def name(self):
        self.next_name += 1
        return f"%v{self.next_name}" if self.next_name % 4 == 0 else f"%{self.next_name}"

    def emit(self, line):
        self.lines.append("  " + line)
        self.op_count += 1

    def define(self, expression):
        name = self.name()
        self.emit(f"{name} = {expression}")
        return name

    def operand(self, type, other=None):
        """Rarely the `other` operand again: `x - x` turns all that follows into constants."""
        unused = self.unused[type]
        if unused and unused[0] != other and self.random.random() < 0.8:
            return unused.pop(0)
        choices = [*self.recent[type][-8:], PARAMETERS[type]]
        if self.random.random() < 0.95:
            choices = [value for value in choices if value != other] or choices
        return self.random.choice(choices)

    def constant(self, type):
        is_small = self.random.random() < 0.5
        number = self.random.randrange(4) if is_small else self.random.randrange(1_000_000)
        return self.define(f"arith.constant {number}{'.5' if type == 'f32' else ''} : {type}")

    def statement(self):
        type, kind = self.random.choice(TYPES), self.random.random()
        if kind < 0.06 and self.expressions:
            type, expression = self.random.choice(self.expressions[-20:])
        else:
            lhs = self.constant(type) if kind > 0.98 else self.operand(type)
            rhs = self.constant(type) if kind > 0.82 else self.operand(type, lhs)
            if 0.06 <= kind < 0.14 and type != "f32":
                predicate = self.random.choice(("slt", "ugt", "eq", "sge"))
                condition = self.define(f"arith.cmpi {predicate}, {lhs}, {rhs} : {type}")
                expression = f"arith.select {condition}, {self.operand(type, rhs)}, {rhs} : {type}"
            else:
                name = self.random.choice(FLOAT_OPS if type == "f32" else INTEGER_OPS)
                expression = f"arith.{name} {lhs}, {rhs} : {type}"
            self.expressions.append((type, expression))
        result = self.define(expression)
        self.recent[type].append(result)
        self.unused[type].append(result)
        # Effects keep an `x * 0` from making all that came before it dead.
        if self.random.random() < 0.04:
            self.emit(f"func.call @use_{type}({result}) : ({type}) -> ()")

    def statements(self, op_count):
        end = self.op_count + op_count
        while self.op_count < end:
            self.statement()

    def summaries(self):
        """One value of each type, which depends on all that are unused."""
        values = []
        for type in TYPES:
            value, *others = self.unused[type] or self.recent[type][-1:]
            for other in others:
                add = "addf" if type == "f32" else "addi"
                value = self.define(f"arith.{add} {value}, {other} : {type}")
            values.append(value)
        return values

    def loop(self):
        inits = self.summaries()
        lower = self.define("arith.constant 0 : i32")
        step = self.define("arith.constant 1 : i32")
        result, counter, *carried = (self.name() for _ in range(5))
        pairs = ", ".join(f"{new} = {old}" for new, old in zip(carried, inits, strict=True))
        self.emit(
            f"{result}:3 = scf.for {counter} = {lower} to %x step {step} "
            f"iter_args({pairs}) -> ({RESULT_TYPES}) : i32 {{"
        )
        self.start_scope(carried)
        self.unused = {type: [value] for type, value in zip(TYPES, carried, strict=True)}
        self.unused["i32"].append(counter)
        self.statements(25)
        self.emit(f"scf.yield {', '.join(self.summaries())} : {RESULT_TYPES}")
        self.lines.append("  }")
        self.start_scope([f"{result}#{number}" for number in range(3)])

    def open_function(self, name):
        self.next_name = 0
        self.emit(f"func.func @{name}{SIGNATURE} {{")
        self.start_scope(PARAMETERS.values())

    def close_function(self):
        self.emit(f"return {', '.join(self.summaries())} : {RESULT_TYPES}")
        self.lines.append("}")

    def label(self, number):
        arguments = [self.name() for _ in TYPES]
        typed = ", ".join(f"{name}: {type}" for name, type in zip(arguments, TYPES, strict=True))
        self.lines.append(f"^bb{number}({typed}):")
        self.start_scope(arguments)
        self.unused = {type: [value] for type, value in zip(TYPES, arguments, strict=True)}


def many_functions(writer, op_count):
    while writer.op_count < op_count:
        writer.open_function(f"f{writer.op_count}")
        writer.statements(35)
        writer.loop()
        writer.statements(25)
        writer.close_function()


def one_block(writer, op_count):
    writer.open_function("main")
    writer.statements(op_count)
    writer.close_function()


def one_cfg(writer, op_count):
    """Each block goes to the next, and most also to one nearby, forward or back."""
    writer.open_function("main")
    blocks = op_count // 17
    for number in range(1, blocks + 1):
        writer.statements(13)
        values = writer.summaries()
        passed = f"({', '.join(values)} : {RESULT_TYPES})"
        other = min(max(number + writer.random.choice((-4, -2, 1, 2, 3)), 1), blocks)
        if writer.random.random() < 0.25 or other == number:
            writer.emit(f"cf.br ^bb{number}{passed}")
        else:
            condition = writer.define(f"arith.cmpi slt, %x, {writer.constant('i32')} : i32")
            writer.emit(f"cf.cond_br {condition}, ^bb{number}{passed}, ^bb{other}{passed}")
        writer.label(number)
    writer.close_function()


def generate(shape, op_count, seed=0):
    writer = Writer(seed)
    for type in TYPES:
        writer.emit(f"func.func private @use_{type}({type})")
    {"functions": many_functions, "block": one_block, "cfg": one_cfg}[shape](writer, op_count)
    return "\n".join(writer.lines) + "\n"
