"""Unrolling loops that are ops."""

from collections.abc import Callable
from typing import Any

import attrs

from irkit.core import (
    Builder,
    Folder,
    Op,
    RegionEdge,
    Rewriter,
    Value,
    build_constant,
    region_edges,
)
from irkit.core.interfaces.loops import Bounds, CountedLoop, largest_counter
from irkit.dialects import meaning
from irkit.dialects.meaning import IntPredicate
from irkit.passes.optimize.control.arithmetic import class_for, has_constants
from irkit.passes.optimize.control.known import constant_integer
from irkit.passes.optimize.control.tracing import copy_body, replay, trace
from irkit.passes.optimize.unroll.sizes import Limits, Sizes

_ARITHMETIC = (
    meaning.Add,
    meaning.CompareIntegers,
    meaning.Multiply,
    meaning.RemainderUnsigned,
    meaning.Select,
    meaning.Subtract,
)


def unroll_fully(op: Op, limits: Limits, sizes: Sizes, folder: Folder) -> None:
    most_trips = min(limits.max_trips, limits.max_size // max(sizes.inside(op).ops, 1))
    if not most_trips:
        return
    # A loop that tests in a region of its own runs that one once more than it makes trips.
    found = trace(op, most_trips + (len(op.regions) > 1), folder)
    if found is not None:
        Rewriter().replace(op, replay(op, found))


def unroll_by_factor(op: Op, limits: Limits, sizes: Sizes) -> None:
    """A new loop makes `factor` trips at a time, and `op` stays for those that remain."""
    loop = CountedLoop.of(op)
    assert loop is not None
    bounds, factor = loop.bounds(), limits.factor
    type = bounds.lower.type
    if not sizes.inside(op).suits_factor(factor + 1, limits) or factor > largest_counter(type):
        return
    if not has_constants(op, type) or not all(class_for(each, op) for each in _ARITHMETIC):
        return
    arithmetic = _Arithmetic(op)
    with Builder.before(op, location=op) as builder:
        stride, split = _stride_and_split(bounds, factor, arithmetic)
        main = builder.clone(op)
    _set_bounds(main, attrs.evolve(bounds, upper=split, step=stride))
    _repeat_body(main, op, bounds.step, factor, arithmetic)
    _set_bounds(op, attrs.evolve(bounds, lower=split))
    _pass_on(_edge_into_body(op, op), main.results)


class _Arithmetic:
    """Builds ops by their meaning."""

    def __init__(self, near: Op) -> None:
        self.near = near

    def constant(self, value: int, like: Value) -> Value:
        return build_constant(value, like.type, self.near)

    def __call__(self, kind: type[Op], *arguments: Any) -> Value:
        build: Callable[..., Op] | None = class_for(kind, self.near)
        assert build is not None
        return build(*arguments).results[0]


def _stride_and_split(bounds: Bounds, factor: int, build: _Arithmetic) -> tuple[Value, Value]:
    """The step of the new loop and its end, which is between the old bounds, so it cannot wrap.

    If the step times `factor` does not fit in the counter, the new loop makes no trip.
    """
    lower, upper, step = bounds.lower, bounds.upper, bounds.step
    longest_step = largest_counter(step.type) // factor
    below = IntPredicate.ult if bounds.unsigned else IntPredicate.slt
    known_step = constant_integer(step)
    if known_step is not None and 0 < known_step <= longest_step:
        stride = build.constant(known_step * factor, step)
    else:
        one = build.constant(1, step)
        less_one = build(meaning.Subtract, step, one)
        limit = build.constant(longest_step, step)
        fits = build(meaning.CompareIntegers, IntPredicate.ult, less_one, limit)
        product = build(meaning.Multiply, step, build.constant(factor, step))
        stride = build(meaning.Select, fits, product, one)
        upper = build(meaning.Select, fits, upper, lower)
    spare = build(meaning.RemainderUnsigned, build(meaning.Subtract, upper, lower), stride)
    runs = build(meaning.CompareIntegers, below, lower, upper)
    return stride, build(meaning.Select, runs, build(meaning.Subtract, upper, spare), lower)


def _repeat_body(main: Op, model: Op, step: Value, factor: int, build: _Arithmetic) -> None:
    body, model_body = main.regions[0].entry, model.regions[0].entry
    back = _edge_into_body(main, body.terminator)
    counter, carried = body.arguments[0], back.operands
    model_carried = _edge_into_body(model, model_body.terminator).operands
    with Builder.before(body.terminator, location=main) as builder:
        for _ in range(factor - 1):
            counter = build(meaning.Add, counter, step)
            copies: dict[Any, Any] = {}
            copy_body(model_body, (counter, *carried), builder, copies)
            carried = tuple(copies.get(value, value) for value in model_carried)
    _pass_on(back, carried)


def _set_bounds(op: Op, bounds: Bounds) -> None:
    loop = CountedLoop.of(op)
    assert loop is not None
    loop.set_bounds(bounds)


def _edge_into_body(op: Op, source: Op) -> RegionEdge:
    return next(edge for edge in region_edges(op) if edge.source is source and edge.target)


def _pass_on(edge: RegionEdge, values: tuple[Value, ...]) -> None:
    if edge.field is not None:
        setattr(edge.source, edge.field, values)
