"""`specialize-divisions`: `pos // width` and `pos % width` for a group that lies in one row.

There the quotient is uniform and the remainder linear, so one scalar division serves the group, and
accesses stay contiguous. A group that reaches into the next row takes a copy of the old code.
"""

from typing import Any

from irkit.core import Builder, Op, Rewriter, Target, Value, constant_value, define_pass
from irkit.core.builtin import i64
from irkit.dialects import arith, cube, scf
from irkit.dialects.cube.uniformity import Uniformity
from irkit.passes.cpu.building import both, compare, constant, unit_position
from irkit.passes.cpu.dialect import Units
from irkit.passes.cpu.layout import Vectors, choose_layout, is_rare

_Division = arith.DivUI | arith.RemUI


@define_pass()
def specialize_divisions(kernel: cube.Kernel, *, max_size: int = 400) -> None:
    """Copies the code after a division of a linear value, once in each `cpu.units`."""
    divisions = {
        loop: [op for op in loop.walk() if isinstance(op, _Division) and op.result.type is i64]
        for loop in kernel.walk(Units)
        if not is_rare(loop)
    }
    if not any(divisions.values()):
        return
    uniformity, vectors = Uniformity(kernel), Vectors.of(Target.of(kernel))
    for loop, candidates in divisions.items():
        span = choose_layout(loop, kernel, uniformity, vectors).span
        for op in candidates:
            if _is_promising(op, uniformity, span) and sum(1 for _ in loop.walk()) <= max_size:
                _specialize(op, span)
                break


def _is_promising(op: _Division, uniformity: Uniformity, span: int) -> bool:
    dividend, width = uniformity[op.lhs], constant_value(op.rhs)
    if isinstance(width, int) and (width < 2 * span or uniformity[op.result].span > 1):
        return False
    return dividend.stride == 1 and dividend.span >= span and uniformity.is_uniform(op.rhs, span)


def _specialize(division: _Division, span: int) -> None:
    dividend, width = division.operands
    rest: list[Op] = [division]
    while rest[-1].next is not None:
        rest.append(rest[-1].next)
    end = None if isinstance(division.parent_op, Units) else rest.pop()
    defined = {result for op in rest for result in op.results}
    passed = [value for value in dict.fromkeys(end.operands if end else ()) if value in defined]
    with Builder.before(division, location=division):
        lane = arith.RemUI(unit_position(), constant(span))
        first = arith.SubI(dividend, lane)
        quotient, start = arith.DivUI(first, width).result, arith.RemUI(first, width)
        remainder = arith.AddI(start, lane).result
        fits = compare("ule", arith.AddI(start, constant(span)), width)
        is_one_row = both(compare("sge", first, constant(0)), fits)
        choice = scf.If.build(is_one_row, [value.type for value in passed], with_else=True)
    if end:
        results = dict(zip(passed, choice.results, strict=True))
        end.operands = [results.get(value, value) for value in end.operands]
    copies: dict[Any, Any] = {}
    with Builder.at_end(choice.then_region.entry, location=division) as builder:
        for op in rest:
            builder.clone(op, copies)
        scf.Yield([copies[value] for value in passed])
    with Builder.at_end(choice.else_region.entry, location=division) as builder:
        for op in rest:
            builder.insert(op)
        scf.Yield(passed)
    _use_known_results(choice, (dividend, width), quotient, remainder)


def _use_known_results(
    choice: scf.If, operands: tuple[Value, Value], quotient: Value, remainder: Value
) -> None:
    for op in choice.then_region.walk():
        if isinstance(op, _Division) and op.operands == operands:
            Rewriter().replace(op, quotient if isinstance(op, arith.DivUI) else remainder)
