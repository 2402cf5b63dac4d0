"""Finds the facts that hold at each op of a kernel."""

from collections.abc import Sequence

from irkit.core import Block, Op, Task, Value, run_task
from irkit.core.builtin import i1
from irkit.dialects import cube, scf
from irkit.passes.bounds.facts import Context, Fact, Induction
from irkit.passes.bounds.numbers import Numbers, is_number
from irkit.passes.bounds.polynomial import Polynomial


class Survey:
    """`contexts` has each op in structured control flow, in order. Others are left out."""

    def __init__(self, kernel: cube.Kernel) -> None:
        self.numbers = Numbers(kernel)
        self.contexts: dict[Op, Context] = {}
        if len(kernel.body.blocks) == 1:
            run_task(self._define(kernel.body.entry))
            run_task(self._visit(kernel.body.entry, Context()))

    def index_slacks(self, check: cube.CheckIndex) -> list[Polynomial]:
        """The check passes if none of these is negative."""
        index = self.numbers[check.index]
        return [index, self.numbers[check.size] - 1 - index]

    def _define(self, block: Block) -> Task:
        for op in block.ops:
            if isinstance(op, scf.For):
                self.numbers.define_counter(op)
            for inner in _structured_blocks(op):
                if isinstance(op, scf.While) and inner is op.after.entry:
                    passed = op.before.entry.terminator.operands[1:]
                    self.numbers.define_copies(inner.arguments, passed)
                yield self._define(inner)
            self.numbers.define(op)

    def _visit(self, block: Block, context: Context) -> Task:
        for op in block.ops:
            self.contexts[op] = context
            for inner, inside in self._entered(op, context):
                yield self._visit(inner, inside)
            context = self._after(op, context)

    def _entered(self, op: Op, context: Context) -> list[tuple[Block, Context]]:
        blocks = _structured_blocks(op)
        match op:
            case scf.If():
                branches = [self.numbers.facts(op.condition, truth) for truth in (True, False)]
                return list(zip(blocks, map(context.assuming, branches), strict=False))
            case scf.For():
                inside = context.remarking(self._counter_facts(op))
                return [(blocks[0], inside.assuming(self._trends(op, op.carried, inside)))]
            case scf.While():
                going_on = self.numbers.facts(blocks[0].terminator.operands[0], True)
                trends = self._trends(op, blocks[0].arguments, context.assuming(going_on))
                before = context.assuming(trends)
                return [(blocks[0], before), (blocks[1], before.assuming(going_on))]
        return [(block, context) for block in blocks]

    def _counter_facts(self, loop: scf.For) -> list[Fact]:
        if loop.unsigned or not is_number(loop.lower):
            return []
        counter = self.numbers[loop.induction_variable]
        lower, upper = self.numbers[loop.lower], self.numbers[loop.upper]
        return [Fact(upper - 1 - counter), Fact(counter - lower), Fact(upper - 1 - lower)]

    def _trends(
        self, loop: scf.For | scf.While, carried: Sequence[Value], at_end: Context
    ) -> list[Fact]:
        """A carried value stays on one side of its first value, if each trip keeps it there."""
        passed = loop.regions[-1].entry.terminator.operands
        facts = []
        for value, first, following in zip(carried, loop.inits, passed, strict=True):
            if not is_number(value) or value.type is i1:
                continue
            start = self.numbers[first]
            for direction in (1, -1):
                slack = (self.numbers[value] - start) * direction
                kept = (self.numbers[following] - start) * direction
                induction = Induction(loop, at_end.assuming([Fact(slack)]))
                facts.append(Fact(slack, (kept,), induction=induction))
        return facts

    def _after(self, op: Op, context: Context) -> Context:
        match op:
            case cube.CheckIndex():
                return context.remarking(map(Fact, self.index_slacks(op)))
            case cube.Check():
                return context.assuming(self.numbers.facts(op.condition, True))
            case scf.If():
                for block, survivors in zip(_structured_blocks(op), (False, True), strict=False):
                    if any(isinstance(inner, cube.Exit) for inner in block.ops):
                        return context.assuming(self.numbers.facts(op.condition, survivors))
        return context


def _structured_blocks(op: Op) -> list[Block]:
    if not isinstance(op, scf.If | scf.For | scf.While | scf.IndexSwitch):
        return []
    return [held.entry for held in op.regions if not held.is_empty]
