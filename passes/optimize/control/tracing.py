"""Replacing a structured op by the runs of its regions, which its own `evaluate` tells.

`evaluate` gets the integers that are known, and a placeholder for each other value. A placeholder
can be passed on, but deciding anything by it ends the attempt.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from irkit.core import (
    Block,
    Builder,
    CannotEvaluate,
    Folder,
    Op,
    UndefinedBehavior,
    Value,
    build_constant,
    own_effects,
)
from irkit.core.evaluation import Evaluation, RunRegion
from irkit.core.interpret.evaluate import has_meaning, meaning_of
from irkit.core.interpret.values import Unknown
from irkit.passes.optimize.control.arithmetic import has_constants
from irkit.passes.optimize.control.known import KnownIntegers, constant_integer


class Placeholder(Unknown):
    """An operand of the op if `origin` is 0, and else of the terminator of that run."""

    def __init__(self, origin: int, position: int) -> None:
        self.origin = origin
        self.position = position


Passed = Sequence[int | Placeholder]


class Run(NamedTuple):
    block: Block
    arguments: Passed


class Trace(NamedTuple):
    runs: list[Run]
    results: Passed


def trace(op: Op, most_runs: int, folder: Folder | None = None) -> Trace | None:
    """All that `op` does, if that is known and no region runs more than `most_runs` times.

    With a `folder`, what the regions compute from known integers is known too.
    """
    runs: list[Run] = []
    counts: dict[Block, int] = {}
    answer = None
    try:
        running = _start(op)
        while True:
            block, arguments = _requested_run(running.send(answer))
            counts[block] = counts.get(block, 0) + 1
            if counts[block] > most_runs:
                return None
            runs.append(Run(block, arguments))
            answer = _yielded(runs[-1], len(runs), folder)
    except (CannotEvaluate, UndefinedBehavior):
        return None
    except StopIteration as finished:
        found = Trace(runs, finished.value or ())
    return found if _can_build(op, found) else None


def first_block(op: Op) -> Block | None:
    """The entry of the region that `op` is sure to start with."""
    try:
        request = next(_start(op), None)
    except (CannotEvaluate, UndefinedBehavior):
        return None
    return request.region.first if isinstance(request, RunRegion) else None


def _start(op: Op) -> Evaluation:
    running: Evaluation = meaning_of(op)(*_or_placeholders(map(constant_integer, op.operands), 0))
    return running


def _or_placeholders(constants: Iterable[int | None], origin: int) -> Passed:
    return [
        Placeholder(origin, position) if constant is None else constant
        for position, constant in enumerate(constants)
    ]


def _requested_run(request: Any) -> Run:
    if isinstance(request, RunRegion) and request.region.has_one_block:
        end = request.region.entry.terminator
        if own_effects(end) == () and not has_meaning(type(end)):
            return Run(request.region.entry, request.arguments)
    raise CannotEvaluate("the op does more than run single blocks")


def _yielded(run: Run, number: int, folder: Folder | None) -> Passed:
    values = run.block.terminator.operands
    if folder is None:
        return _or_placeholders(map(constant_integer, values), number)
    known = KnownIntegers(folder)
    known.run(run.block, [each if isinstance(each, int) else None for each in run.arguments])
    return _or_placeholders(map(known.get, values), number)


def _can_build(op: Op, found: Trace) -> bool:
    handovers = [(run.arguments, run.block.arguments) for run in found.runs]
    constant_types = set()
    for passed, receivers in [*handovers, (found.results, op.results)]:
        for each, receiver in zip(passed, receivers, strict=True):
            if isinstance(each, int):
                constant_types.add(receiver.type)
            elif not isinstance(each, Placeholder):
                return False
    return all(has_constants(op, type) for type in constant_types)


def replay(op: Op, found: Trace) -> list[Value]:
    """Put the ops of each run before `op`, and return the values that can replace it."""
    origins: list[Sequence[Value]] = [op.operands]

    def values_for(passed: Passed, receivers: Sequence[Value]) -> list[Value]:
        return [
            build_constant(each, receiver.type, op)
            if isinstance(each, int)
            else origins[each.origin][each.position]
            for each, receiver in zip(passed, receivers, strict=True)
        ]

    runs_each_once = len({run.block for run in found.runs}) == len(found.runs)
    copies: dict[Any, Any] = {}
    with Builder.before(op, location=op) as builder:
        for block, passed in found.runs:
            arguments = values_for(passed, block.arguments)
            if runs_each_once:
                origins.append(move_body(block, arguments, builder))
            else:
                origins.append(copy_body(block, arguments, builder, copies))
        return values_for(found.results, op.results)


def move_body(block: Block, arguments: Sequence[Value], builder: Builder) -> Sequence[Value]:
    """Move out all but the terminator, and return that one's operands."""
    for argument, value in zip(block.arguments, arguments, strict=True):
        argument.replace_uses(value)
    for op in block.ops[:-1]:
        builder.insert(op)
    return block.terminator.operands


def copy_body(
    block: Block, arguments: Sequence[Value], builder: Builder, copies: dict[Any, Any]
) -> Sequence[Value]:
    """Copy all but the terminator, and return what that one's operands are in the copy."""
    copies.update(zip(block.arguments, arguments, strict=True))
    for op in block.ops[:-1]:
        builder.clone(op, copies)
    return [copies.get(value, value) for value in block.terminator.operands]
