"""`inline`: callees first, so that each function is in its final form when it is copied."""

from irkit.core import Op, RegionBranch, collector_paused, define_pass, erase_all
from irkit.core.analysis.call_graph import CallGraph, has_type_of
from irkit.core.analysis.symbol_uses import unused_symbols
from irkit.core.interfaces.inlining import InliningRule
from irkit.passes.optimize.inline_body import Body, hoist_allocations

_SPARE_OPS = 20_000
# Inlined allocations last as long as their new function, and a recursive one has many frames.
_STACK_BYTES = 64 * 1024
_RECURSIVE_STACK_BYTES = 256


@define_pass()
def inline(root: Op, *, threshold: int = 200, max_growth: int = 10) -> None:
    """Inlines functions of up to `threshold` ops, and private ones that are called only once.

    Recursive functions stay. It copies at most `max_growth` ops for each that there was, and
    20,000 more. Private functions that it leaves unused are erased.
    """
    with collector_paused:
        graph = CallGraph(root)
        if not any(_has_body(callee, graph) for callee in graph.callees.values()):
            return
        budget = _SPARE_OPS + max_growth * len(list(root.walk()))
        inliner = _Inliner(graph, threshold, budget)
        for component in graph.components:
            for function in component:
                inliner.inline_calls_in(function)
        if inliner.inlined:
            erase_all(unused_symbols(root, may_go=inliner.inlined.__contains__))


def _has_body(function: Op, graph: CallGraph) -> bool:
    return function in graph.calls_in and not function.regions[0].is_empty


def _allows_inlining(op: Op) -> bool:
    rule = InliningRule.of(op)
    return rule is None or rule.allows_inlining()


class _Inliner:
    def __init__(self, graph: CallGraph, threshold: int, budget: int) -> None:
        self.graph = graph
        self.threshold = threshold
        self.budget = budget
        self.inlined: set[Op] = set()
        self.bodies: dict[Op, Body | None] = {}
        self.called_once = {
            function
            for function, calls in graph.calls_to.items()
            if len(calls) == 1 and graph.has_only_known_calls(function)
        }
        self.in_sequence: dict[Op, bool] = dict.fromkeys(graph.functions, True)

    def inline_calls_in(self, caller: Op) -> None:
        stack = _RECURSIVE_STACK_BYTES if caller in self.graph.recursive else _STACK_BYTES
        frame = caller.regions[0].first
        if frame is None:
            return
        splitting = []
        for call in self.graph.calls_in[caller]:
            body = self._body_for(call, caller)
            if body is None or body.stack_bytes > stack or len(body.ops) > self.budget:
                continue
            stack -= body.stack_bytes
            self.budget -= len(body.ops)
            self.inlined.add(self.graph.callees[call])
            if body.needs_blocks:
                splitting.append((call, body))
            else:
                body.replace(call, frame)
        if any(call.parent is frame for call, _ in splitting):
            hoist_allocations(frame, frame)  # The caller's own must stay in its entry block.
        # A split moves the rest of the block, which is short if the last call goes first.
        for call, body in reversed(splitting):
            body.replace(call, frame)

    def _body_for(self, call: Op, caller: Op) -> Body | None:
        callee = self.graph.callees.get(call)
        # In another table, the names in the body would mean something else.
        if callee is None or callee.parent is not caller.parent:
            return None
        if callee not in self.bodies:
            self.bodies[callee] = self._body_worth_inlining(callee)
        body, rule = self.bodies[callee], InliningRule.of(callee)
        if body is None or call.successors or call.regions or not has_type_of(call, callee):
            return None
        if not _allows_inlining(call) or (rule and not rule.suits_caller(caller)):
            return None
        if body.allocations and not self._runs_in_sequence(call):
            return None
        return body if body.fits(call) else None

    def _body_worth_inlining(self, function: Op) -> Body | None:
        if not _has_body(function, self.graph) or function in self.graph.recursive:
            return None
        body, rule = Body(function), InliningRule.of(function)
        is_wanted = (
            len(body.ops) <= self.threshold
            or function in self.called_once
            or (rule is not None and rule.insists_on_inlining())
        )
        return body if is_wanted and _allows_inlining(function) and body.can_be_copied else None

    def _runs_in_sequence(self, op: Op) -> bool:
        """Whether only plain control flow is around `op`, so that its runs can share memory."""
        passed = []
        holder = op.parent_op
        while holder and holder not in self.in_sequence and RegionBranch in holder.interfaces:
            passed.append(holder)
            holder = holder.parent_op
        answer = holder in self.in_sequence and self.in_sequence[holder]
        self.in_sequence.update(dict.fromkeys(passed, answer))
        return answer
