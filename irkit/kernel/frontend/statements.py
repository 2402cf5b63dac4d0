"""Statements. Each is built at the end of a path, which it may split or send elsewhere."""

import ast
import functools
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from irkit.core import Block, IRError
from irkit.dialects import cube
from irkit.kernel.frontend import arrays, operators, sequences
from irkit.kernel.frontend.counters import counter_of
from irkit.kernel.frontend.expressions import assign, evaluate, test
from irkit.kernel.frontend.flow import RESULT, Exit, Flow, Path, UnreachableError, gather
from irkit.kernel.frontend.frame import Frame, bind, lasting
from irkit.kernel.frontend.joins import IRRELEVANT
from irkit.kernel.frontend.liveness import Loop, Names
from irkit.kernel.frontend.loops import LoopBuilder
from irkit.kernel.frontend.matching import case_condition
from irkit.kernel.frontend.numbers.logic import check
from irkit.kernel.frontend.unsupported import unsupported
from irkit.kernel.frontend.values import Array, Numeric, Range, Stream, known_integer, refuse

# Builds at the end of a path, given the variables that it may read.
_Step = tuple[Names, Callable[[Path], Flow | None]]
_Clause = ast.If | ast.match_case


def run_block(body: Sequence[ast.stmt], frame: Frame, path: Path) -> Flow:
    live = frame.liveness.before
    steps = [(live[node], functools.partial(_run, node, frame)) for node in body]
    return _in_turn(steps, Flow.of(path))


def _in_turn(steps: Iterable[_Step], latest: Flow) -> Flow:
    """Build each step at the end of the one path that goes onward from the step before."""
    whole = Flow(latest.root)
    for live, build in steps:
        for path in latest.leaving_by(Exit.onward):
            path.keep(live)
        latest = gather(latest)
        if not (onward := latest.leaving_by(Exit.onward)):
            break
        whole.paths += [path for path in latest.paths if path not in onward]
        whole.open_ifs += latest.open_ifs
        latest = Flow.of(onward[0])
        latest.extend(onward[0], build)
    return Flow(whole.root, whole.paths + latest.paths, whole.open_ifs + latest.open_ifs)


def _run(node: ast.stmt, frame: Frame, path: Path) -> Flow | None:
    with frame.at(node, path):
        match node:
            case ast.If():
                return _if(node, frame, path)
            case ast.Match():
                return _match(node, frame, path)
            case ast.For() | ast.While():
                return _loop(node, frame, path)
            case ast.Break():
                path.exit = Exit.broke
                path.keep(frame.liveness.before[node])
            case ast.Continue():
                path.exit = Exit.next_trip
                path.keep(frame.liveness.before[node])
            case ast.Return():
                _return(node, frame, path)
            case ast.Assert():
                _assert(node, frame, path)
            case ast.Assign():
                value = evaluate(node.value, frame, path)
                for target in node.targets:
                    assign(target, value, frame, path)
            case ast.AnnAssign():
                if node.value:
                    assign(node.target, evaluate(node.value, frame, path), frame, path)
            case ast.AugAssign():
                _update(node, frame, path)
            case ast.Expr():
                evaluate(node.value, frame, path)
            case ast.Pass():
                pass
            case _:
                raise unsupported(node)
    return None


def _if(node: ast.If, frame: Frame, path: Path) -> Flow:
    flow = Flow.of(path)
    rest: Path | None = path
    otherwise: Sequence[ast.stmt] = [node]
    # A chain of `elif` is nested in the tree, and may be too long to recurse over.
    while rest and len(otherwise) == 1 and isinstance(clause := otherwise[0], ast.If):
        rest = _branch(flow, rest, functools.partial(test, clause.test, frame), clause, frame)
        otherwise = clause.orelse
    if rest:
        flow.graft(rest, run_block(otherwise, frame, rest))
    return flow


def _branch(
    flow: Flow, path: Path, condition: Callable[[Path], Numeric], clause: _Clause, frame: Frame
) -> Path | None:
    """Run the clause's body where the condition holds. Gives the path on which it does not."""
    try:
        taken, rest = flow.fork(path, condition(path))
    except UnreachableError:
        path.exit = Exit.stopped
        return None
    if taken:
        flow.graft(taken, run_block(clause.body, frame, taken))
    return rest


