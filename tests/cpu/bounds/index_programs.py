"""Random kernels that do little but compute indices, check them and print them."""

import random

from irkit.core import Module, parse_type
from irkit.core.builtin import i1, i8, i32, i64
from irkit.dialects import arith, cube, scf

ARRAYS = ("a", "b", "c")
DATA_SIZE = 4
LARGEST = 2**63 - 1
EXTREMES = [
    LARGEST,
    LARGEST - 1,
    LARGEST - 3,
    -LARGEST - 1,
    -LARGEST,
    2**62,
    -(2**62),
    2**32,
    2**31,
]
CUBE_DIMS = [(4, 1, 1), (3, 1, 1), (2, 2, 1), (1, 1, 1), (1, 2, 2)]
POSITIONS = ["unit_pos", "unit_pos_x", "unit_pos_y", "cube_pos", "cube_pos_x", "cube_count_x"]
AFFINE = [arith.AddI, arith.AddI, arith.SubI, arith.MulI]
OTHERS = [arith.MinSI, arith.MaxSI, arith.MinUI, arith.MaxUI, arith.AndI, arith.OrI, arith.XOrI]
DIVISIONS = [arith.FloorDivSI, arith.DivSI, arith.DivUI, arith.RemSI, arith.RemUI]
SHIFTS = [arith.ShLI, arith.ShRSI, arith.ShRUI]
MOST_TRIPS = 4
Predicate = arith.IntPredicate


def constant(number, type=i64):
    return arith.Constant.build(number, type).result


def compare(name, lhs, rhs):
    return arith.CmpI(Predicate[name], lhs, rhs).result


def builtin(name):
    return cube.Builtin(cube.BuiltinName[name]).result


