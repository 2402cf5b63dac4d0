"""Statements of the scf dialect. Every loop makes at most a handful of trips."""

from generator.body import declared, listed, typed, types_of
from generator.operands import below, condition, operand, outcome
from generator.types import I8, I16, I32, I64, INDEX, integer

_ORDERLESS = ("addi", "muli", "andi", "ori", "xori", "minsi", "maxui")


def random_types(body):
    return [
        body.unit.random_type() for _ in range(body.random.choice((0, 1, 1, 1, 1, 1, 2, 2, 2, 3)))
    ]


def _arrow(results):
    return f" -> ({types_of(results)})" if results else ""


def _assignments(arguments, values):
    return listed(
        f"{argument} = {value}" for argument, value in zip(arguments, values, strict=True)
    )


def _arm(body, results, arguments=()):
    with body.scope(arguments):
        body.statements(body.random.choice((0, 1, 1, 2)))
        body.leave(f"scf.yield {typed([outcome(body, result.type) for result in results])}")


def next_trip(body, carried):
    """Values for the next trip, of which some stay as they are and some change places."""
    values = []
    for value in carried:
        alike = [other for other in carried if other.type == value.type]
        if body.chance(0.2):
            values.append(body.random.choice(alike))
        else:
            combine = "arith.addf" if value.type.is_float else "arith.addi"
            new = outcome(body, value.type)
            values.append(body.binary(combine, value, new) if body.chance(0.6) else new)
    return values


def conditional(body):
    results = body.fresh_all(random_types(body))
    body.assign(results, f"scf.if {condition(body)}{_arrow(results)} {{")
    _arm(body, results)
    if results or body.chance(0.5):
        body.write("} else {")
        _arm(body, results)
    body.write("}")
    body.offer(*results)


def guarded(body, is_defined, text, otherwise):
    """An op that only a branch, or a loop of no trips, keeps from being undefined."""
    type = otherwise.type
    result = body.fresh(type)
    is_loop = body.chance(0.5)
    if is_loop:
        zero, one = body.constant(0, INDEX), body.constant(1, INDEX)
        trips = body.select(is_defined, body.constant(2, INDEX), zero)
        head = f"scf.for {body.fresh(INDEX)} = {zero} to {trips} step {one}"
        head += f" iter_args({body.fresh(type)} = {otherwise})"
    else:
        head = f"scf.if {is_defined}"
    body.assign([result], f"{head} -> ({type}) {{")
    with body.scope():
        body.leave(f"scf.yield {body.temporary(text, type)} : {type}")
    if not is_loop:
        body.write("} else {")
        with body.scope():
            body.leave(f"scf.yield {otherwise} : {type}")
    body.write("}")
    body.offer(result)


def index_switch(body):
    results = body.fresh_all(random_types(body))
    arrow = f" -> {types_of(results)}" if results else ""
    body.assign(results, f"scf.index_switch {below(body, 4, constants=0.15)}{arrow}")
    cases = body.random.sample(range(5), body.random.randint(0, 2))
    for head in [*(f"case {case}" for case in cases), "default"]:
        body.write(f"{head} {{")
        _arm(body, results)
        body.write("}")
    body.offer(*results)


def _bounds(body, type, unsigned=False):
    """Some unsigned loops count across the largest signed value."""
    start = body.random.choice((0, 0, 0, 1, (1 << type.width - 1) - 2 if unsigned else -3))
    step = body.random.choice((1, 1, 1, 2, 3))
    lower = body.constant(start, type)
    if body.chance(0.5):
        upper = body.constant(start + body.random.randint(0, 4 * step), type)
    else:
        upper = body.binary("arith.addi", below(body, 3 * step + 1, type, constants=0), lower)
    return lower, upper, body.constant(step, type)


def for_loop(body):
    type = body.random.choice((INDEX, INDEX, INDEX, I8, I16, I32, I64, integer(37)))
    unsigned = type != INDEX and body.chance(0.3)
    lower, upper, step = _bounds(body, type, unsigned)
    types = random_types(body)
    initial = [operand(body, each) for each in types]
    counter, carried, results = body.fresh(type), body.fresh_all(types), body.fresh_all(types)
    head = f"scf.for{' unsigned' * unsigned} {counter} = {lower} to {upper} step {step}"
    if carried:
        head += f" iter_args({_assignments(carried, initial)}){_arrow(results)}"
    body.assign(results, f"{head} : {type} {{")
    with body.scope([*carried, counter]):
        body.statements(3)
        body.leave(f"scf.yield {typed(next_trip(body, carried))}")
    body.write("}")
    body.offer(*results)


def while_loop(body):
    types = random_types(body)
    initial = [below(body, 4, I32), *(operand(body, type) for type in types)]
    before, after, results = (body.fresh_all([I32, *types]) for _ in range(3))
    signature = f"({types_of(before)}) -> ({types_of(results)})"
    body.assign(results, f"scf.while ({_assignments(before, initial)}) : {signature} {{")
    with body.scope(before):
        body.statements(body.random.choice((0, 2)))
        goes_on = body.compare("sgt", before[0], 0)
        if body.chance(0.3):
            goes_on = body.binary("arith.andi", goes_on, condition(body))
        passed = before[1:] if body.chance(0.6) else next_trip(body, before[1:])
        body.leave(f"scf.condition({goes_on}) {typed([before[0], *passed])}")
    body.write("} do {")
    body.write(f"{body.label()}({declared(after)}):")
    with body.scope(after):
        body.statements(2)
        remaining = body.binary("arith.subi", after[0], 1)
        body.leave(f"scf.yield {typed([remaining, *next_trip(body, after[1:])])}")
    body.write("}")
    body.offer(*results)


def parallel(body):
    """It only reads memory and reduces integers, so the order of its trips does not matter."""
    dimensions = [_bounds(body, INDEX) for _ in range(body.random.choice((1, 1, 2)))]
    lower, upper, step = map(listed, zip(*dimensions, strict=True))
    integers = [type for type in body.unit.scalars if not type.is_float]
    types = body.random.choices(integers, k=body.random.randint(1, 2))
    initial = listed(operand(body, type) for type in types)
    counters, results = body.fresh_all([INDEX] * len(dimensions)), body.fresh_all(types)
    ranges = f"({listed(counters)}) = ({lower}) to ({upper}) step ({step})"
    body.assign(results, f"scf.parallel {ranges} init ({initial}){_arrow(results)} {{")
    may_write, body.may_write = body.may_write, False
    with body.scope(counters):
        body.statements(2)
        body.leave(f"scf.reduce({typed([outcome(body, type) for type in types])}) {{")
        for number, type in enumerate(types):
            if number:
                body.write("}, {")
            _combiner(body, type)
        body.write("}")
    body.may_write = may_write
    body.write("}")
    body.offer(*results)


def _combiner(body, type):
    pair = body.fresh_all([type, type])
    body.write(f"{body.label()}({declared(pair)}):")
    with body.scope():
        combined = body.binary("arith." + body.random.choice(_ORDERLESS), *pair)
        body.leave(f"scf.reduce.return {combined} : {type}")
