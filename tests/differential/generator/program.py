"""Whole programs: a few globals, a few private functions, and an entry that digests its work."""

from dataclasses import dataclass
from random import Random

from generator import arithmetic, graphs, memory, structured, vectors
from generator.body import Body, Value, declared, listed, typed, types_of
from generator.operands import below, digest, is_number, operand, outcome
from generator.types import (
    FLOATS,
    I32,
    I64,
    MACHINE_INTEGERS,
    ODD_INTEGERS,
    MemRef,
    any_row,
    literal,
    random_number,
)

_DEEPEST_NESTING = 3
_INPUT_COUNT = 3


@dataclass(frozen=True)
class Program:
    """`entry` takes i64s and gives one. Call it on each of `inputs` in turn: globals have state."""

    seed: int
    entry: str
    text: str
    inputs: tuple


@dataclass(frozen=True)
class Callee:
    name: str
    parameters: list
    results: list
    # If so, its first parameter is the depth that is left.
    is_recursive: bool


class Unit:
    """What the functions of one program share. Few types make its values meet often."""

    def __init__(self, seed):
        self.random = random = Random(seed)
        self.scalars = [
            random.choice(MACHINE_INTEGERS),
            random.choice(random.choice((MACHINE_INTEGERS, ODD_INTEGERS, FLOATS))),
        ]
        if self.scalars[1].is_float and random.random() < 0.4:
            self.scalars.append(random.choice(FLOATS))
        lanes = random.choice((0, 0, 0, 0, 0, 1, 2, 3, 4, 4, 8))
        self.vectors = [
            type.with_lanes(lanes) for type in self.scalars if lanes and type not in ODD_INTEGERS
        ]
        self.globals = []
        self.callees = []
        # Each program leaves out some kinds of statement, so that the others are dense in it.
        self.weights = [weight * random.choice((0, 1, 1, 2)) for weight in _NESTING.values()]

    def random_type(self):
        is_vector = self.vectors and self.random.random() < 0.35
        return self.random.choice(self.vectors if is_vector else self.scalars)


def generate(seed):
    unit = Unit(seed)
    random, entry = unit.random, f"p{seed}"
    pieces = [_global(unit, f"@{entry}_g{n}") for n in range(random.choice((0, 0, 1, 2)))]
    pieces += [_private(unit, f"@{entry}_f{n}") for n in range(random.choice((0, 0, 0, 1, 1, 2)))]
    pieces.append(_entry(unit, f"@{entry}"))
    inputs = (
        tuple(random.randint(-4, 12) for _ in range(_INPUT_COUNT)),
        tuple(random.randrange(-(1 << 63), 1 << 63) for _ in range(_INPUT_COUNT)),
        tuple(int(literal(random_number(random, I64), I64)) for _ in range(_INPUT_COUNT)),
    )
    return Program(seed, entry, "".join(pieces), inputs)


def _statement(body):
    is_shallow = body.depth < _DEEPEST_NESTING and any(body.unit.weights)
    if is_shallow and body.chance(0.3 / (1 + body.depth)):
        body.random.choices(list(_NESTING), body.unit.weights)[0](body)
    else:
        body.random.choices(list(_FLAT), _FLAT.values())[0](body)


def _global(unit, name):
    element, size = unit.random.choice(unit.scalars), unit.random.choice((1, 2, 4, 9))
    numbers = listed(literal(random_number(unit.random, element), element) for _ in range(size))
    type = MemRef(element, (size,))
    unit.globals.append(Value(name, type))
    return f'memref.global "private" {name} : {type} = dense<[{numbers}]>\n'


def _call_any(body):
    if body.may_write and body.unit.callees:
        callee = body.random.choice(body.unit.callees)
        body.offer(*_call(body, callee, [below(body, 3, I32)] if callee.is_recursive else []))


def _call(body, callee, first_arguments):
    arguments = first_arguments + [
        operand(body, type, 0.3) if is_number(type) else memory.row(body, type.element)
        for type in callee.parameters[len(first_arguments) :]
    ]
    results = body.fresh_all(callee.results)
    signature = f"({types_of(arguments)}) -> ({types_of(results)})"
    body.assign(results, f"func.call {callee.name}({listed(arguments)}) : {signature}")
    return results


def _private(unit, name):
    body = Body(unit, _statement)
    is_recursive = body.chance(0.25)
    types = [I32] * is_recursive + [unit.random_type(), *structured.random_types(body)]
    if body.chance(0.3):
        types.append(any_row(unit.random.choice(unit.scalars)))
    callee = Callee(name, types, structured.random_types(body), is_recursive)
    parameters = body.fresh_all(types)
    body.offer(*parameters)
    body.statements(2)
    if is_recursive:
        _recurse(body, callee, depth=parameters[0])
    _finish(body, lambda: [outcome(body, type) for type in callee.results])
    unit.callees.append(callee)
    return _function(f"private {name}", parameters, callee.results, body)


def _recurse(body, callee, depth):
    results = body.fresh_all(callee.results)
    body.assign(results, f"scf.if {body.compare('sgt', depth, 0)} -> ({types_of(results)}) {{")
    with body.scope():
        deeper = _call(body, callee, [body.binary("arith.subi", depth, 1)])
        body.leave(f"scf.yield {typed(structured.next_trip(body, deeper))}")
    body.write("} else {")
    with body.scope():
        body.leave(f"scf.yield {typed([outcome(body, type) for type in callee.results])}")
    body.write("}")
    body.offer(*results)


def _entry(unit, name):
    body = Body(unit, _statement)
    parameters = body.fresh_all([I64] * _INPUT_COUNT)
    body.offer(*parameters)
    body.statements(3)
    _call_any(body)
    body.statements(2)

    def observe():
        buffers = [value for value in body.offered if memory.is_memref(value.type)]
        numbers = [value for value in body.offered[_INPUT_COUNT:] if is_number(value.type)]
        unused = [value for value in numbers if value in body.unused and body.chance(0.9)]
        stored = [memory.contents(body, buffer) for buffer in buffers[:2]]
        return [digest(body, stored + unused[-8:] or numbers[-1:] or parameters)]

    _finish(body, observe)
    return _function(name, parameters, [I64], body)


def _finish(body, compute_results):
    def leave():
        body.leave(f"func.return {typed(compute_results())}")

    if body.chance(0.15):
        graphs.write_graph(body, body.random.randint(2, 6), leave)
    else:
        leave()


def _function(name, parameters, results, body):
    head = f"func.func {name}({declared(parameters)}) -> ({listed(results)}) {{"
    return "\n".join([head, *body.lines, "}\n"])


_FLAT = {
    arithmetic.arithmetic: 10,
    memory.memory_statement: 4,
    vectors.lane_statement: 4,
    Body.repeat: 3,
    _call_any: 1,
}
_NESTING = {
    structured.conditional: 6,
    structured.for_loop: 6,
    structured.while_loop: 2,
    structured.index_switch: 1,
    structured.parallel: 1,
    graphs.execute_region: 1,
}
