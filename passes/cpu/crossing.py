"""How a value gets from one loop over units to another, or to the code around them."""

from collections.abc import Iterable

from irkit.core import Block, Builder, NoEffects, Op, Value, is_speculatable
from irkit.core.interfaces.conditionals import Costly
from irkit.dialects import cube
from irkit.dialects.cube.uniformity import Uniformity
from irkit.passes.cpu.building import offset, scratch, unit_position
from irkit.passes.cpu.dialect import Assume, Units

# Most such ops compute addresses, and end up as scalar ops or in the accesses themselves.
_MOST_RECOMPUTED_OPS = 16


class Crossings:
    """A value is computed again if that is cheap, and else kept in a home in scratch memory."""

    def __init__(self, kernel: cube.Kernel, uniformity: Uniformity) -> None:
        self._kernel = kernel
        self._uniformity = uniformity
        self.homes: dict[Value, Value] = {}
        self._loops: dict[Value, Units] = {}
        self._recomputed_ops: dict[Value, int] = {}
        self._exported: dict[Value, Value] = {}

    def new_home(self, value: Value) -> Value:
        return scratch(self._kernel, self._kernel.unit_count, value.type)

    def keep(self, value: Value, home: Value) -> None:
        cube.Store(offset(home, unit_position()), value)

    def is_outside(self, value: Value) -> bool:
        """Whether the value exists once for the cube."""
        return value not in self._loops and value not in self.homes

    def note_inside(self, op: Op, loop: Units) -> None:
        self._loops.update(dict.fromkeys(op.results, loop))
        is_cheap = Costly not in op.interfaces or self._uniformity[op.results[0]].span > 1
        if op.regions or NoEffects not in op.interfaces or not is_cheap or not is_speculatable(op):
            return
        needed = [value for value in op.operands if not self.is_outside(value)]
        if all(value in self._recomputed_ops for value in needed):
            count = 1 + sum(self._recomputed_ops[value] for value in needed)
            if count <= _MOST_RECOMPUTED_OPS:
                self._recomputed_ops.update(dict.fromkeys(op.results, count))

    def connect(self, blocks: Iterable[Block]) -> None:
        """Give every op in the blocks, and in their loops over units, operands that it can see."""
        # No operand changes until the end, since copies are made of the ops as they were.
        changes: dict[Op, list[Value]] = {}
        ops = [op for block in blocks for op in block]
        for loop, inner in [(op, list(op.body.walk())) for op in ops if isinstance(op, Units)]:
            changes |= self._connect_loop(loop, inner)
        for op in ops:
            if not all(map(self.is_outside, op.operands)):
                changes[op] = [v if self.is_outside(v) else self._export(v) for v in op.operands]
        for op, operands in changes.items():
            op.operands = operands

    def _connect_loop(self, loop: Units, ops: list[Op]) -> dict[Op, list[Value]]:
        local: dict[Value, Value] = {}
        users = [op for op in ops if any(self._is_foreign(v, loop) for v in op.operands)]
        # At the start, since the loop may end by storing the next trip's values in the same homes.
        with Builder.at_start(loop.body.entry, location=loop) as builder:
            for value in (v for op in users for v in op.operands if self._is_foreign(v, loop)):
                self._bring(value, local, builder)
        return {op: [local.get(value, value) for value in op.operands] for op in users}

    def _is_foreign(self, value: Value, loop: Units) -> bool:
        return not self.is_outside(value) and self._loops.get(value) is not loop

    def _bring(self, value: Value, local: dict[Value, Value], builder: Builder) -> None:
        if value in local or self.is_outside(value):
            return
        if value.op and value in self._recomputed_ops:
            for operand in value.op.operands:
                self._bring(operand, local, builder)
            builder.clone(value.op, local)
        elif self._uniformity.is_uniform(value):
            local[value] = self._export(value)
        else:
            local[value] = self._recall(value)

    def _recall(self, value: Value) -> Value:
        if value not in self.homes:
            assert value.op is not None
            self.homes[value] = self.new_home(value)
            with Builder.after(value.op):
                self.keep(value, self.homes[value])
        loaded = cube.Load(offset(self.homes[value], unit_position())).result
        shape = self._uniformity[value]
        return Assume(loaded, *shape).result if shape.span > 1 else loaded

    def _export(self, value: Value) -> Value:
        """All units store the same uniform value in one place."""
        if value not in self._exported:
            assert value.op is not None
            with Builder.after(value.op, location=value.op):
                place = scratch(self._kernel, 1, value.type)
                cube.Store(place, value)
            with Builder.after(self._loops[value], location=value.op):
                self._exported[value] = cube.Load(place).result
        return self._exported[value]
