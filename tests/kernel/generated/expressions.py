"""Random expressions of a wanted type, as Python source.

None of them meets a difference between kernels and plain Python: weak integers stay small, no
divisor is zero, and every index is in range unless one is asked for that is not.
"""

INTEGERS = ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"]
FLOATS = ["f16", "bf16", "f32", "f32", "f32", "f64"]
STORAGE = ["e4m3", "e5m2"]
WEAK, BOOL = "weak", "bool_"

COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]
POSITIONS = [
    *["u", "u", "u", "g", "g", "ik.UNIT_POS_PLANE", "ik.PLANE_POS"],
    *[f"ik.{name}_{axis}" for name in ("UNIT_POS", "ABSOLUTE_POS") for axis in "XXYZ"],
]
UNIFORM_NUMBERS = [
    *["n", "n", "k", "k", "len(x)", "m.shape[1]", "ik.CUBE_POS", "ik.CUBE_DIM", "ik.CUBE_COUNT"],
    *[f"ik.{name}_{axis}" for name in ("CUBE_POS", "CUBE_DIM", "CUBE_COUNT") for axis in "XYZ"],
]


class Expressions:
    """`variables` and `arrays` map names to types. `counters` are those of the loops around."""

    def __init__(self, random, variables, arrays, *, wild_indices):
        self.random = random
        self.variables = variables
        self.arrays = arrays
        self.wild_indices = wild_indices
        self.counters = []

    def of(self, type, depth=2):
        if depth <= 0 or self.random.random() < 0.15:
            return self.leaf(type)
        if self.random.random() < 0.1:
            first, second = self.of(type, depth - 1), self.of(type, depth - 1)
            return f"({first} if {self.of(BOOL, depth - 1)} else {second})"
        if type == WEAK:
            return self.weak(depth - 1)
        if type == BOOL:
            return self.condition(depth - 1)
        if type in STORAGE or self.random.random() < 0.2:
            return f"ik.{type}({self.any_number(depth - 1)})"
        return self.integer(type, depth - 1) if type in INTEGERS else self.float(type, depth - 1)

    def pick(self, *choices):
        return self.random.choice(choices)

    def leaf(self, type):
        if type == BOOL and self.random.random() < 0.7:
            return f"({self.leaf(WEAK)} % {self.pick(2, 3, 5, 32)} {self.pick(*COMPARISONS)} 1)"
        names = [name for name, own in self.variables.items() if own == type]
        if type == WEAK:
            number = str(self.random.randrange(-3, 40))
            others = [self.pick(*POSITIONS), self.pick(*UNIFORM_NUMBERS), f"({number})"]
            return self.pick(*names, *self.counters, *others, self.pick(*POSITIONS))
        arrays = [name for name, own in self.arrays.items() if own == type]
        if arrays and self.random.random() < 0.6:
            return self.element(self.pick(*arrays))
        if names and self.random.random() < 0.8:
            return self.pick(*names)
        other = self.element(self.pick(*self.arrays))
        return f"ik.{type}({self.pick(other, other, self.leaf(WEAK), self.literal(type))})"

    def literal(self, type):
        if type in INTEGERS:
            return str(self.pick(0, 1, 2, 3, 7, 16, 100, 127))
        return self.pick("0.0", "-0.0", "1.0", "0.5", "-2.5", "0.1", "3.0", "100.0")

    def index(self, size):
        index = self.pick("g", "u", f"g + {self.leaf(WEAK)}", self.of(WEAK, 1), self.uniform())
        if self.wild_indices and self.random.random() < 0.6:
            return index
        clamped = f"min(max({index}, 0), {size} - 1)"
        return self.pick(f"({index}) % {size}", f"({index}) % {size}", clamped)

    def element(self, array):
        match array:
            case "x":
                step = self.pick(1, 2, -1)
                sliced = f"x[::{step}][{self.index(f'len(x[::{step}])')}]"
                plain = f"x[{self.index('len(x)')}]"
                return self.pick(plain, plain, plain, sliced)
            case "m":
                row, column = self.index("m.shape[0]"), self.index("m.shape[1]")
                return self.pick(f"m[{row}, {column}]", f"m[{row}][{column}]")
            case "own":
                return f"own[{self.pick(self.index('3'), self.random.randrange(3))}]"
            case "twin":
                return "twin[len(twin) - 1 - g]"
        return f"{array}[g]"

    def uniform(self):
        """A weak integer that a whole cube agrees on, though that may only show at run time."""
        first, second = self.pick(*UNIFORM_NUMBERS), self.pick(*UNIFORM_NUMBERS, "1", "2")
        hidden = f"({first} + (u * u) % 2 - u % 2)"
        return self.pick(first, f"({first} {self.pick('+', '-', '^')} {second})", hidden)

    def weak(self, depth):
        first, second = self.of(WEAK, depth), self.of(WEAK, depth)
        constant = self.pick(1, 2, 3, 4, 7, 16, 32, -3)
        return self.pick(
            f"({first} {self.pick('+', '+', '-', '*', '&', '|', '^')} {second})",
            f"({first} {self.pick('+', '*', '//', '%')} {constant})",
            f"({first} {self.pick('//', '%')} ({second} | 1))",
            f"({first} {self.pick('<<', '>>')} ({second} & 3))",
            f"{self.pick('min', 'max')}({first}, {second})",
            f"{self.pick('abs', '-', '~')}({first})",
            f"int(ik.i8({self.any_number(depth)}))",
        )

    def integer(self, type, depth):
        first = self.of(type, depth)
        typed = self.of(type, depth)
        second = self.pick(typed, typed, self.literal(type), f"({self.of(WEAK, depth)} & 63)")
        counting = self.pick("count_ones", "leading_zeros", "trailing_zeros", "reverse_bits")
        binary = self.pick("ik.mul_hi", "ik.saturating_add", "ik.saturating_sub", "min", "max")
        return self.pick(
            f"({first} {self.pick('+', '-', '*')} {second})",
            f"({first} {self.pick('+', '&', '|', '^')} {second})",
            f"({first} {self.pick('//', '%')} ({second} | 1))",
            f"({first} {self.pick('<<', '>>')} ({second} & {self.pick(7, 7, 127)}))",
            f"{binary}({first}, {typed})",
            f"{self.pick('abs', '-', '~')}({first})",
            f"ik.{type}(ik.{counting}({first}))",
        )

    def float(self, type, depth):
        first, typed = self.of(type, depth), self.of(type, depth)
        # ml_dtypes does not treat Python numbers as weak.
        weak = [] if type == "bf16" else [self.literal(type), f"({self.of(WEAK, depth)} & 63)"]
        second = self.pick(typed, typed, *weak)
        return self.pick(
            f"({first} {self.pick('+', '-')} {second})",
            f"({first} {self.pick('+', '*')} {second})",
            f"({first} {self.pick('*', '/', '/', '//', '%')} {second})",
            f"{self.pick('min', 'max')}({first}, {typed})",
            f"{self.pick('abs', '-')}({first})",
            f"ik.{type}(math.sqrt(abs({first})))",
            f"ik.fma({first}, {typed}, {self.leaf(type)})",
        )

    def computed_type(self):
        types = [*self.variables.values(), *self.arrays.values()]
        return self.pick(*[type for type in types if type not in (BOOL, *STORAGE)])

    def any_number(self, depth):
        """Of any type, or promoted from two."""
        if self.random.random() < 0.15:
            return self.element(self.pick(*self.arrays))
        first, second = self.computed_type(), self.computed_type()
        if depth < 1 or {WEAK, "bf16"} & {first, second}:
            return self.of(first, depth)
        operator = self.pick("+", "-", "*", "/")
        return f"({self.of(first, depth - 1)} {operator} {self.of(second, depth - 1)})"

    def condition(self, depth):
        first = self.computed_type()
        second = self.pick(first, self.computed_type())
        if "bf16" in (first, second) or {WEAK, "f16"} == {first, second}:
            second = first
        if self.random.random() < 0.6:
            return f"({self.of(first, depth)} {self.pick(*COMPARISONS)} {self.of(second, depth)})"
        left, right = self.of(BOOL, depth), self.of(BOOL, depth)
        chain = f"({self.leaf(WEAK)} <= {self.leaf(WEAK)} < {self.leaf(WEAK)})"
        return self.pick(f"({left} and {right})", f"({left} or {right})", f"(not {left})", chain)
