"""A sparse, conditional, forward dataflow solver.

Wegman and Zadeck, "Constant Propagation with Conditional Branches", 1991, for any lattice, and
through regions and calls. Ops are visited in program order, so code outside loops is seen once.
"""

import heapq
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from irkit.core.analysis.call_graph import CallGraph
from irkit.core.analysis.order import definitions_first
from irkit.core.analysis.taken_edges import first_edges, later_edges
from irkit.core.collector import collector_paused
from irkit.core.interfaces.calls import CallLike
from irkit.core.interfaces.regions import RegionBranch, RegionEdge, region_exits
from irkit.core.interfaces.structure import Branch, IsolatedFromAbove, ReturnLike
from irkit.core.interfaces.symbols import SymbolTable
from irkit.core.interpret.evaluate import constant_value, taken_successor
from irkit.core.ir.block import Block
from irkit.core.ir.operation import Op
from irkit.core.ir.value import Value

Fact = TypeVar("Fact")

# Visiting an op with more operands than this for each one that changes would be quadratic. So
# what it passes on flows value by value, and it is visited again only when all else has settled.
_MANY_OPERANDS = 16


class Dataflow(ABC, Generic[Fact]):
    """A fact for each value inside `root`. A subclass gives the lattice; constructing it solves.

    `facts` lacks the values that are never computed. Facts are compared with `==`.
    """

    widen_after: ClassVar[int] = 3

    def __init__(self, root: Op) -> None:
        self.facts: dict[Value, Fact] = {}
        self.executable: set[Block] = set()
        with collector_paused:
            _Solver(self, root).solve()

    def __getitem__(self, value: Value) -> Fact:
        """The fact about `value`; for one that is never computed, the one that is always true."""
        return self.facts[value] if value in self.facts else self.unknown(value)

    @abstractmethod
    def unknown(self, value: Value) -> Fact:
        """The fact that holds whatever `value` is."""

    @abstractmethod
    def join(self, first: Fact, second: Fact) -> Fact:
        """A fact that holds wherever either does."""

    @abstractmethod
    def transfer(self, op: Op, operands: Sequence[Fact]) -> Sequence[Fact] | None:
        """The facts about the results of `op`, or None if nothing is known about them."""

    def entry(self, argument: Value, op: Op, operands: Sequence[Fact]) -> Fact:
        """The fact about an argument that `op` itself gives its region, such as a counter."""
        return self.unknown(argument)

    def widen(self, old: Fact, new: Fact) -> Fact:
        """Replaces a fact that keeps changing in a cycle. A tall lattice must jump ahead here."""
        return new

    def constant(self, value: Value) -> Any:
        """What `value` is so far known to be, or None. It decides which branches are taken."""
        return constant_value(value)


