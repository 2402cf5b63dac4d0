"""`peel-divergent-loops`: counted loops whose bounds differ from unit to unit."""

from irkit.core import Builder, Rewriter, Value, constant_value, define_pass
from irkit.core.builtin import i64
from irkit.dialects import arith, cube, scf
from irkit.dialects.cube.uniformity import Uniformity
from irkit.passes.cpu.building import both, compare, constant, is_barrier, unit_position
from irkit.passes.cpu.dialect import Scratch
from irkit.passes.cpu.layout import is_rare

_LONGEST_STRIDE = 1 << 32


@define_pass()
def peel_divergent_loops(kernel: cube.Kernel) -> None:
    """Turns a divergent `scf.for` into `scf.while`, after the trips that all units make.

    In `range(unit, n, cube_dim)` those are all but the last, and they need no mask.
    """
    loops = list(kernel.walk(scf.For))
    if not loops:
        return
    uniformity = Uniformity(kernel)
    strides = {loop: _start_stride(loop, uniformity) for loop in loops if uniformity.diverges(loop)}
    holders = {holder for loop in strides for holder in loop.ancestors()}
    # Without barriers, groups of units may be taking turns with the same local arrays.
    can_add_barriers = any(map(is_barrier, kernel.walk())) or not any(kernel.walk(Scratch))
    for loop, stride in strides.items():
        # Only the innermost, or nested copies would multiply.
        if stride and loop not in holders and not is_rare(loop):
            in_step = can_add_barriers and not uniformity.is_divergent(loop) and _leaps(loop)
            _peel_common_trips(loop, stride, kernel.unit_count, in_step)
        as_while(loop)


def _start_stride(loop: scf.For, uniformity: Uniformity) -> int | None:
    """How much later each unit starts than the one before, if that is their only difference."""
    start = uniformity[loop.lower]
    is_linear = start.span == cube.MOST_UNITS and 0 < start.stride < _LONGEST_STRIDE
    ends_alike = uniformity.is_uniform(loop.upper) and uniformity.is_uniform(loop.step)
    is_plain = loop.lower.type is i64 and not loop.unsigned
    return start.stride if is_linear and ends_alike and is_plain else None


def _leaps(loop: scf.For) -> bool:
    """Whether trips may lie far apart in memory, so that the cube should make each one together.

    Atomics are slow enough for the processor to fetch ahead of a single group of units.
    """
    has_atomics = any(loop.walk(cube.Atomic))
    return constant_value(loop.step) is None and not has_atomics


def _peel_common_trips(loop: scf.For, stride: int, unit_count: int, in_step: bool) -> None:
    """A copy counts for the last unit, which is the first to finish."""
    with Builder.before(loop, location=loop):
        to_last = arith.SubI(constant(unit_count - 1), unit_position())
        gap = arith.MulI(to_last, constant(stride))
        last = arith.AddI(loop.lower, gap).result
        first = arith.SubI(last, constant(stride * (unit_count - 1)))
        beyond = arith.AddI(loop.upper, loop.step)
        cannot_wrap = both(compare("sle", first, last), compare("sgt", beyond, loop.upper))
        end = arith.Select(cannot_wrap, loop.upper, last)
        common = scf.For.build(last, end, loop.step, [last, *loop.inits])
        loop.lower = arith.SubI(common.results[0], gap).result
    carried = common.carried[1:]
    with Builder.at_end(common.body.entry, location=loop) as builder:
        copies: dict[Value, Value] = dict(zip(loop.carried, carried, strict=True))
        copies[loop.induction_variable] = arith.SubI(common.induction_variable, gap).result
        *body, end_of_trip = loop.body.entry.ops
        for op in body:
            builder.clone(op, copies)
        passed = [copies.get(value, value) for value in end_of_trip.operands]
        if in_step:
            cube.Sync(cube.Scope.cube)
        scf.Yield([arith.AddI(common.induction_variable, loop.step), *passed])
    loop.inits = common.results[1:]


def as_while(loop: scf.For) -> scf.While:
    """The counter may wrap after the last trip, so whether to go on is decided before the step."""
    below = "ult" if loop.unsigned else "slt"
    types = [value.type for value in (loop.lower, *loop.inits)]
    with Builder.before(loop, location=loop):
        runs = compare(below, loop.lower, loop.upper)
        rewritten = scf.While([runs, loop.lower, *loop.inits], types)
    test = rewritten.before.add_block([runs.type, *types])
    with Builder.at_end(test, location=loop):
        scf.Condition(test.arguments[0], test.arguments[1:])
    counter, end = loop.induction_variable, loop.body.entry.terminator
    with Builder.before(end, location=loop):
        following = arith.AddI(counter, loop.step)
        if constant_value(loop.step) == 1:
            goes_on = compare(below, following, loop.upper)
        else:
            goes_on = compare("ugt", arith.SubI(loop.upper, counter), loop.step)
    end.operands = [goes_on, following, *end.operands]
    rewritten.after.take(loop.body)
    Rewriter().replace(loop, rewritten.results[1:])
    return rewritten
