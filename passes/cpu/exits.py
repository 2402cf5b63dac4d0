"""Replacing `cube.exit` by a flag that the code after it tests."""

from collections.abc import Iterable, Sequence

from irkit.core import Builder, Op, Task, Value, is_speculatable
from irkit.core.builtin import i1
from irkit.core.interfaces.conditionals import Costly
from irkit.dialects import cube, scf
from irkit.passes.cpu.building import body_of, both, conditional, constant, with_holders
from irkit.passes.cpu.counters import as_while


def new_flag(kernel: cube.Kernel) -> Value:
    """A variable of each unit that starts true. `mem2reg` removes it."""
    with Builder.at_start(kernel.body.entry, location=kernel):
        flag = cube.Slot(cube.PointerType(i1)).result
        cube.Store(flag, constant(True, i1))
    return flag


class Guards:
    """Makes code depend on `flag`, which each of the `exits` clears along with `other_flags`."""

    def __init__(self, exits: Iterable[cube.Exit], flag: Value, *other_flags: Value) -> None:
        self.flag = flag
        self._other_flags = other_flags
        self.exiting = with_holders(exits)
        # Values that hold nothing of use in units that have stopped.
        self.partial = {result for op in self.exiting for result in op.results}

    def stop_at_exits(self, ops: Sequence[Op]) -> Task:
        """After an exit, a unit skips the rest of `ops`, which are consecutive."""
        if not ops:
            return
        end = ops[-1].next
        for op in reversed([op for op in ops if op in self.exiting]):
            rest = []
            following = op.next
            while following is not end and following is not None:
                rest.append(following)
                following = following.next
            self.guard(rest)
            yield self._stop_inside(op)

    def _stop_inside(self, op: Op) -> Task:
        if isinstance(op, cube.Exit):
            with Builder.before(op, location=op):
                for flag in (self.flag, *self._other_flags):
                    cube.Store(flag, constant(False, i1))
            op.erase()
            return
        if isinstance(op, scf.For):
            op = as_while(op)
            self.partial.update(op.results)
        if not isinstance(op, scf.If | scf.While):
            raise op.error("holds a 'cube.exit', which must be in 'scf' loops and conditionals")
        for region in op.regions:
            if not region.is_empty:
                yield self.stop_at_exits(body_of(region.entry))
        if isinstance(op, scf.While):
            self.guard(body_of(op.before.entry))
            test = op.before.entry.terminator
            with Builder.before(test, location=op):
                test.set_operand(0, both(cube.Load(self.flag).result, test.operands[0]))

    def guard(self, ops: Sequence[Op]) -> list[Op]:
        """Move consecutive ops into a test of the flag, and return those that were moved.

        Cheap arithmetic stays outside, where what is known of its shape still holds.
        """
        moved: list[Op] = []
        defined: set[Value] = set()
        for op in ops:
            is_free = not op.regions and is_speculatable(op) and Costly not in op.interfaces
            if is_free and not any(v in defined or v in self.partial for v in op.operands):
                continue
            moved.append(op)
            defined.update(op.results)
        if not moved:
            return moved
        inside = {inner for op in moved for inner in op.walk()} if defined else set()
        escaping = [r for op in moved for r in op.results if not inside.issuperset(r.users)]
        with Builder.after(ops[-1], location=moved[0]):
            test, block = conditional(cube.Load(self.flag), [value.type for value in escaping])
        for value, result in zip(escaping, test.results, strict=True):
            value.replace_uses(result, lambda user: user not in inside)
        with Builder.at_end(block, location=moved[0]) as builder:
            for op in moved:
                builder.insert(op)
            scf.Yield(escaping)
        self.partial.update(test.results)
        return moved
