"""`scf.if` and `scf.index_switch` as branches."""

from irkit.core import Rewriter
from irkit.core.builtin import i64
from irkit.dialects import arith, cf, scf
from irkit.dialects.scf.flattening import flatten, split_after


def lower_if(op: scf.If, rewriter: Rewriter) -> None:
    tail = split_after(op)
    then_block = flatten(op.then_region, tail, rewriter)
    else_block = tail if op.else_region.is_empty else flatten(op.else_region, tail, rewriter)
    cf.CondBr(op.condition, then_block, else_block)
    rewriter.replace(op, tail.arguments)


def lower_index_switch(op: scf.IndexSwitch, rewriter: Rewriter) -> None:
    tail = split_after(op)
    cases = [
        cf.Case(value, flatten(region, tail, rewriter))
        for value, region in zip(op.cases, op.case_regions, strict=True)
    ]
    default = flatten(op.default_region, tail, rewriter)
    cf.Switch.build(arith.IndexCast(op.selector, i64), default, (), cases)
    rewriter.replace(op, tail.arguments)
