"""The fixed point of shapes over structured control flow."""

from collections import deque
from collections.abc import Mapping, Sequence

from irkit.core import Op, RegionBranch, Terminator, Value
from irkit.core.interfaces.loops import CountedLoop
from irkit.core.interfaces.regions import RegionEdge, region_edges
from irkit.dialects.cube.kernels import MOST_UNITS, Kernel, enclosing_kernel
from irkit.dialects.cube.pointers import Load
from irkit.dialects.cube.uniformity.rules import Rules
from irkit.dialects.cube.uniformity.shape import UNIFORM, VARYING, Shape


class Uniformity:
    """`uniformity[value]` is the value's shape in each aligned run of `span` consecutive units.

    The span is the whole cube by default, 32 for a plane, and the cube's x size for a row. A shape
    holds among the units that run the definition together: those that are live, took the same
    branches, and are in the same trip of each loop. Kernels are taken to be free of races.
    `seeds` gives shapes that are known otherwise; other values from outside `root` vary.
    """

    def __init__(
        self, root: Op, span: int | None = None, *, seeds: Mapping[Value, Shape] | None = None
    ) -> None:
        kernel = root if isinstance(root, Kernel) else enclosing_kernel(root)
        units = kernel.unit_count if kernel else MOST_UNITS
        self._rules = Rules(min(span or units, units), kernel.cube_dim if kernel else None)
        self._seeds = dict(seeds or {})
        self._shapes = dict(self._seeds)
        self._diverging: set[Op] = set()
        self._root = root
        ops = _outer_first(root)
        self._inside = set(ops)
        self._pending = deque(ops)
        self._queued = set(ops)
        self._has_branches = any(op.successors for op in ops)
        self._start(ops)
        while self._pending:
            op = self._pending.popleft()
            self._queued.remove(op)
            self._visit(op)
        self._divergent = self._find_divergent(ops)

    def __getitem__(self, value: Value) -> Shape:
        return self._shapes.get(value, VARYING)

    def diverges(self, op: Op) -> bool:
        """Whether units that enter `op` together may take different ways through its regions."""
        return op in self._diverging

    def is_divergent(self, op: Op) -> bool:
        """Whether some live units of a run may reach `op` while others do not."""
        return op in self._divergent

    def _start(self, ops: Sequence[Op]) -> None:
        """Give a shape to each value that no visit will give one to."""
        if isinstance(self._root, Kernel):
            self._update(self._root.arguments, UNIFORM)
        for op in ops:
            outside = [value for value in op.operands if not self._is_inside(value)]
            self._update(outside, VARYING)
            if not op.regions:
                continue
            has_branches = any(len(region.blocks) > 1 for region in op.regions)
            if has_branches or (RegionBranch not in op.interfaces and not isinstance(op, Kernel)):
                self._diverging.add(op)
            if not isinstance(op, Kernel) or has_branches:
                self._update(_without_edge(op), VARYING)

    def _is_inside(self, value: Value) -> bool:
        return (value.op or (value.block and value.block.parent_op)) in self._inside

    def _update(self, values: Sequence[Value], shape: Shape) -> None:
        for value in values:
            old = self._shapes.get(value)
            new = shape if old is None else old.join(shape)
            if new == old or value in self._seeds:
                continue
            self._shapes[value] = new
            for user in value.users:
                self._enqueue(user.parent_op if Terminator in user.interfaces else user)

    def _enqueue(self, op: Op | None) -> None:
        if op is not None and op in self._inside and op not in self._queued:
            self._queued.add(op)
            self._pending.append(op)

    def _visit(self, op: Op) -> None:
        if op.regions:
            self._visit_holder(op)
        elif isinstance(op, Load) and self._has_branches:
            # Units may leave a cycle of blocks in different trips, with what each loaded last.
            self._update(op.results, VARYING)
        elif op.results and all(operand in self._shapes for operand in op.operands):
            operands = [self._shapes[operand] for operand in op.operands]
            self._update(op.results, self._rules.result_shape(op, operands))

    def _visit_holder(self, op: Op) -> None:
        edges = list(region_edges(op))
        deciding = [value for edge in edges for value in _deciding_operands(edge)]
        if not all(self._shapes.get(value, UNIFORM).is_uniform for value in deciding):
            self._diverging.add(op)
        if op in self._diverging:
            self._update(op.results, VARYING)
        for edge in edges:
            for operand, receiver in zip(edge.operands, edge.inputs, strict=True):
                if operand in self._shapes:
                    self._update([receiver], self._shapes[operand])
        if loop := CountedLoop.of(op):
            bounds = loop.bounds()
            lower, step = self._shapes.get(bounds.lower), self._shapes.get(bounds.step)
            if lower and step:
                self._update(op.regions[0].entry.arguments[:1], lower.plus(step.scaled(None)))

    def _find_divergent(self, ops: Sequence[Op]) -> set[Op]:
        divergent: set[Op] = set()
        for op in ops:
            if op.parent_op in self._diverging or op.parent_op in divergent:
                divergent.add(op)
        return divergent


def _outer_first(root: Op) -> list[Op]:
    ops, pending = [], [root]
    while pending:
        op = pending.pop()
        ops.append(op)
        blocks = [block for region in op.regions for block in region.blocks]
        pending += reversed([inner for block in blocks for inner in block.ops])
    return ops


def _deciding_operands(edge: RegionEdge) -> Sequence[Value]:
    """The operands of the edge's source that come before those that it passes on."""
    operands = edge.source.operands
    return operands[: len(operands) - len(edge.operands)]


def _without_edge(op: Op) -> list[Value]:
    """The arguments in the regions of `op` whose values come from nowhere that is known."""
    known = {value for edge in region_edges(op) for value in edge.inputs}
    if CountedLoop in op.interfaces or isinstance(op, Kernel):
        known.update(op.regions[0].entry.arguments)
    blocks = [block for region in op.regions for block in region.blocks]
    return [value for block in blocks for value in block.arguments if value not in known]