def _match(node: ast.Match, frame: Frame, path: Path) -> Flow:
    subject = lasting(evaluate(node.subject, frame, path))
    flow = Flow.of(path)
    rest: Path | None = path
    for case in node.cases:
        if rest:
            condition = functools.partial(case_condition, case, subject, frame)
            rest = _branch(flow, rest, condition, case, frame)
    return flow


def _return(node: ast.Return, frame: Frame, path: Path) -> None:
    value = node.value and evaluate(node.value, frame, path)
    if frame.caller is not None:
        path.exit, path.variables = Exit.returned, {}
        bind(RESULT, value, path)
        return
    if value is not None:
        raise IRError("a kernel cannot return a value; write it to an array")
    cube.Exit()
    path.exit = Exit.stopped


def _assert(node: ast.Assert, frame: Frame, path: Path) -> None:
    if sys.flags.optimize:
        return
    holds = test(node.test, frame, path)
    if holds is True:
        return
    message = ""
    if node.msg:
        # Python evaluates a message only on failure, so its ops are thrown away.
        aside = Path(Block(), dict(path.variables))
        message = evaluate(node.msg, frame, aside)
        aside.block.erase()
        if not isinstance(message, str):
            with frame.at(node.msg):
                refuse("a message must be text that is known at compile time", message)
    check(holds, message, cube.FaultKind.assertion)
    if holds is False:
        path.exit = Exit.stopped


def _update(node: ast.AugAssign, frame: Frame, path: Path) -> None:
    def updated(old: Any) -> Any:
        function = operators.OPERATORS[type(node.op)]
        return operators.binary(function, old, evaluate(node.value, frame, path))

    target = node.target
    if not isinstance(target, ast.Subscript):
        assign(target, updated(evaluate(target, frame, path)), frame, path)
        return
    owner = evaluate(target.value, frame, path)
    if not isinstance(owner, Array):
        refuse("only an array's items can be assigned", owner)
    place = arrays.locate(owner, evaluate(target.slice, frame, path))
    if not isinstance(place, arrays.Element):
        refuse("an update needs one element of an array", place)
    place.store(updated(place.load()))


def _loop(node: Loop, frame: Frame, path: Path) -> Flow:
    if isinstance(node, ast.For):
        flow = _for(node, frame, path)
    else:
        condition = functools.partial(test, node.test, frame)
        body = functools.partial(run_block, node.body, frame)
        flow = _builder(node, frame, path).build_while(condition, body)
    # The else clause is outside the loop, so a `break` or `continue` in it is not this loop's.
    broken = flow.leaving_by(Exit.broke)
    for ended in flow.leaving_by(Exit.loop_end):
        ended.exit = Exit.onward
        flow.graft(ended, run_block(node.orelse, frame, ended))
    for each in broken:
        each.exit = Exit.onward
    return flow


def _builder(node: Loop, frame: Frame, path: Path) -> LoopBuilder:
    return LoopBuilder(node, frame.liveness.at_head[node], path)


def _for(node: ast.For, frame: Frame, path: Path) -> Flow:
    def body(item: Any, start: Path) -> Flow:
        assign(node.target, item, frame, start)
        return run_block(node.body, frame, start)

    iterable = evaluate(node.iter, frame, path)
    with frame.at(node.iter):
        if not isinstance(iterable, Range):
            iterable = sequences.stream_of(iterable)
        if not isinstance(iterable, Range) and iterable.is_unrolled:
            return _unrolled(node, iterable, body, frame, path)
        counter = counter_of(iterable)
    if counter.is_empty:
        path.exit = Exit.loop_end
        return Flow.of(path)
    if counter.runs_at_least_once:
        path.variables.update(dict.fromkeys(frame.liveness.overwritten_by(node), IRRELEVANT))
    return _builder(node, frame, path).build_for(counter, body)


def _unrolled(
    node: ast.For, stream: Stream, body: Callable[[Any, Path], Flow], frame: Frame, path: Path
) -> Flow:
    def trip(position: int, start: Path) -> Flow:
        flow = body(stream.item(position), start)
        flow.redirect(Exit.next_trip, Exit.onward)
        return flow

    live = frame.liveness.at_head[node]
    count = known_integer(stream.count, "the length of a tuple")
    steps: list[_Step] = [(live, functools.partial(trip, n)) for n in range(count)]
    flow = _in_turn([*steps, (live, lambda _: None)], Flow.of(path))
    flow.redirect(Exit.onward, Exit.loop_end)
    return flow
