"""Which values the units of a cube have in common, and where they may go different ways.

A fact holds among the units that run a definition together, in the same trip of each loop, and
supposes that the kernel has no data race. Units that have stopped do not count.
"""

from abc import abstractmethod
from collections import deque
from collections.abc import Sequence

from irkit.core import NoEffects, Op, OpInterface, RegionBranch, Value, region_edges
from irkit.core.interfaces.loops import CountedLoop
from irkit.dialects.cube.buffers import Shared
from irkit.dialects.cube.kernels import MOST_UNITS, Kernel
from irkit.dialects.cube.planes import PLANE_DIM, PlaneBallot, PlaneReduce, PlaneVote
from irkit.dialects.cube.pointers import Load
from irkit.dialects.cube.positions import Builtin, BuiltinName
from irkit.dialects.cube.uniformity.rules import computed_shape
from irkit.dialects.cube.uniformity.shape import UNIFORM, UNIT_POS, VARYING, Shape


class KnownShape(OpInterface):
    """An op that states the shape of its results."""

    @abstractmethod
    def result_shape(self, operands: Sequence[Shape]) -> Shape: ...


class Unneeded(OpInterface):
    """Its result is only yielded by a conditional, for units that will not use what they get.

    So they may as well get the value of the other region, and the result has that one's shape.
    """


def is_unneeded(value: Value) -> bool:
    return value.op is not None and Unneeded in value.op.interfaces


class Uniformity:
    """The `Shape` of each value in a kernel. A `span` that is left out is the whole cube."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._shapes: dict[Value, Shape] = dict.fromkeys(kernel.arguments, UNIFORM)
        # Nothing is known of a kernel with branches between blocks.
        ops = list(kernel.body.walk())
        self._has_branches = any(op.successors for op in ops)
        if self._has_branches:
            ops.clear()
        self._pending = deque(ops)
        self._is_pending = set(ops)
        while self._pending:
            op = self._pending.popleft()
            self._is_pending.remove(op)
            self._visit(op)

    def __getitem__(self, value: Value) -> Shape:
        return self._shapes.get(value, VARYING)

    def is_uniform(self, value: Value, span: int = MOST_UNITS) -> bool:
        return self[value].uniform_span >= min(span, self._kernel.unit_count)

    def diverges(self, op: Op, span: int = MOST_UNITS) -> bool:
        """Whether the units of one run may take different ways through the regions of `op`."""
        if self._has_branches or RegionBranch not in op.interfaces:
            return True
        return not all(self.is_uniform(value, span) for value in _deciding_values(op))

    def is_divergent(self, op: Op, span: int = MOST_UNITS) -> bool:
        """Whether only some units of one run may reach `op`."""
        for holder in op.ancestors():
            if holder is self._kernel:
                break
            if self.diverges(holder, span):
                return True
        return self._has_branches

    def _learn(self, value: Value, shape: Shape) -> None:
        old = self._shapes.get(value)
        # Only where paths meet can an earlier fact still hold for some of them.
        is_junction = value.op is None or bool(value.op.regions)
        new = old.join(shape) if old and is_junction else shape
        if new == old:
            return
        self._shapes[value] = new
        for user in value.users:
            affected = user.parent_op if user.next is None else user
            if affected and affected is not self._kernel and affected not in self._is_pending:
                self._is_pending.add(affected)
                self._pending.append(affected)

    def _visit(self, op: Op) -> None:
        if op.regions:
            self._visit_regions(op)
        elif op.results and all(operand in self._shapes for operand in op.operands):
            shape = self._result_shape(op, [self._shapes[operand] for operand in op.operands])
            for result in op.results:
                self._learn(result, shape)

    def _result_shape(self, op: Op, operands: list[Shape]) -> Shape:
        if known := KnownShape.of(op):
            return known.result_shape(operands)
        match op:
            case Builtin():
                return self._builtin_shape(op.which)
            case Shared():
                return UNIFORM
            case Load():
                return Shape(operands[0].uniform_span)
            case PlaneReduce() | PlaneVote() | PlaneBallot():
                return Shape(PLANE_DIM)
        return computed_shape(op, operands) if NoEffects in op.interfaces else VARYING

    def _builtin_shape(self, which: BuiltinName) -> Shape:
        width, height, _ = self._kernel.cube_dim
        if which.quantity == "unit_pos" and which.axis is not None:
            size = self._kernel.cube_dim[which.axis]
            if size in (1, self._kernel.unit_count):
                return UNIFORM if size == 1 else UNIT_POS
        match which:
            case BuiltinName.unit_pos:
                return UNIT_POS
            case BuiltinName.unit_pos_x:
                return UNIT_POS.remainder(width)
            case BuiltinName.unit_pos_y:
                return UNIT_POS.quotient(width)
            case BuiltinName.unit_pos_z:
                return UNIT_POS.quotient(width * height)
        return UNIFORM

    def _visit_regions(self, op: Op) -> None:
        if RegionBranch not in op.interfaces:
            arguments = [a for held in op.regions for block in held for a in block.arguments]
            for value in (*arguments, *op.results):
                self._learn(value, VARYING)
            return
        if loop := CountedLoop.of(op):
            lower, step = map(self._shapes.get, (loop.bounds().lower, loop.bounds().step))
            if lower and step:
                steps = step.within(step.uniform_span)
                self._learn(op.regions[0].entry.arguments[0], lower.plus(steps))
        deciding = [self._shapes.get(value, UNIFORM) for value in _deciding_values(op)]
        together = min((shape.uniform_span for shape in deciding), default=MOST_UNITS)
        flows = [
            (operand, receiver)
            for edge in region_edges(op)
            for operand, receiver in zip(edge.operands, edge.inputs, strict=False)
        ]
        has_one_source = {receiver for operand, receiver in flows if is_unneeded(operand)}
        for operand, receiver in flows:
            if (shape := self._shapes.get(operand)) and not is_unneeded(operand):
                is_mixed = receiver.op is op and receiver not in has_one_source
                self._learn(receiver, shape.within(together) if is_mixed else shape)


def _deciding_values(op: Op) -> list[Value]:
    """The operands of an op and of its terminators that come before those which they pass on."""
    passed = {edge.source: len(edge.operands) for edge in region_edges(op)}
    return [
        value
        for source, count in passed.items()
        for value in source.operands[: len(source.operands) - count]
    ]