class _Solver(Generic[Fact]):
    def __init__(self, analysis: Dataflow[Fact], root: Op) -> None:
        self.analysis = analysis
        self.facts, self.executable = analysis.facts, analysis.executable
        self.root = root
        self.ops = list(definitions_first(root))
        self.positions = {op: position for position, op in enumerate(self.ops)}
        self.ranks = dict(self.positions)
        self.queue: list[int] = []
        self.queued: set[Op] = set()
        self.changes_in_cycles: Counter[Value] = Counter()
        self.callees = _followed_calls(root)
        self.calls: defaultdict[Op, list[Op]] = defaultdict(list)
        for call, callee in self.callees.items():
            self.calls[callee].append(call)
        self.returned: dict[Op, list[Fact]] = {}
        # For each sent value, who receives it and whether that is in a cycle.
        self.flows: defaultdict[Value, dict[Value, bool]] = defaultdict(dict)
        self.flowing: list[Value] = []

    def solve(self) -> None:
        if IsolatedFromAbove not in self.root.interfaces or self.root.operands:
            self._assume_nothing(self._outer_values())
        self._visit(self.root)
        while self.queue:
            op = self.ops[heapq.heappop(self.queue) % len(self.ops)]
            self.queued.remove(op)
            self._visit(op)
            while self.flowing:
                sent = self.flowing.pop()
                for receiver, cyclic in self.flows[sent].items():
                    self._update([receiver], [self.facts[sent]], cyclic)

    def _outer_values(self) -> list[Value]:
        defined = {result for op in self.ops for result in op.results}
        blocks = [block for op in self.ops for region in op.regions for block in region]
        defined.update(argument for block in blocks for argument in block.arguments)
        return [value for op in self.ops for value in op.operands if value not in defined]

    # Recording what is learnt

    def _schedule(self, ops: Iterable[Op]) -> None:
        for op in ops:
            if op not in self.queued and op.parent in self.executable:
                self.queued.add(op)
                heapq.heappush(self.queue, self.ranks[op])

    def _update(self, values: Sequence[Value], facts: Sequence[Fact], cyclic: bool = False) -> None:
        known = self.facts
        for value, fact in zip(values, facts, strict=True):
            if value in known:
                fact = self._joined(value, known[value], fact, cyclic)
                if fact == known[value]:
                    continue
            known[value] = fact
            self._schedule(value.users)
            if value in self.flows:
                self.flowing.append(value)

    def _joined(self, value: Value, old: Fact, new: Fact, cyclic: bool) -> Fact:
        joined = self.analysis.join(old, new)
        if cyclic and joined != old:
            self.changes_in_cycles[value] += 1
            if self.changes_in_cycles[value] > self.analysis.widen_after:
                return self.analysis.widen(old, joined)
        return joined

    def _pass(self, sent: Sequence[Value], received: Sequence[Value], cyclic: bool) -> None:
        if len(sent) > _MANY_OPERANDS:
            for value, receiver in zip(sent, received, strict=True):
                self.flows[value][receiver] = cyclic or self.flows[value].get(receiver, False)
        self._update(received, [self.facts[value] for value in sent], cyclic)

    def _assume_nothing(self, values: Sequence[Value]) -> None:
        self._update(values, list(map(self.analysis.unknown, values)))

    def _reach(self, block: Block) -> None:
        if block in self.executable:
            return
        self.executable.add(block)
        if block.parent is not None and block.parent.is_graph:
            self._break_cycles(block)
        self._schedule(block.ops)

    def _break_cycles(self, block: Block) -> None:
        """In a graph, a cycle passes a use before its definition, or an op with regions."""
        used: set[Value] = set()
        for op in block.ops:
            used.update(op.operands)
            self._assume_nothing([result for result in op.results if op.regions or result in used])

    def _constants(self, op: Op) -> list[Any]:
        return list(map(self.analysis.constant, op.operands))

    # Visiting ops

    def _visit(self, op: Op) -> None:
        try:
            operands = [self.facts[operand] for operand in op.operands]
        except KeyError:
            return  # It is visited again when the operand is computed.
        if len(operands) > _MANY_OPERANDS:
            self.ranks[op] = self.positions[op] + len(self.ops)
        if op.regions and (branch := RegionBranch.of(op)):
            self._start_regions(op, branch, operands)
        elif op in self.callees:
            self._call(op, self.callees[op])
        else:
            if op.regions and op not in self.calls:
                self._enter_unknown_regions(op, operands)
            if op.results:
                results = self.analysis.transfer(op, operands)
                self._update(op.results, results or list(map(self.analysis.unknown, op.results)))
        if op.next is not None or op is self.root:
            return
        if op.successors:
            self._branch(op)
        else:
            self._leave_region(op, operands)

    def _branch(self, op: Op) -> None:
        branch = Branch.of(op)
        passed = branch.successor_operands() if branch else None
        taken = taken_successor(op, self._constants(op)) if branch else None
        for number, target in enumerate(op.successors):
            if isinstance(taken, int) and number != taken:
                continue
            if passed is None:
                self._assume_nothing(target.arguments)
            else:
                goes_back = self.positions[target.terminator] <= self.positions[op]
                self._pass(passed[number], target.arguments, goes_back)
            self._reach(target)

    def _enter_unknown_regions(self, op: Op, operands: Sequence[Fact]) -> None:
        for region in op.regions:
            if not region.is_empty:
                self._enter(region.entry, region.entry.arguments, op, operands)

    def _enter(
        self, block: Block, given: Sequence[Value], op: Op, operands: Sequence[Fact]
    ) -> None:
        self._update(given, [self.analysis.entry(argument, op, operands) for argument in given])
        self._reach(block)

    def _start_regions(self, op: Op, branch: RegionBranch, operands: Sequence[Fact]) -> None:
        for edge in first_edges(op, branch.edges_from(op), self._constants(op)):
            self._follow(edge, op, operands)
        # Where the regions go on to depends on the op's operands too.
        self._schedule(exit for region in op.regions for exit in region_exits(region))

    def _follow(self, edge: RegionEdge, op: Op, operands: Sequence[Fact]) -> None:
        may_repeat = edge.source is not op and edge.target is not None
        self._pass(edge.operands, edge.inputs, may_repeat)
        receivers = op.results if edge.target is None else edge.target.entry.arguments
        others = receivers[: len(receivers) - len(edge.inputs)]
        if edge.target is None:
            self._assume_nothing(others)
        else:
            self._enter(edge.target.entry, others, op, operands)

    def _leave_region(self, terminator: Op, operands: list[Fact]) -> None:
        region, holder = terminator.parent_region, terminator.parent_op
        assert region is not None and holder is not None
        if branch := RegionBranch.of(holder):
            edges = branch.edges_from(terminator)
            if len(edges) > 1 and region.has_one_block:
                yielded = self._constants(terminator)
                edges = later_edges(holder, edges, self._constants(holder), yielded)
            holder_operands = [self.facts[operand] for operand in holder.operands]
            for edge in edges:
                self._follow(edge, holder, holder_operands)
        elif holder in self.calls:
            self._return(terminator, holder, operands)

    def _call(self, op: Op, callee: Op) -> None:
        call = CallLike.of(op)
        assert call is not None
        entry = callee.regions[0].entry
        self._pass(call.call_arguments(), entry.arguments, cyclic=True)
        self._reach(entry)
        if callee in self.returned:
            self._update(op.results, self.returned[callee])

    def _return(self, terminator: Op, function: Op, facts: list[Fact]) -> None:
        # The results of any one call serve to name the function's.
        results = self.calls[function][0].results
        if ReturnLike not in terminator.interfaces or len(facts) != len(results):
            facts = list(map(self.analysis.unknown, results))
        before = self.returned.get(function)
        if before is not None:
            triples = zip(results, before, facts, strict=True)
            facts = [self._joined(result, old, new, cyclic=True) for result, old, new in triples]
        if facts != before:
            self.returned[function] = facts
            self._schedule(self.calls[function])


def _followed_calls(root: Op) -> dict[Op, Op]:
    """The callee of each call to a function that can be entered in no other way."""
    if SymbolTable not in root.interfaces:
        return {}
    graph = CallGraph(root)
    followed = filter(graph.has_only_known_calls, graph.functions)
    return {call: function for function in followed for call in graph.calls_to[function]}
