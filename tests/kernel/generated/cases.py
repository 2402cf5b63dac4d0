"""A random kernel with its launch. All of its arrays lie in one block of memory."""

import dataclasses
import linecache
import math
from random import Random
from typing import NamedTuple

import numpy as np
from cooperation import CooperativeStatements
from expressions import BOOL, FLOATS, INTEGERS, STORAGE, WEAK, Expressions
from statements import Context, Statements, Together, indented

import irkit.kernel as ik

CUBE_DIMS = [
    *[(size, 1, 1) for size in (1, 3, 7, 16, 17, 31, 32, 32, 33, 48, 64, 64, 65, 100, 128, 256)],
    *[(4, 4, 1), (8, 8, 1), (16, 4, 1), (5, 7, 1), (32, 2, 1), (1, 9, 1), (20, 3, 1), (16, 16, 1)],
    *[(4, 2, 3), (3, 3, 5), (16, 2, 2), (1, 1, 6)],
]
CUBE_COUNTS = [(1, 1, 1), (2, 1, 1), (3, 1, 1), (1, 2, 1), (2, 1, 2)]
GAP = 64

HELPERS = """\
def helper(x, start, total):
    for i in range(start % 4):
        if x[i % len(x)] != x[0] and start % 3 == 1:
            return i, total
        total += total
    return start % 7, -total

def add_by_retrying(counts, index, amount):
    old = ik.atomic_load(counts, index)
    while True:
        seen = ik.atomic_compare_exchange(counts, index, old, old + amount)
        if seen == old:
            break
        old = seen
"""


class View(NamedTuple):
    """An array in the block. `start` and `strides` are in bytes."""

    type: str
    shape: tuple[int, ...]
    start: int
    strides: tuple[int, ...]

    def of(self, memory):
        return np.ndarray(self.shape, getattr(ik, self.type), memory, self.start, self.strides)


@dataclasses.dataclass(frozen=True)
class Case:
    """`parameters` maps names to views and numbers. `is_plain` if Python can run it too."""

    seed: int
    body: tuple[str, ...]
    parameters: dict
    memory: bytes
    cube_count: tuple[int, int, int]
    cube_dim: tuple[int, int, int]
    bounds: str
    is_plain: bool

    @property
    def source(self):
        head = f"def kernel({', '.join(self.parameters)}):"
        return "\n".join([HELPERS, head, *indented(self.body), ""])

    def function(self, language=ik):
        name = f"generated_{self.seed}.py"
        linecache.cache[name] = (len(self.source), None, self.source.splitlines(True), name)
        names = {"ik": language, "math": math, "__name__": "generated"}
        exec(compile(self.source, name, "exec"), names)
        return names["kernel"]

    def arguments(self, memory):
        values = self.parameters.values()
        return [value.of(memory) if isinstance(value, View) else value for value in values]

    def __str__(self):
        launch = f"[{self.cube_count}, {self.cube_dim}], bounds={self.bounds!r}"
        lines = [f"# {name} = {value!r}" for name, value in self.parameters.items()]
        return "\n".join([f"# seed {self.seed}: {launch}", *lines, self.source])


class Layout:
    """Places arrays with gaps between them, where a stray write shows."""

    def __init__(self, random):
        self.random = random
        self.size = GAP
        self.is_packed = random.random() < 0.4

    def choose(self, packed, *others):
        return packed if self.is_packed else self.random.choice([packed, *others])

    def add(self, type, shape, *, may_repeat=False):
        step = getattr(ik, type).dtype.itemsize
        axes = list(range(len(shape)))[:: self.choose(-1, -1, -1, 1)]
        start, strides = self.size + step * self.random.randrange(3), [0] * len(shape)
        for axis in axes:
            factor = self.choose(1, 1, 1, 1, 2, -1, -3, 0 if may_repeat else 1)
            strides[axis] = step * factor
            start -= min(strides[axis], 0) * (shape[axis] - 1)
            step *= max(abs(factor), 1) * shape[axis]
        self.size += step - step % GAP + 2 * GAP
        return View(type, shape, start, tuple(strides))


