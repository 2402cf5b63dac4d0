"""`split-at-barriers`: the code between two barriers becomes a loop over the units.

Loops and conditionals that hold barriers stay outside of those loops, and run once for the cube,
as does arithmetic that is the same for all units. This is the "loop fission" of Stratton, Stone and
Hwu, "MCUDA: An Efficient Implementation of CUDA Kernels for Multi-core CPUs" (2008).
"""

from collections.abc import Iterable
from itertools import groupby

from irkit.core import (
    Block,
    Builder,
    NoEffects,
    Op,
    Value,
    define_pass,
    is_speculatable,
    region_edges,
)
from irkit.dialects import cube, scf
from irkit.dialects.cube.uniformity import Uniformity
from irkit.passes.cpu.building import body_of, is_barrier, with_holders
from irkit.passes.cpu.crossing import Crossings
from irkit.passes.cpu.dialect import Scratch, Units


@define_pass()
def split_at_barriers(kernel: cube.Kernel) -> None:
    """Wraps the code between barriers in `cpu.units`. Run `mask-stopped-units` first."""
    for op in kernel.walk():
        if op.successors:
            raise op.error("branches between blocks; a kernel's control flow must be 'scf' ops")
        if isinstance(op, cube.Exit):
            raise op.error("is still there; run 'mask-stopped-units' first")
    _Splitting(kernel).run()


class _Splitting:
    def __init__(self, kernel: cube.Kernel) -> None:
        self._kernel = kernel
        self._uniformity = Uniformity(kernel)
        barriers = filter(is_barrier, kernel.walk())
        self._meeting = with_holders([*barriers, *self._choice_of_body()])
        self._holders = [op for op in kernel.body.walk() if op.regions and op in self._meeting]
        self._crossings = Crossings(kernel, self._uniformity)

    def _choice_of_body(self) -> list[Op]:
        """A uniform conditional around all the work is tested once, as if it held a barrier."""
        ops = [op for op in body_of(self._kernel.body.entry) if NoEffects not in op.interfaces]
        match [op for op in ops if not isinstance(op, Scratch)]:
            case [scf.If() as choice] if not self._uniformity.diverges(choice):
                return [choice]
        return []

    def run(self) -> None:
        for holder in self._holders:
            if self._uniformity.diverges(holder):
                raise holder.error("diverges around a barrier; run 'mask-stopped-units' first")
        passed = {source: homes for op in self._holders for source, homes in self._find_homes(op)}
        for source, homes in passed.items():
            self._pass_in_memory(source, homes)
        holders = [self._kernel, *self._holders]
        blocks = [block for holder in holders for region in holder.regions for block in region]
        for block in blocks:
            self._split(block)
        self._crossings.connect(blocks)
        for holder in self._holders:
            holder.erase_results([each for each in holder.results if self._is_per_unit(each)])
            for block in (block for region in holder.regions for block in region):
                block.erase_arguments([each for each in block.arguments if self._is_per_unit(each)])

    def _is_per_unit(self, value: Value) -> bool:
        return not self._uniformity.is_uniform(value)

    def _find_homes(self, holder: Op) -> Iterable[tuple[Op, dict[int, Value]]]:
        """For each op that passes values on, the homes of those per unit, by their position.

        What one op passes along either of its edges shares a home.
        """
        homes = self._crossings.homes
        passed: dict[Op, dict[int, Value]] = {}
        for edge in region_edges(holder):
            slots = passed.setdefault(edge.source, {})
            start = len(edge.source.operands) - len(edge.operands)
            for position, receiver in enumerate(edge.inputs, start):
                if self._is_per_unit(receiver):
                    home = homes.get(receiver) or slots.get(position) or self._home_for(receiver)
                    homes[receiver] = slots[position] = home
        return passed.items()

    def _home_for(self, value: Value) -> Value:
        """The result of a conditional that goes on to the next trip may go straight there."""
        choice = value.op
        loop = choice and choice.parent_op
        if not isinstance(choice, scf.If) or not isinstance(loop, scf.For):
            return self._crossings.new_home(value)
        body = loop.body.entry
        if value.users == [body.terminator]:
            carried = loop.carried[body.terminator.operands.index(value)]
            later = {inner for op in body if choice.is_before(op) for inner in op.walk()}
            if later.isdisjoint(carried.users):
                return self._crossings.homes[carried]
        return self._crossings.new_home(value)

    def _pass_in_memory(self, source: Op, homes: dict[int, Value]) -> None:
        stored = {home: source.operands[position] for position, home in homes.items()}
        source.operands = [value for at, value in enumerate(source.operands) if at not in homes]
        with Builder.before(self._earliest_place(source, set(stored.values())), location=source):
            for home, value in stored.items():
                if self._crossings.homes.get(value) is not home:
                    self._crossings.keep(value, home)

    def _earliest_place(self, source: Op, stored: set[Value]) -> Op:
        """Before the barriers that end a block, the stores need no loop over units of their own."""
        place = source
        while (op := place.previous) and stored.isdisjoint(op.results):
            if not is_barrier(op) and not self._is_uniform_arithmetic(op):
                break
            place = op
        return place

    def _is_uniform_arithmetic(self, op: Op) -> bool:
        if isinstance(op, cube.Builtin):
            return op.which.quantity != "unit_pos"
        # A kernel's buffers are parameters, which are uniform.
        is_plain = not op.regions and is_speculatable(op)
        return is_plain and not any(map(self._is_per_unit, op.operands))

    def _split(self, block: Block) -> None:
        for meets, group in groupby(body_of(block), self._meeting.__contains__):
            ops = list(group)
            if meets:
                for barrier in filter(is_barrier, ops):
                    barrier.erase()
            else:
                self._wrap(ops)

    def _wrap(self, ops: list[Op]) -> None:
        with Builder.after(ops[-1], location=ops[0]):
            units = Units.build(self._kernel.unit_count)
        for op in ops:
            is_outside = isinstance(op, Scratch) or self._is_uniform_arithmetic(op)
            if not is_outside or not all(map(self._crossings.is_outside, op.operands)):
                units.body.entry.insert(op)
                self._crossings.note_inside(op, units)
        if units.body.entry.first is None:
            units.erase()
