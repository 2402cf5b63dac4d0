"""`mask-stopped-units`: afterwards no unit exits, and all units pass through every barrier.

Where units may differ about reaching a barrier, the whole cube goes there, and each unit has two
flags: `live` until it exits, and `active` while it is live and on the path that the cube is taking.
"""

from collections.abc import Sequence
from itertools import groupby, takewhile

from irkit.core import Block, Builder, Op, Rewriter, Task, Value, define_pass, run_passes, run_task
from irkit.core.builtin import i1
from irkit.dialects import arith, cube, scf
from irkit.dialects.cube.uniformity import Uniformity
from irkit.passes.cpu.building import (
    body_of,
    both,
    conditional,
    constant,
    is_barrier,
    negated,
    scratch,
    with_holders,
    zero_of,
)
from irkit.passes.cpu.counters import as_while
from irkit.passes.cpu.exits import Guards, new_flag


@define_pass()
def mask_stopped_units(kernel: cube.Kernel) -> None:
    """Replaces exits by conditions, and makes all control flow around barriers uniform."""
    exits = list(kernel.walk(cube.Exit))
    has_barriers = any(map(is_barrier, kernel.walk()))
    plain_exits = exits
    if exits and has_barriers:
        uniformity = Uniformity(kernel)
        plain_exits = [op for op in exits if not uniformity.is_divergent(op)]
    if plain_exits:
        guards = Guards(plain_exits, new_flag(kernel))
        run_task(guards.stop_at_exits(body_of(kernel.body.entry)))
        run_passes(["mem2reg", "canonicalize"], kernel)
    if not has_barriers:
        return
    uniformity = Uniformity(kernel)
    barriers = list(filter(is_barrier, kernel.walk()))
    if len(plain_exits) < len(exits) or any(map(uniformity.is_divergent, barriers)):
        predication = Predication(kernel, uniformity, barriers)
        run_task(predication.block(kernel.body.entry, masked=False, diverged=False))
        run_passes(["mem2reg", "canonicalize"], kernel)


