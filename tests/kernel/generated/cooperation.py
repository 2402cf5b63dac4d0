"""Random statements in which units work together: atomics, plane ops and barriers."""

from expressions import BOOL, FLOATS, INTEGERS, WEAK
from statements import Statements, Together, indented


class CooperativeStatements(Statements):
    """A kernel has one kind of atomic `update`, so that their order does not matter."""

    def __init__(self, expressions):
        super().__init__(expressions)
        self.update = self.pick("add", "add", "sub", "min", "max", "and", "or", "xor")

    def kinds(self, context):
        choices = [*super().kinds(context), self.atomic, self.own_atomic]
        if context.together >= Together.PLANE:
            choices += [self.plane_op] * 3 + [self.plane_exchange]
        if context.together is Together.CUBE:
            choices += [self.cube_exchange] * 4 + [self.tree_sum, self.histogram]
        return choices

    def narrowed(self, context):
        return self.pick(super().narrowed(context), context.together)

    def faults(self):
        head = f"if {self.condition(Together.UNIT)}:"
        return [*super().faults(), [head, "    ik.sync_cube()"], [head, "    w = ik.plane_sum(1)"]]

    def atomic(self, context):
        type = self.expressions.variables["b"]
        index, value = self.expressions.index("len(counts)"), self.expressions.of(type, 1)
        if self.update != "add" or self.random.random() < 0.7:
            ordering = self.pick("", "", ', ordering="acq_rel"')
            return [f"ik.atomic_{self.update}(counts, {index}, {value}{ordering})"]
        return [f"add_by_retrying(counts, ({index}) % len(counts), {value})"]

    def own_atomic(self, context):
        """On the unit's own element, so that the old value is certain."""
        type = self.expressions.arrays["io"]
        value = self.expressions.of(type, 1)
        calls = [f"{kind}(io, g, {value})" for kind in ("add", "sub", "min", "max", "exchange")]
        calls += ["load(io, g)"]
        if type in INTEGERS:
            calls += [f"compare_exchange(io, g, {self.pick('a', 'io[g]')}, {value})"]
        return [f"{self.variable(type)[0]} = ik.atomic_{self.pick(*calls)}"]

    def histogram(self, context):
        type = self.expressions.variables["a"]
        index, value = self.expressions.index("ik.CUBE_DIM"), self.expressions.of(type, 1)
        update = f"ik.atomic_{self.update}(lanes, {index}, {value})"
        return ["ik.sync_cube()", update, "ik.sync_cube()", "a = lanes[u]"]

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
