"""scf's loops as branches."""

from collections.abc import Sequence

from irkit.core import Block, Builder, Rewriter, Value, constant_value
from irkit.core.interfaces.loops import largest_counter
from irkit.dialects import arith, cf, scf
from irkit.dialects.meaning import IntPredicate, Overflow
from irkit.dialects.scf.flattening import move_blocks, replace_yields, split_after


def lower_for(op: scf.For, rewriter: Rewriter) -> None:
    tail = split_after(op)
    if _may_wrap(op):
        _test_after_each_trip(op, tail, rewriter)
    else:
        _test_before_each_trip(op, tail, rewriter)
    rewriter.replace(op, tail.arguments)


def _may_wrap(op: scf.For) -> bool:
    """Whether one more step after the last trip may not fit in the counter's type."""
    upper, step = constant_value(op.upper), constant_value(op.step)
    if step == 1:
        return False
    if not isinstance(upper, int) or not isinstance(step, int) or min(upper, step) < 0:
        return True
    return upper - 1 + step > largest_counter(op.induction_variable.type)


def _is_below_upper(op: scf.For, counter: Value) -> Value:
    below = IntPredicate.ult if op.unsigned else IntPredicate.slt
    return arith.CmpI(below, counter, op.upper).result


def _advance(op: scf.For, counter: Value) -> arith.AddI:
    return arith.AddI(counter, op.step, overflow=Overflow.nuw if op.unsigned else Overflow.nsw)


def _test_before_each_trip(op: scf.For, tail: Block, rewriter: Rewriter) -> None:
    counter, carried = op.induction_variable, op.carried
    header = move_blocks(op.body, tail)
    end = header.terminator
    body = header.split_before(header.first or end)
    cf.Br(header, [op.lower, *op.inits])
    with Builder.at_end(header):
        cf.CondBr(_is_below_upper(op, counter), body, tail, (), carried)
    with Builder.before(end):
        cf.Br(header, [_advance(op, counter), *end.operands])
    rewriter.erase(end)


def _test_after_each_trip(op: scf.For, tail: Block, rewriter: Rewriter) -> None:
    """Go on while more than a step remains. That distance is exact as an unsigned number."""
    counter = op.induction_variable
    body = move_blocks(op.body, tail)
    end = body.terminator
    cf.CondBr(_is_below_upper(op, op.lower), body, tail, [op.lower, *op.inits], op.inits)
    with Builder.before(end):
        goes_on: Value = arith.CmpI(IntPredicate.ugt, arith.SubI(op.upper, counter), op.step).result
        cf.CondBr(goes_on, body, tail, [_advance(op, counter), *end.operands], end.operands)
    rewriter.erase(end)


def lower_while(op: scf.While, rewriter: Rewriter) -> None:
    tail = split_after(op)
    test = op.before.entry.terminator
    assert isinstance(test, scf.Condition)
    before = move_blocks(op.before, tail)
    replace_yields(op.after, before, rewriter)
    after = move_blocks(op.after, tail)
    cf.Br(before, op.inits)
    with Builder.before(test, location=test):
        cf.CondBr(test.condition, after, tail, test.values, test.values)
    rewriter.erase(test)
    rewriter.replace(op, tail.arguments)


def lower_parallel(op: scf.Parallel, rewriter: Rewriter) -> None:
    """One `scf.for` for each dimension, with the first outermost."""
    loops: list[scf.For] = []
    for bounds in zip(op.lowers, op.uppers, op.steps, strict=True):
        if not loops:
            loops.append(scf.For.build(*bounds, op.inits))
            continue
        with loops[-1].body.entry:
            loops.append(scf.For.build(*bounds, loops[-1].carried))
            scf.Yield(loops[-1].outputs)
    body, reduce = loops[-1].body.entry, op.body.entry.terminator
    _move_ops(op.body.entry, body, [loop.induction_variable for loop in loops])
    totals: list[Value] = []
    for number, reduction in enumerate(reduce.regions):
        _move_ops(reduction.entry, body, [loops[-1].carried[number], reduce.operands[number]])
        totals += reduction.entry.terminator.operands
    with body:
        scf.Yield(totals)
    rewriter.replace(op, loops[0].outputs)
    for loop in loops:
        rewriter.move_to(loop)
        lower_for(loop, rewriter)


def _move_ops(source: Block, destination: Block, arguments: Sequence[Value]) -> None:
    for argument, value in zip(source.arguments, arguments, strict=True):
        value.name = value.name or argument.name
        argument.replace_uses(value)
    for op in source.ops[:-1]:
        destination.insert(op)