def random_numbers(generator, type, shape):
    dtype = getattr(ik, type).dtype
    if type == BOOL:
        return generator.random(shape) < 0.5
    if type in INTEGERS:
        limits = np.iinfo(dtype)
        usual = generator.integers(-20, 100, shape).astype(dtype)
        rare = generator.choice(np.array([limits.min, limits.max, limits.max // 3], dtype), shape)
    else:
        usual = (generator.standard_normal(shape) * 10).astype(dtype)
        rare = generator.choice([0.0, -0.0, np.inf, -np.inf, np.nan, 1e-7], shape).astype(dtype)
    return np.where(generator.random(shape) < 0.04, rare, usual)


def random_parameters(random, variables, units):
    layout = Layout(random)
    inputs = [*INTEGERS, *FLOATS, *STORAGE, BOOL, *[variables["f"], variables["a"]] * 4]
    io = layout.add(random.choice([variables["f"], variables["a"]]), (units,))
    last = io.start + io.strides[0] * (units - 1)
    matrix = (random.randint(1, 9), random.randint(1, 40))
    return layout, {
        "x": layout.add(
            random.choice(inputs), (random.choice([1, 5, units, units + 9, units * 2 // 3 + 1]),)
        ),
        "m": layout.add(random.choice(inputs), matrix, may_repeat=True),
        "io": io,
        "twin": View(io.type, io.shape, last, (-io.strides[0],)),
        "out": layout.add(variables["e"], (units, 3)),
        "counts": layout.add(variables["b"], (random.choice([1, 4]),)),
        **{f"last_{name}": layout.add(_stored(variables[name]), (units,)) for name in variables},
        "n": random.randrange(12),
        "s": getattr(ik, variables["f"])(random.uniform(-4, 4)),
    }


def _stored(type):
    return "i64" if type == WEAK else type


def opening(variables, *, cooperative):
    a, b, f, h = (f"ik.{variables[name]}" for name in "abfh")
    lines = [
        "u, g, k = ik.UNIT_POS, ik.ABSOLUTE_POS, 1",
        "w, v, p = u, n, n > 3",
        f"a, b, f, e, h = {a}(g), {b}(n), s, {f}(u), {h}(1.5)",
        f"own = ik.local({f}, 3)",
        "own[0], own[1], own[2] = f, e, f",
    ]
    shared = [
        f"tile, lanes = ik.shared({f}, UNITS), ik.shared({a}, UNITS)",
        "tile[u], lanes[u] = e, a",
    ]
    return lines + shared * cooperative


def _is_simple(line):
    """A statement before which another may stand, and not one between `at` and its use."""
    return not line.endswith(":") and "at]" not in line


def with_fault(random, body, fault):
    """Put `fault` before some simple statement, at any depth."""
    places = [n for n, line in enumerate(body) if _is_simple(line)] or [0]
    place = random.choice(places)
    margin = body[place][: len(body[place]) - len(body[place].lstrip())]
    return [*body[:place], *[margin + line for line in fault], *body[place:]]


def generate(seed):
    random = Random(seed)
    cube_dim, cube_count = random.choice(CUBE_DIMS), random.choice(CUBE_COUNTS)
    cooperative = random.random() < 0.55
    mode = random.choice(["raise"] * 6 + ["unchecked", "ignore", "ignore"] + ["fault"] * 3)
    main_float = random.choice(FLOATS)
    variables = {"w": WEAK, "v": WEAK, "p": BOOL, "f": main_float, "e": main_float}
    variables |= {"a": random.choice(INTEGERS), "b": random.choice(INTEGERS)}
    variables["h"] = random.choice(FLOATS)
    layout, parameters = random_parameters(random, variables, math.prod(cube_dim + cube_count))

    arrays = {name: parameters[name].type for name in ("x", "m", "io", "twin")}
    arrays["own"] = main_float
    expressions = Expressions(random, variables, arrays, wild_indices=mode == "ignore")
    statements = (CooperativeStatements if cooperative else Statements)(expressions)
    body = statements.block(Context(Together.CUBE, random.choice([1, 2, 2, 3])), most=4)
    if mode == "fault":
        body = with_fault(random, body, random.choice(statements.faults()))
    lines = [*opening(variables, cooperative=cooperative), *body]
    lines += [f"last_{name}[g] = {name}" for name in variables]

    generator = np.random.default_rng(seed)
    memory = np.full(layout.size, 0x55, np.uint8)
    for view in parameters.values():
        if isinstance(view, View):
            view.of(memory)[...] = random_numbers(generator, view.type, view.shape)
    return Case(
        seed,
        tuple(line.replace("UNITS", str(math.prod(cube_dim))) for line in lines),
        parameters,
        memory.tobytes(),
        cube_count,
        cube_dim,
        bounds="raise" if mode == "fault" else mode,
        is_plain=not cooperative and mode in ("raise", "unchecked"),
    )