class Generator:
    """The parameters are the three arrays, `data`, and the scalars `m` and `n`."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.module = Module.build()
        self.checks = 0
        types = [cube.BufferType((None,), i8)] * 3 + [cube.BufferType((DATA_SIZE,), i64), i64, i64]
        with self.module.block:
            kernel = cube.Kernel.build("random", types, self.random.choice(CUBE_DIMS))
        *self.arrays, self.data, m, n = kernel.arguments
        with kernel.body.entry:
            self.sizes = [cube.Dim(array, 0).result for array in self.arrays]
            first = arith.MulI(builtin("cube_pos"), constant(kernel.unit_count))
            self.position = arith.AddI(first, builtin("unit_pos")).result
            self.shared = [m, n, *self.sizes]
            scope = [m, n, builtin(self.random.choice(POSITIONS)), self.position]
            self.statements(scope, depth=self.random.choice([0, 1, 1, 2, 3]))
            cube.Return()

    def chance(self, probability):
        return self.random.random() < probability

    def number(self):
        if self.chance(0.04):
            return constant(self.random.choice(EXTREMES))
        return constant(self.random.choice([-2, -1, 0, 1, 1, 2, 3, 4, 7]))

    def pick(self, scope):
        if self.chance(0.2):
            return self.random.choice(self.shared)
        return self.random.choice(scope[-2:] if self.chance(0.6) else scope)

    def operand(self, scope):
        return self.number() if self.chance(0.5) else self.pick(scope)

    def expression(self, scope):
        value, choose = self.pick(scope), self.random.choice
        kind = choose(["affine"] * 5 + ["other"] * 3 + ["divide"] * 2 + ["shift", "select", "cast"])
        match "load" if self.chance(0.04) else kind:
            case "affine" | "other":
                operands = self.random.sample([value, self.operand(scope)], 2)
                return choose(AFFINE if kind == "affine" else OTHERS)(*operands).result
            case "divide":
                return choose(DIVISIONS)(value, self.divisor(scope)).result
            case "shift":
                amount = arith.AndI(self.operand(scope), constant(choose([1, 3, 63])))
                return choose(SHIFTS)(value, amount).result
            case "select":
                return arith.Select(self.condition(scope), value, self.operand(scope)).result
            case "cast":
                return self.through_narrow_type(value, scope)
        place = arith.AndI(value, constant(DATA_SIZE - 1))
        return cube.Load(cube.Address(self.data, [place])).result

    def divisor(self, scope):
        if self.chance(0.6):
            return constant(self.random.choice([2, 2, 3, 4, -2]))
        divisor = self.pick(scope)
        cube.Check(compare("ne", divisor, constant(0)), cube.FaultKind.zero_division)
        return arith.Select(compare("eq", divisor, constant(-1)), constant(1), divisor).result

    def through_narrow_type(self, value, scope):
        type = self.random.choice([i8, i32])
        narrow = arith.TruncI(value, type)
        if self.chance(0.5):
            narrow = self.random.choice(AFFINE)(narrow, arith.TruncI(self.operand(scope), type))
        if self.chance(0.3):
            signed = parse_type(f"{self.random.choice('su')}i{type.width}")
            return cube.Cast(cube.Cast(narrow, signed), i64).result
        return self.random.choice([arith.ExtSI, arith.ExtUI])(narrow, i64).result

    def condition(self, scope):
        if self.chance(0.25):
            combine = self.random.choice([arith.AndI, arith.AndI, arith.OrI])
            return combine(self.condition(scope), self.condition(scope)).result
        if self.chance(0.1):
            return arith.XOrI(self.condition(scope), constant(True, i1)).result
        if self.chance(0.4):
            name = self.random.choice(["slt", "slt", "ult", "sle", "sge"])
            return compare(name, self.random.choice(scope[-2:]), self.random.choice(self.shared))
        return compare(
            self.random.choice(list(Predicate)).name, self.pick(scope), self.operand(scope)
        )

    def statements(self, scope, depth):
        scope = list(scope)
        for _ in range(self.random.randint(2, 4)):
            kinds = [self.access, self.access, self.define, self.define, self.neighbour, self.leave]
            kinds += [self.overflow]
            if depth:
                kinds += [self.branch, self.branch, self.counted_loop, self.while_loop]
            scope += self.random.choice(kinds)(scope, depth - 1)
        self.access(scope, depth)
        return scope

    def define(self, scope, depth):
        return [self.expression(scope)]

    def access(self, scope, depth):
        index = self.expression(scope) if self.chance(0.4) else self.random.choice(scope[-2:])
        which = self.random.randrange(len(ARRAYS))
        self.checks += 1
        if self.chance(0.7):
            self.protected_access(index, which)
        else:
            self.checked_access(index, which)
        return []

    def neighbour(self, scope, depth):
        """The element beside a position, wrapped or clamped at the ends."""
        which = self.random.randrange(len(ARRAYS))
        size = self.sizes[which] if self.chance(0.7) else self.random.choice(self.shared)
        position = self.position if self.chance(0.7) else self.pick(scope)
        self.checks += 1
        with scf.If.build(
            compare("ult", position, arith.MaxSI(size, constant(0)))
        ).then_region.entry:
            index = arith.AddI(position, self.number()).result
            if self.chance(0.5):
                rest = arith.RemSI(index, size)
                index = arith.Select(
                    compare("slt", rest, constant(0)), arith.AddI(rest, size), rest
                )
            else:
                index = arith.MinSI(arith.MaxSI(index, constant(0)), arith.SubI(size, constant(1)))
            self.checked_access(index, which)
            scf.Yield()
        return []

    def overflow(self, scope, depth):
        """A sum near an end of i64, under conditions that would be enough if it did not wrap."""
        end = self.random.choice([constant(LARGEST - 2), constant(-LARGEST + 1)])
        offset = self.random.choice([self.position, self.pick(scope)])
        total = self.random.choice([arith.AddI, arith.SubI])(end, offset).result
        which = self.random.randrange(len(ARRAYS))
        name, limit = self.random.choice([("slt", self.sizes[which]), ("sge", constant(0))])
        self.checks += 1
        with scf.If.build(compare(name, total, limit)).then_region.entry:
            if self.chance(0.2):
                self.checked_access(total, which)
            cube.Print(("", "\n"), [total])
            scf.Yield()
        return []

    def protected_access(self, index, which):
        """Under a condition that is often, but not always, enough."""
        limit = self.sizes[which] if self.chance(0.5) else self.random.choice(self.shared)
        if self.chance(0.4):
            condition = compare(self.random.choice(["ult", "ult", "ule"]), index, limit)
        else:
            above = compare(self.random.choice(["sge", "sgt"]), index, constant(0))
            below = compare(self.random.choice(["slt", "slt", "sle"]), index, limit)
            condition = arith.AndI(above, below)
        with scf.If.build(condition).then_region.entry:
            if self.chance(0.4):
                index = arith.AddI(index, constant(self.random.choice([-1, 1]))).result
            self.checked_access(index, which)
            scf.Yield()

    def checked_access(self, index, which):
        cube.CheckIndex(index, self.sizes[which], ARRAYS[which], self.checks)
        element = cube.Load(cube.Address(self.arrays[which], [index]))
        cube.Print((f"{self.checks}: ", " ", "\n"), [index, element])

    def leave(self, scope, depth):
        if self.chance(0.2):
            cube.Check(self.condition(scope), cube.FaultKind.assertion)
        elif self.chance(0.5):
            with scf.If.build(self.condition(scope)).then_region.entry:
                cube.Exit()
                scf.Yield()
        return []

    def branch(self, scope, depth):
        branch = scf.If.build(self.condition(scope), [i64])
        for region in branch.regions:
            with region.entry:
                scf.Yield([self.pick(self.statements(scope, depth // 2))])
        return list(branch.outputs)

    def stop_after_few_trips(self, trips):
        with scf.If.build(compare("sge", trips, constant(MOST_TRIPS))).then_region.entry:
            cube.Exit()
            scf.Yield()
        return arith.AddI(trips, constant(1))

    def counted_loop(self, scope, depth):
        step = constant(self.random.choice([1, 1, 2, 4]))
        if self.chance(0.2):
            step = arith.MaxSI(self.pick(scope), step)
        lower = constant(0) if self.chance(0.5) else self.operand(scope)
        loop = scf.For.build(lower, self.operand(scope), step, [constant(0), self.operand(scope)])
        trips, carried = loop.carried
        with loop.body.entry:
            trips = self.stop_after_few_trips(trips)
            inside = self.statements([*scope, carried, loop.induction_variable], depth)
            scf.Yield([trips, self.stepped(carried, inside)])
        return [loop.outputs[1]]

    def while_loop(self, scope, depth):
        loop = scf.While.build([constant(0), self.operand(scope)])
        with loop.before.entry:
            name = self.random.choice(["slt", "sgt", "sle", "ne"])
            going_on = compare(name, loop.before.entry.arguments[1], self.operand(scope))
            scf.Condition(going_on, loop.before.entry.arguments)
        trips, carried = loop.after.entry.arguments
        with loop.after.entry:
            trips = self.stop_after_few_trips(trips)
            inside = self.statements([*scope, carried], depth)
            scf.Yield([trips, self.stepped(carried, inside)])
        return [loop.outputs[1]]

    def stepped(self, value, scope):
        if self.chance(0.4):
            return self.random.choice([arith.FloorDivSI, arith.MulI])(value, constant(2))
        return self.random.choice([arith.AddI, arith.SubI])(value, self.operand(scope))


def random_kernel(seed):
    return Generator(seed).module
