"""Random control-flow graphs, irreducible ones too.

Blocks are numbered, and each has an edge from an earlier one. An edge that does not lead to a later
block uses up fuel, which every block takes as its first argument.
"""

from generator.body import declared, listed, typed, types_of
from generator.operands import below, condition, is_number, operand, outcome
from generator.structured import next_trip, random_types
from generator.types import I32


def execute_region(body):
    results = body.fresh_all(random_types(body))
    arrow = f" -> ({types_of(results)})" if results else ""
    body.assign(results, f"scf.execute_region{arrow} {{")

    def finish():
        body.leave(f"scf.yield {typed([outcome(body, result.type) for result in results])}")

    with body.scope():
        write_graph(body, body.random.randint(2, 4), finish)
    body.write("}")
    body.offer(*results)


def write_graph(body, count, finish):
    """End the current block with a branch into `count` new ones; `finish` ends the last."""
    successors = _random_edges(body.random, count)
    dominators = _dominators(successors)
    types = random_types(body)
    labels = [body.label() for _ in range(count)]
    arguments = [body.fresh_all([I32, *types]) for _ in range(count)]
    entering = [below(body, 4, I32), *(operand(body, type) for type in types)]
    body.write(f"cf.br {labels[0]}({typed(entering)})")
    outer_cleanups, outer_count = body.cleanups, len(body.offered)
    defined = []
    for number, targets in enumerate(successors):
        body.write(f"{labels[number]}({declared(arguments[number])}):")
        inherited = [value for other in sorted(dominators[number]) for value in defined[other]]
        with body.scope(inherited):
            body.unused.difference_update(inherited)
            body.offer(*arguments[number])
            body.statements(body.random.choice((0, 0, 1, 2)))
            # Memory is released when its block ends, so later blocks see numbers only.
            own = body.offered[outer_count + len(inherited) :]
            defined.append([value for value in own if is_number(value.type)])
            if targets:
                edges = [labels[target] for target in targets]
                _branch(body, edges, arguments[number], loops=targets[0] <= number)
            else:
                body.cleanups += outer_cleanups
                finish()


def _random_edges(random, count):
    """The successors of each block. Only the first of two may lead back."""
    successors = [[] for _ in range(count)]
    for number in range(1, count):
        successors[random.randrange(max(number - 2, 0), number)].append(number)
    for number, targets in enumerate(successors[:-1]):
        if not targets:
            targets.append(random.randrange(number + 1, count))
        if len(targets) == 1 and random.random() < 0.45:
            targets.insert(0, random.randint(0, number))
        elif random.random() < 0.5:
            targets.append(random.randrange(number + 1, count))
    return successors


def _dominators(successors):
    """For each block, the other blocks without which it cannot be reached."""
    blocks = range(len(successors))
    reached = [_reachable(successors, avoiding=block) for block in blocks]
    return [{other for other in range(block) if block not in reached[other]} for block in blocks]


def _reachable(successors, avoiding):
    reached, pending = set(), [0]
    while pending:
        block = pending.pop()
        if block != avoiding and block not in reached:
            reached.add(block)
            pending += successors[block]
    return reached


def _branch(body, labels, arguments, loops):
    fuel, *carried = arguments
    edges = []
    for label in labels:
        left = body.binary("arith.subi", fuel, 1) if loops and not edges else fuel
        passed = carried if body.chance(0.4) else next_trip(body, carried)
        edges.append(f"{label}({typed([left, *passed])})")
    if len(edges) == 1:
        body.leave(f"cf.br {edges[0]}")
    elif loops:
        body.leave(f"cf.cond_br {body.compare('sgt', fuel, 0)}, {listed(edges)}")
    elif len(edges) == 2 and body.chance(0.8):
        body.leave(f"cf.cond_br {condition(body)}, {listed(edges)}")
    else:
        keys = ["default", *body.random.sample(range(3), len(edges) - 1)]
        cases = listed(f"{key}: {edge}" for key, edge in zip(keys, edges, strict=True))
        body.leave(f"cf.switch {below(body, 3, I32, constants=0.15)} : i32, [{cases}]")
