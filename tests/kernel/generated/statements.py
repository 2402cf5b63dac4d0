"""Random statements that are free of races."""

import enum
import itertools
from typing import NamedTuple

from expressions import BOOL, COMPARISONS, WEAK


class Together(enum.IntEnum):
    """Which live units are sure to run a statement together."""

    UNIT = 0
    PLANE = 1
    CUBE = 2


class Context(NamedTuple):
    """`loop` says who stays together in the innermost loop, which a jump must not spoil."""

    together: Together
    depth: int
    loop: Together | None = None


def indented(lines):
    return [f"    {line}" for line in lines]


class Statements:
    """Those that plain Python can run too. The method for each kind gives lines."""

    def __init__(self, expressions):
        self.expressions = expressions
        self.random = expressions.random
        self.pick = expressions.pick
        self.numbers = itertools.count()

    def block(self, context, most=3):
        count = self.random.randint((most + 1) // 2, most)
        return [line for _ in range(count) for line in self.pick(*self.kinds(context))(context)]

    def kinds(self, context):
        choices = [self.assignment] * 4 + [self.store] * 2 + [self.swap, self.call]
        choices += [self.guarded_read] * 3 + [self.view, self.view, self.scratch]
        if context.depth > 0:
            choices += [self.conditional] * 3 + [self.for_loop] * 2 + [self.while_loop] * 2
            choices += [self.match]
        if self.random.random() < 0.4:
            choices += [self.early_return]
        if context.loop is not None and context.loop <= context.together:
            choices += [self.jump] * 4
        if context.together is Together.CUBE:
            choices += [self.uniform_assignment]
        return choices

    def variable(self, *types):
        variables = self.expressions.variables.items()
        return self.pick(*[each for each in variables if not types or each[1] in types])

    def assignment(self, context):
        name, type = self.variable()
        value = self.expressions.of(type)
        if type == WEAK:
            return [self.pick(f"{name} = {value} % 97", f"{name} += {value} & 3")]
        operator = "=" if type == BOOL else self.pick("=", "+=", "-=", "*=")
        return [f"{name} {operator} {value}"]

    def uniform_assignment(self, context):
        return [f"k = ({self.expressions.uniform()} + 1) % 11"]

    def swap(self, context):
        return [self.pick("w, v = v, w", "f, e = e, f + e", "a, w = a + a, v")]

    def call(self, context):
        type = self.expressions.variables["f"]
        arguments = f"x, {self.expressions.of(WEAK, 1)}, {self.expressions.of(type, 1)}"
        return [f"w, f = helper({arguments})"]

    def store(self, context):
        array = self.pick("io", "twin", "own", "out")
        if array == "out":
            column = self.expressions.index("3")
            return [f"out[g, {column}] = {self.expressions.of(self.expressions.variables['e'])}"]
        value = self.expressions.of(self.expressions.arrays[array])
        return [f"{self.expressions.element(array)} {self.pick('=', '=', '+=')} {value}"]

    def guarded_read(self, context, slack=0):
        """An access whose check the compiler may remove. With `slack`, it may be just outside."""
        offset = self.pick("0", "0", "1", "3", "-1", "-2", "n", "w", "k")
        position = self.pick("g", "g", "u", "2 * u", "len(x) - u", "ik.ABSOLUTE_POS_X")
        low, high = self.pick((-slack, "len(x)"), (0, f"len(x) + {slack}"))
        add = f"    e += ik.{self.expressions.variables['e']}(x[at])"
        matrix = add.replace("x[at]", "m[ik.UNIT_POS_Y, at]")
        return self.pick(
            [f"at = {position} + {offset}", f"if {low} <= at < {high}:", add],
            [f"at = {position} + {offset}", f"if not (at < {low} or at >= {high}):", add],
            [f"for at in range(u + {low}, {high}, ik.CUBE_DIM * ik.CUBE_COUNT):", add],
            [f"for at in range(max(g - 2, {low}), min(g + 2, {high})):", add],
            [f"for at in range({high} - 1, max({low} - 1, len(x) - 4), -1):", add],
            [
                f"at = ik.UNIT_POS_X + {offset}",
                f"if ik.UNIT_POS_Y < len(m) and {low} <= at < m.shape[1] + {slack}:",
                matrix,
            ],
        )

    def view(self, context):
        """An array that is itself a value, which may differ from unit to unit."""
        name, type = f"view{next(self.numbers)}", self.expressions.variables["e"]
        start, stop = self.number(Together.UNIT), self.number(self.narrowed(context))
        condition = self.condition(self.narrowed(context))
        made = self.pick(
            f"x[{start} % len(x) :]",
            f"x[{start} % 7 - 3 : {stop} : {self.pick(1, 2, -1, -2)}]",
            f"m[{start} % len(m)]",
            f"m[:, {start} % m.shape[1]]",
            f"x[1:] if {condition} else x[::-1]",
            f"out[g] if {condition} else out[g, 1:]",
        )
        read = f"ik.{type}({name}[{self.expressions.index(f'len({name})')}])"
        return [f"{name} = {made}", f"if len({name}):", f"    e += {read} + len({name}) % 8"]

    def scratch(self, context):
        name, type = f"scratch{next(self.numbers)}", self.expressions.variables["a"]
        row, column = self.expressions.index("2"), self.expressions.index("3")
        return [
            f"{name} = ik.local(ik.{type}, (2, 3))",
            "for cell in range(6):",
            f"    {name}[cell // 3, cell % 3] = a + cell",
            f"{name}[{row}][1] ^= {self.expressions.of(type, 1)}",
            f"a = {name}[1, {column}]",
        ]

    def narrowed(self, context):
        """Who stays together under a new condition or in a new loop."""
        allowed = [each for each in Together if each <= context.together]
        return self.pick(*allowed, context.together, Together.UNIT)

    def number(self, together):
        if together is Together.UNIT:
            return self.expressions.of(WEAK, 1)
        uniform = self.expressions.uniform()
        return uniform if together is Together.CUBE else f"({uniform} + ik.PLANE_POS)"

    def condition(self, together):
        if together is Together.UNIT:
            return self.expressions.of(BOOL)
        return f"{self.number(together)} % {self.pick(2, 3)} {self.pick(*COMPARISONS)} 1"

    def conditional(self, context):
        inner = Context(self.narrowed(context), context.depth - 1, context.loop)
        lines = [f"if {self.condition(inner.together)}:", *indented(self.block(inner))]
        if self.random.random() < 0.2:
            lines += [f"elif {self.condition(inner.together)}:", *indented(self.block(inner, 2))]
        if self.random.random() < 0.5:
            lines += ["else:", *indented(self.block(inner, 2))]
        elif self.random.random() < 0.15:
            lines += ["else:", "    return"]
        return lines

    def match(self, context):
        inner = Context(self.narrowed(context), context.depth - 1, context.loop)
        lines = []
        for pattern in ["0", "1 | 3", "_"][: self.pick(2, 3)]:
            lines += [f"case {pattern}:", *indented(self.block(inner, 1))]
        return [f"match {self.number(inner.together)} % 5:", *indented(lines)]

    def loop_body(self, context, together, counter):
        self.expressions.counters.append(counter)
        body = self.block(Context(together, context.depth - 1, together))
        self.expressions.counters.pop()
        return indented(body)

    def for_loop(self, context):
        together, counter = self.narrowed(context), f"i{next(self.numbers)}"
        first, second = f"{self.number(together)} % 4", f"{self.number(together)} % 5"
        values = self.pick(
            f"range({second})",
            f"range({first}, {second})",
            f"range({first}, 5, {self.pick(2, 3)})",
            f"range({second}, {first} - 2, {self.pick(-1, -2)})",
            f"range({first}, {second}, {self.number(together)} % 3 * 2 - 1)",
            self.pick("range(3)", "(4, 1)"),
        )
        return [f"for {counter} in {values}:", *self.loop_body(context, together, counter)]

    def while_loop(self, context):
        together, counter = self.narrowed(context), f"j{next(self.numbers)}"
        test = f"{counter} < {self.number(together)} % 5"
        if self.random.random() < 0.3:
            test = f"{counter} < 4 and {self.condition(together)}"
        head = [f"while {test}:", f"    {counter} += 1"]
        if self.random.random() < 0.25:
            head = ["while True:", f"    if not ({test}):", "        break", head[1]]
        return [f"{counter} = 0", *head, *self.loop_body(context, together, counter)]

    def jump(self, context):
        return [f"if {self.condition(context.loop)}:", f"    {self.pick('break', 'continue')}"]

    def early_return(self, context):
        return [f"if {self.expressions.of(WEAK, 1)} % {self.pick(5, 7, 11)} == 3:", "    return"]

    def faults(self):
        """Statements that may fault. A kernel gets only one, so it is known which is raised."""
        number = self.expressions.of(WEAK, 1)
        return [
            [f"w = int(ik.i8(x[{number}]))"],
            [f"out[g, {number} % 4] = e"],
            [f"w = int(ik.i8(own[{number} % 5 - 1]))"],
            [f"w = 100 {self.pick('//', '%')} ({number} % 7)"],
            [f"assert {number} % 9 != 2"],
            *[self.guarded_read(None, slack=1)] * 3,
        ]
