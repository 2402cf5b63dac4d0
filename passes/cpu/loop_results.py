"""`separate-loop-results`: what a loop passes to its next trip, and what it gives at its end.

`scf.condition` has one list of values for both. After a `break`, those depend on whether the unit
broke, so a counter looks varying, and each trip blends vectors that the next one does not need.
"""

from collections.abc import Mapping

from irkit.core import Block, Builder, Op, Rewriter, Value, constant_value, define_pass, run_passes
from irkit.dialects import arith, cube, scf
from irkit.dialects.cube.uniformity import Uniformity
from irkit.passes.cpu.building import is_barrier, with_holders
from irkit.passes.cpu.dialect import DontCare

# What is known of conditions.
_Facts = Mapping[Value, bool]
# Of conditionals and selects that a value is followed through.
_DEEPEST_CHOICE = 6


@define_pass()
def separate_loop_results(kernel: cube.Kernel) -> None:
    """Gives a divergent `scf.while` its own values for going on and for leaving."""
    meeting = with_holders(filter(is_barrier, kernel.walk()))
    loops = [loop for loop in kernel.walk(scf.While) if loop not in meeting]
    if not loops:
        return
    uniformity = Uniformity(kernel)
    diverging = [loop for loop in loops if uniformity.diverges(loop)]
    changed = [_separate(loop) for loop in diverging]
    if any(changed):
        run_passes(["remove-dead-values"], kernel)


def _separate(loop: scf.While) -> bool:
    test = loop.before.entry.terminator
    goes_on, *values = test.operands
    going, leaving = _with_fact({}, goes_on, True), _with_fact({}, goes_on, False)
    if going is None or leaving is None:
        return False
    results = [result for result in loop.results if result.use_count]
    last = [_given(values[result.index], loop, leaving) for result in results]
    following = [_given(value, loop, going) for value in values]
    test.operands = [goes_on, *following]
    for result, value in zip(results, last, strict=True):
        _give_at_end(loop, result, value)
    return len(loop.results) > len(values) or following != values


def _give_at_end(loop: scf.While, result: Value, value: Value) -> None:
    """A 64-bit counter that ends up in a narrower array takes half the registers as that."""
    test = loop.before.entry.terminator
    users = result.users
    types = {user.results[0].type if isinstance(user, arith.TruncI) else None for user in users}
    narrow = types.pop() if len(types) == 1 else None
    if narrow is None and value is test.operands[1 + result.index]:
        return
    if narrow is not None:
        with Builder.before(test, location=loop):
            value = arith.TruncI(value, narrow).result
    test.operands = [*test.operands, value]
    loop.after.entry.add_argument(value.type)
    (new,) = loop.add_results([value.type])
    if narrow is None:
        result.replace_uses(new)
        return
    for user in users:
        Rewriter().replace(user, new)


def _with_fact(facts: _Facts, condition: Value, holds: bool) -> _Facts | None:
    """`facts`, the new one and what follows from it; None if they contradict each other."""
    known = dict(facts)
    pending = [(condition, holds)]
    while pending:
        condition, holds = pending.pop()
        number = constant_value(condition)
        if (bool(number) if isinstance(number, int) else known.get(condition, holds)) != holds:
            return None
        if condition not in known:
            known[condition] = holds
            pending += _implied(condition.op, holds)
    return known


def _implied(op: Op | None, holds: bool) -> list[tuple[Value, bool]]:
    match op:
        case arith.XOrI() if constant_value(op.rhs) == -1:
            return [(op.lhs, not holds)]
        case arith.AndI() if holds:
            return [(op.lhs, True), (op.rhs, True)]
        case arith.OrI() if not holds:
            return [(op.lhs, False), (op.rhs, False)]
        case arith.Select() if constant_value(op.false_value) == -int(not holds):
            return [(op.condition, True), (op.true_value, holds)]
        case arith.Select() if constant_value(op.true_value) == -int(not holds):
            return [(op.condition, False), (op.false_value, holds)]
    return []


def _given(value: Value, loop: Op, facts: _Facts, depth: int = _DEEPEST_CHOICE) -> Value:
    """A simpler value that equals `value` wherever the facts hold."""
    op = value.op
    if not depth or op is None or not loop.contains(op):
        return value
    if isinstance(op, arith.Select) and op.condition in facts:
        return _given(
            op.true_value if facts[op.condition] else op.false_value, loop, facts, depth - 1
        )
    if not isinstance(op, scf.If):
        return value
    arms = [region.entry for region in op.regions]
    old = [arm.terminator.operands[value.index] for arm in arms]
    known = [_facts_in_arm(op, arm, facts) for arm in arms]
    pairs = zip(old, known, strict=True)
    new = [
        None if holding is None else _given(each, loop, holding, depth - 1)
        for each, holding in pairs
    ]
    needed = {each for each in new if each is not None}
    if new == old or not needed:
        return value
    if len(needed) == 1 and not _is_in(only := needed.pop(), arms):
        return only
    for arm, each in zip(arms, new, strict=True):
        with Builder.at_start(arm, location=op):
            arm.terminator.operands = [*arm.terminator.operands, each or DontCare(value.type)]
    return op.add_results([value.type])[0]


def _is_in(value: Value, arms: list[Block]) -> bool:
    return value.op is not None and value.op.parent in arms


def _facts_in_arm(op: scf.If, arm: Block, facts: _Facts) -> _Facts | None:
    known = _with_fact(facts, op.condition, arm is op.then_region.entry)
    for result, yielded in zip(op.results, arm.terminator.operands, strict=True):
        if known is not None and result in facts:
            known = _with_fact(known, yielded, facts[result])
    return known
