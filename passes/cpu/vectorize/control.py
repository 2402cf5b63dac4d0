"""Loops and conditionals for a group of units: branches where all agree, and else masks."""

from collections.abc import Sequence

from irkit.core import Block, Op, Task, Value, is_speculatable
from irkit.core.interfaces.conditionals import Costly
from irkit.dialects import arith, cube, scf
from irkit.dialects.cube.uniformity import is_unneeded
from irkit.passes.cpu.building import body_of, conditional, constant, negated, zero_of
from irkit.passes.cpu.vectorize.computing import vectorize_op
from irkit.passes.cpu.vectorize.group import Group
from irkit.passes.cpu.vectorize.masks import Mask, any_lane, narrowed

# A shorter arm costs less than a branch around it that is hard to predict.
_MOST_UNGUARDED_OPS = 12


def vectorize_ops(ops: Sequence[Op], group: Group, mask: Mask) -> Task:
    for op in ops:
        if not isinstance(op, scf.If | scf.For | scf.While):
            vectorize_op(op, group, mask)
        elif not group.uniformity.diverges(op, group.layout.span):
            yield _uniform(op, group, mask)
        elif isinstance(op, scf.If):
            yield _divergent_if(op, group, mask)
        elif isinstance(op, scf.While):
            yield _divergent_while(op, group, mask)
        else:
            raise op.error("has divergent bounds; run 'peel-divergent-loops' first")


def _uniform(op: scf.If | scf.For | scf.While, group: Group, mask: Mask) -> Task:
    """The same op, with the pieces of each value in its place."""
    types = group.passed_types(op.results)
    built: Op
    if isinstance(op, scf.If):
        has_else = not op.else_region.is_empty
        built = scf.If.build(group.pieces(op.condition)[0], types, with_else=has_else)
        for old, new in zip(op.regions, built.regions, strict=True):
            if not old.is_empty:
                yield _fill(new.entry, old.entry, op.results, group, mask)
    elif isinstance(op, scf.For):
        lower, upper, step = (group.pieces(each)[0] for each in (op.lower, op.upper, op.step))
        inits = group.passed(op.inits, op.carried)
        built = scf.For.build(lower, upper, step, inits, unsigned=op.unsigned)
        group.define(op.induction_variable, [built.induction_variable])
        group.receive(op.carried, built.carried)
        yield _fill(built.body.entry, op.body.entry, op.carried, group, mask)
    else:
        before, after = op.before.entry, op.after.entry
        built = scf.While.build(group.passed(op.inits, before.arguments), types)
        with built.before.entry:
            group.receive(before.arguments, built.before.entry.arguments)
            yield vectorize_ops(body_of(before), group, mask)
            goes_on, *values = before.terminator.operands
            scf.Condition(group.pieces(goes_on)[0], group.passed(values, op.results))
        group.receive(after.arguments, built.after.entry.arguments)
        yield _fill(built.after.entry, after, before.arguments, group, mask)
    group.receive(op.results, built.results)


def _fill(new: Block, old: Block, receivers: Sequence[Value], group: Group, mask: Mask) -> Task:
    with new:
        yield vectorize_ops(body_of(old), group, mask)
        scf.Yield(group.passed(old.terminator.operands, receivers))


def _blended(
    receivers: Sequence[Value],
    conditions: Sequence[Value],
    chosen: Sequence[Value],
    others: Sequence[Value],
    group: Group,
) -> list[Value]:
    """For the pieces of `receivers`, none of which is uniform: `chosen` where the lane is on."""
    tests = [
        any_lane([condition]) if group.is_scalar(receiver) else condition
        for receiver in receivers
        for condition in conditions
    ]
    return [arith.Select(*triple).result for triple in zip(tests, chosen, others, strict=True)]


def _divergent_if(op: scf.If, group: Group, mask: Mask) -> Task:
    conditions = group.vectors(op.condition)
    taken = narrowed(mask, conditions)
    yield _arm(op.then_region.entry, op.results, group, taken)
    if op.else_region.is_empty:
        return
    chosen = [group.pieces(result) for result in op.results]
    not_taken = narrowed(mask, [negated(each) for each in conditions])
    yield _arm(op.else_region.entry, op.results, group, not_taken)
    for result, pieces in zip(op.results, chosen, strict=True):
        first, second = (arm.entry.terminator.operands[result.index] for arm in op.regions)
        if is_unneeded(second):
            group.define(result, pieces)
        elif not is_unneeded(first):
            group.define(result, _blended([result], taken, pieces, group.pieces(result), group))


def _arm(block: Block, results: Sequence[Value], group: Group, mask: Sequence[Value]) -> Task:
    """Define `results` as what the lanes in `mask` yield."""
    ops = body_of(block)
    if len(ops) <= _MOST_UNGUARDED_OPS and all(_is_harmless(op, group) for op in ops):
        yield vectorize_ops(ops, group, mask)
        group.receive(results, group.passed(block.terminator.operands, results))
        return
    test, inside = conditional(any_lane(mask), group.passed_types(results))
    yield _fill(inside, block, results, group, mask)
    group.receive(results, test.results)


def _is_harmless(op: Op, group: Group) -> bool:
    """Whether an op is cheap, and does nothing when no lane is on."""
    if isinstance(op, cube.Load | cube.Store):
        return group.stride(op.pointer) == 1
    return not op.regions and is_speculatable(op) and Costly not in op.interfaces


def _divergent_while(op: scf.While, group: Group, mask: Mask) -> Task:
    """The loop also carries its mask, and the results of the lanes that have left it."""
    before, after = op.before.entry, op.after.entry
    goes_on, *values = before.terminator.operands
    used = [result for result in op.results if result.use_count]
    count = len(mask)
    extras = [on or constant(True, group.vector_type(goes_on.type)) for on in mask]
    extras += [zero_of(type) for type in group.passed_types(used)]
    types = [*group.passed_types(after.arguments), *(each.type for each in extras)]
    loop = scf.While.build([*group.passed(op.inits, before.arguments), *extras], types)
    with loop.before.entry:
        extras = list(group.receive(before.arguments, loop.before.entry.arguments))
        active, kept = extras[:count], extras[count:]
        yield vectorize_ops(body_of(before), group, active)
        latest = group.passed([values[result.index] for result in used], used)
        kept = _blended(used, active, latest, kept, group)
        active = narrowed(active, group.vectors(goes_on))
        scf.Condition(any_lane(active), [*group.passed(values, after.arguments), *active, *kept])
    with loop.after.entry:
        extras = list(group.receive(after.arguments, loop.after.entry.arguments))
        yield vectorize_ops(body_of(after), group, extras[:count])
        scf.Yield([*group.passed(after.terminator.operands, before.arguments), *extras])
    group.receive(used, loop.results[len(loop.results) - len(kept) :])