class Predication:
    """`masked` says that some units may be inactive, and `diverged` that those may be live."""

    def __init__(self, kernel: cube.Kernel, uniformity: Uniformity, barriers: Sequence[Op]) -> None:
        self._kernel = kernel
        self._uniformity = uniformity
        self._meeting = with_holders(barriers)
        self._active, self._live = new_flag(kernel), new_flag(kernel)
        self._guards = Guards(kernel.walk(cube.Exit), self._active, self._live)

    def block(self, block: Block, masked: bool, diverged: bool) -> Task:
        for meets, group in groupby(body_of(block), self._meeting.__contains__):
            ops = list(group)
            if not meets:
                run = self._guards.guard(ops) if masked else ops
                yield self._guards.stop_at_exits(run)
                masked |= not self._guards.exiting.isdisjoint(ops)
                continue
            for op in ops:
                yield self._meeting_op(op, masked, diverged)
                masked |= op in self._guards.exiting

    def _meeting_op(self, op: Op, masked: bool, diverged: bool) -> Task:
        if is_barrier(op):
            if diverged:
                self._check_all_arrive(op)
            return
        if not isinstance(op, scf.If | scf.For | scf.While):
            raise op.error("holds a barrier, which must be in 'scf' loops and conditionals")
        exits = op in self._guards.exiting
        is_uniform = not self._uniformity.diverges(op)
        if masked or exits:
            self._guards.partial.update(op.results)
            is_uniform &= self._stays_uniform(op, exits)
        if not is_uniform:
            if isinstance(op, scf.If):
                yield self._divergent_if(op)
            else:
                yield self._divergent_loop(as_while(op) if isinstance(op, scf.For) else op)
            return
        if masked and isinstance(op, scf.For):
            self._guards.partial.update(op.carried)
            self._skip_unless_any(op)
        for region in op.regions:
            if not region.is_empty:
                yield self.block(region.entry, masked, diverged)

    def _stays_uniform(self, op: scf.If | scf.For | scf.While, exits: bool) -> bool:
        """Whether units that have stopped still know the way, and need not end a loop early."""
        if isinstance(op, scf.If):
            return op.condition not in self._guards.partial
        if isinstance(op, scf.While) or exits:
            return False
        return self._guards.partial.isdisjoint((op.lower, op.upper, op.step))

    def _any_unit(self, condition: Value) -> Value:
        found = scratch(self._kernel, 1, i1)
        cube.Store(found, constant(False, i1))
        cube.Sync(cube.Scope.cube)
        with conditional(condition)[1]:
            cube.Store(found, constant(True, i1))
            scf.Yield()
        cube.Sync(cube.Scope.cube)
        return cube.Load(found).result

    def _is_active(self) -> Value:
        return cube.Load(self._active).result

    def _resume(self, were_active: Value) -> None:
        cube.Store(self._active, both(were_active, cube.Load(self._live)))

    def _check_all_arrive(self, barrier: Op) -> None:
        with Builder.before(barrier, location=barrier):
            anyone_arrives = self._any_unit(self._is_active())
            is_elsewhere = both(cube.Load(self._live).result, negated(self._is_active()))
            check = cube.Check(negated(both(anyone_arrives, is_elsewhere)), cube.FaultKind.value)
        check.attributes = barrier.attributes

    def _skip_unless_any(self, op: Op) -> None:
        with Builder.before(op, location=op):
            types = [result.type for result in op.results]
            test, block = conditional(self._any_unit(self._is_active()), types)
        for old, new in zip(op.results, test.results, strict=True):
            old.replace_uses(new)
        with Builder.at_end(block, location=op) as builder:
            scf.Yield(builder.insert(op).results)
        self._guards.partial.update(test.results)

    def _divergent_if(self, op: scf.If) -> Task:
        arms = [region for region in op.regions if not region.is_empty]
        with Builder.before(op, location=op):
            were_active = self._is_active()
            entering = [both(were_active, each) for each in (op.condition, negated(op.condition))]
        # Units that exit before the first barrier of their arm are not waited for in the other.
        for arm, enters in zip(arms, entering, strict=False):
            yield self._run_before(op, list(takewhile(self._is_plain, body_of(arm.entry))), enters)
        outcomes = []
        with Builder.before(op, location=op):
            for arm, enters in zip(arms, entering, strict=False):
                if not body_of(arm.entry):
                    outcomes.append(arm.entry.terminator.operands)
                    continue
                self._resume(enters)
                types = [result.type for result in op.results]
                test, empty = conditional(self._any_unit(self._is_active()), types)
                empty.erase()
                test.then_region.take(arm)
                outcomes.append(test.results)
                yield self.block(test.then_region.entry, masked=True, diverged=True)
            self._resume(were_active)
            pairs = zip(*outcomes, strict=True)
            results = [arith.Select(op.condition, *pair).result for pair in pairs]
        self._guards.partial.update(results)
        Rewriter().replace(op, results)

    def _is_plain(self, op: Op) -> bool:
        return op not in self._meeting

    def _run_before(self, anchor: Op, ops: Sequence[Op], runs: Value) -> Task:
        with Builder.before(anchor, location=anchor) as builder:
            self._resume(runs)
            for op in ops:
                builder.insert(op)
        yield self._guards.stop_at_exits(self._guards.guard(ops))

    def _divergent_loop(self, loop: scf.While) -> Task:
        """A unit that has left the loop carries its results along until all have."""
        before, after = loop.before.entry, loop.after.entry
        self._guards.partial.update(before.arguments, after.arguments, loop.results)
        with Builder.before(loop, location=loop):
            were_active = self._is_active()
            loop.inits = [*loop.inits, *(zero_of(result.type) for result in loop.results)]
        kept = before.add_arguments(result.type for result in loop.results)
        yield self.block(before, masked=True, diverged=True)
        yield self.block(after, masked=True, diverged=True)
        after.terminator.operands = [*after.terminator.operands, *after.arguments]
        test = before.terminator
        goes_on, *passed = test.operands
        with Builder.before(test, location=loop):
            active = self._is_active()
            values = [arith.Select(active, *pair) for pair in zip(passed, kept, strict=True)]
            cube.Store(self._active, both(active, goes_on))
            test.operands = [self._any_unit(self._is_active()), *values]
        with Builder.after(loop, location=loop):
            self._resume(were_active)
