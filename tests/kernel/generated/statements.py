"""Random statements that are free of races, and whose barriers all live units reach."""

import enum
import itertools
from typing import NamedTuple

from expressions import BOOL, COMPARISONS, FLOATS, INTEGERS, WEAK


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
    """Each method gives lines. `cooperative` allows what plain Python cannot run."""

    def __init__(self, expressions, *, cooperative, update):
        self.expressions = expressions
        self.random = expressions.random
        self.pick = expressions.pick
        self.cooperative = cooperative
        self.update = update
        self.numbers = itertools.count()

    def block(self, context, most=3):
        count = self.random.randint((most + 1) // 2, most)
        return [line for _ in range(count) for line in self.statement(context)]

    def statement(self, context):
        choices = [self.assignment] * 4 + [self.store] * 2 + [self.swap, self.call]
        choices += [self.guarded_read] * 3
        if context.depth > 0:
            choices += [self.conditional] * 3 + [self.for_loop] * 2 + [self.while_loop] * 2
            choices += [self.match]
        if self.random.random() < 0.4:
            choices += [self.early_return]
        if context.loop is not None and context.loop <= context.together:
            choices += [self.jump] * 4
        if context.together is Together.CUBE:
            choices += [self.uniform_assignment]
        if self.cooperative:
            choices += [self.atomic]
            choices += [self.plane_op, self.plane_op, self.plane_exchange] * (context.together > 0)
            choices += [self.cube_exchange] * 4 * (context.together is Together.CUBE)
            choices += [self.tree_sum] * (context.together is Together.CUBE)
        return self.pick(*choices)(context)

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

    def narrowed(self, context):
        """Who stays together under a new condition or in a new loop."""
        allowed = [each for each in Together if each <= context.together]
        return self.pick(*allowed, context.together if self.cooperative else Together.UNIT)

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

    def atomic(self, context):
        """The order of the updates does not change their outcome."""
        type = self.expressions.variables["b"]
        index, value = self.expressions.index("len(counts)"), self.expressions.of(type, 1)
        if self.update != "add" or self.random.random() < 0.7:
            ordering = self.pick("", "", ', ordering="acq_rel"')
            return [f"ik.atomic_{self.update}(counts, {index}, {value}{ordering})"]
        return [f"add_by_retrying(counts, ({index}) % len(counts), {value})"]

    def plane_op(self, context):
        name, type = self.variable(WEAK, *INTEGERS, *FLOATS)
        value, condition = self.expressions.of(type, 1), self.expressions.of(BOOL, 1)
        combining = self.pick("sum", "sum", "min", "max", "inclusive_sum", "exclusive_sum", "prod")
        shuffle = self.pick("shuffle", "shuffle_xor", "shuffle_up", "shuffle_down")
        lane = self.pick(self.random.randrange(33), f"{self.expressions.of(WEAK, 1)} % 34")
        bound = " % 97" if type == WEAK else ""
        return [
            self.pick(
                f"{name} = ik.plane_{combining}({value}){bound}",
                f"{name} = ik.plane_{combining}({value}){bound}",
                f"{name} = ik.plane_{shuffle}({value}, {lane}){bound}",
                f"{name} = ik.plane_broadcast({value}, {self.expressions.uniform()} % 32){bound}",
                f"p = ik.plane_{self.pick('all', 'any')}({condition})",
                self.pick("p = ik.plane_elect()", f"w = int(ik.plane_ballot({condition}) % 97)"),
            )
        ]

    def plane_exchange(self, context):
        lane = f"{self.expressions.of(WEAK, 1)} % 32"
        return [
            f"lanes[u] = {self.expressions.of(self.expressions.variables['a'], 1)}",
            "ik.sync_plane()",
            f"a = lanes[min(ik.PLANE_POS * 32 + {lane}, ik.CUBE_DIM - 1)]",
            "ik.sync_plane()",
        ]

    def cube_exchange(self, context):
        other = f"(u + {self.expressions.of(WEAK, 1)}) % ik.CUBE_DIM"
        if self.random.random() < 0.25:
            type = self.expressions.variables["b"]
            return ["ik.sync_storage()", f"b = ik.{type}(io[g - u + {other}])", "ik.sync_cube()"]
        write = [f"tile[u] = {self.expressions.of(self.expressions.variables['f'], 1)}"]
        if self.random.random() < 0.3:
            write = [f"if {self.expressions.of(BOOL, 1)}:", *indented(write)]
        read = f"{self.pick('e', 'f')} += tile[{self.pick(other, other, '0')}]"
        return [*write, "ik.sync_cube()", read, "ik.sync_cube()"]

    def tree_sum(self, context):
        return [
            "tile[u], half = f, ik.CUBE_DIM // 2",
            "while half > 0:",
            "    ik.sync_cube()",
            "    if u < half:",
            "        tile[u] += tile[u + half]",
            "    half //= 2",
            "ik.sync_cube()",
            "f = tile[0]",
            "ik.sync_cube()",
        ]

    def fault(self):
        """One statement that may fault. With only one, it is known which fault is raised."""
        number = self.expressions.of(WEAK, 1)
        choices = [
            [f"w = int(ik.i8(x[{number}]))"],
            [f"out[g, {number} % 4] = e"],
            [f"w = int(ik.i8(own[{number} % 5 - 1]))"],
            [f"w = 100 {self.pick('//', '%')} ({number} % 7)"],
            [f"assert {number} % 9 != 2"],
            *[self.guarded_read(None, slack=1)] * 3,
        ]
        divergent = [f"if {self.condition(Together.UNIT)}:", "    ik.sync_cube()"]
        return self.pick(*choices, *[divergent] * 2 * self.cooperative)
