"""Which edges an op with regions takes, found by running its `evaluate` on what is constant."""

from collections.abc import Sequence
from typing import Any

from irkit.core.interfaces.regions import RegionEdge
from irkit.core.interpret.evaluate import meaning_of
from irkit.core.interpret.requests import Evaluation, RunRegion
from irkit.core.interpret.values import UNKNOWN, CannotEvaluate, UndefinedBehavior
from irkit.core.ir.operation import Op
from irkit.core.ir.region import Region


def first_edges(op: Op, edges: Sequence[RegionEdge], operands: Sequence[Any]) -> list[RegionEdge]:
    """Those of the `edges` from `op` that it may take, where `operands` are constants or None."""
    try:
        target = _advance(_start(op, operands), None)
    except (CannotEvaluate, UndefinedBehavior):
        return list(edges)
    return [edge for edge in edges if edge.target is target] or list(edges)


def later_edges(
    op: Op, edges: Sequence[RegionEdge], operands: Sequence[Any], yielded: Sequence[Any]
) -> list[RegionEdge]:
    """Those of the `edges` from a terminator, whose operands are `yielded`, that may be taken.

    An op has state, such as its counter, so all that can be told is that it ends at the first try.
    """
    region = edges[0].source.parent_region
    try:
        running = _start(op, operands)
        if _advance(running, None) is not region:
            return list(edges)
        target = _advance(running, _with_unknowns(yielded))
    except (CannotEvaluate, UndefinedBehavior):
        return list(edges)
    leaving = [edge for edge in edges if edge.target is None]
    return leaving if target is None and leaving else list(edges)


def _with_unknowns(constants: Sequence[Any]) -> list[Any]:
    return [UNKNOWN if constant is None else constant for constant in constants]


def _start(op: Op, operands: Sequence[Any]) -> Evaluation:
    running: Evaluation = meaning_of(op)(*_with_unknowns(operands))
    return running


def _advance(running: Evaluation, answer: Any) -> Region | None:
    """The region that is run next; None if the op ends."""
    try:
        request = running.send(answer)
    except StopIteration:
        return None
    if not isinstance(request, RunRegion):
        raise CannotEvaluate("the op does more than run its regions")
    return request.region
