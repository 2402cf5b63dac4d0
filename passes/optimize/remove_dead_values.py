"""`remove-dead-values`: `dce`, with values followed through calls and returns."""

from collections.abc import Iterator, Sequence

from irkit.core import (
    CallLike,
    Op,
    ReturnLike,
    Value,
    collector_paused,
    define_pass,
    region_exits,
)
from irkit.core.analysis.call_graph import CallGraph
from irkit.core.interfaces.signatures import EditableSignature, without
from irkit.passes.optimize.cfg_edits import branching_regions, erase_unreachable_blocks
from irkit.passes.optimize.dead_code import DeadCode


@define_pass()
def remove_dead_values(root: Op) -> None:
    """Does what `dce` does, and drops the unused parameters and results of private functions."""
    with collector_paused:
        for region in branching_regions(root):
            erase_unreachable_blocks(region)
        code = DeadCode(root)
        functions = list(_editable_functions(CallGraph(root)))
        for function, calls in functions:
            _describe(function, calls, code)
        code.mark()
        code.sweep(
            [value for function, calls in functions for value in _trim(function, calls, code)]
        )


def _editable_functions(graph: CallGraph) -> Iterator[tuple[Op, list[Op]]]:
    for function, calls in graph.calls_to.items():
        if not calls or not graph.has_only_known_calls(function):
            continue
        signatures = map(EditableSignature.of, (function, *calls))
        is_editable = all(signature and signature.can_edit_signature() for signature in signatures)
        returns_plainly = all(
            ReturnLike in op.interfaces or not op.operands for op in _exits(function)
        )
        if is_editable and returns_plainly:
            yield function, calls


def _exits(function: Op) -> list[Op]:
    return region_exits(function.regions[0])


def _returns(function: Op) -> list[Op]:
    return [op for op in _exits(function) if ReturnLike in op.interfaces]


def _describe(function: Op, calls: Sequence[Op], code: DeadCode) -> None:
    for op in calls:
        call = CallLike.of(op)
        assert call is not None
        code.passes_on(op, call.call_arguments(), function.regions[0].entry.arguments)
        code.tie(calls[0].results, op.results)
    for op in _returns(function):
        code.passes_on(op, op.operands, calls[0].results)


def _trim(function: Op, calls: Sequence[Op], code: DeadCode) -> list[Value]:
    """Edit the signature, the calls and the returns. Gives the values that are left to erase."""
    dead = code.dead(function.regions[0].entry.arguments)
    parameters = {argument.index for argument in dead}
    results = {result.index for result in code.dead(calls[0].results)}
    if not parameters and not results:
        return []
    live_calls = [call for call in calls if call in code.live]
    for editable in filter(None, map(EditableSignature.of, (function, *live_calls))):
        editable.drop_from_signature(parameters, results)
    for op in _returns(function) if results else ():
        op.operands = without(op.operands, results)
    return dead + [call.results[position] for call in live_calls for position in results]
