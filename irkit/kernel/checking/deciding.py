"""What decides whether a loop goes on: the backward slice from its ways out."""

from collections.abc import Hashable, Iterator
from typing import TypeGuard

from irkit.core import CallLike, Op, Value
from irkit.core.analysis.pointers import Derivations
from irkit.core.interfaces.regions import region_edges
from irkit.dialects import cube, scf


class Deciders:
    """The values and ops inside `loop` on which its end depends, also through memory."""

    def __init__(self, loop: scf.While) -> None:
        self._derivations = Derivations()
        self._inside = set(loop.walk())
        self._writes: dict[Hashable, list[Op]] = {}
        self.found: set[Op | Value] = set()
        pending: list[Op | Value] = [loop]
        for op in self._inside:
            if isinstance(op, cube.Stopping) or CallLike in op.interfaces:
                pending.append(op)
            elif is_write(op):
                for origin in self._derivations[op.operands[0]].origins:
                    self._writes.setdefault(origin, []).append(op)
        while pending:
            item = pending.pop()
            if item not in self.found and _owner(item) in self._inside:
                self.found.add(item)
                pending += _sources(item) if isinstance(item, Value) else self._needs(item)

    def _needs(self, op: Op) -> Iterator[Op | Value]:
        """What decides whether `op` runs, and what it does."""
        if op.parent_op is not None:
            yield op.parent_op
        edges = list(region_edges(op))
        for edge in edges:
            yield from edge.source.operands[: len(edge.source.operands) - len(edge.operands)]
        if not edges:
            yield from op.operands
        if is_read(op):
            for origin in self._derivations[op.operands[0]].origins:
                yield from self._writes.pop(origin, ())


def is_read(op: object) -> bool:
    return isinstance(op, cube.Load | cube.Atomic) and bool(op.results)


def is_write(op: object) -> TypeGuard[Op]:
    return isinstance(op, cube.Store | cube.Atomic) and not isinstance(op, cube.AtomicLoad)


def _owner(item: Op | Value) -> Op | None:
    if not isinstance(item, Value):
        return item
    return item.op or (item.block.parent_op if item.block else None)


def _sources(value: Value) -> Iterator[Op | Value]:
    if owner := _owner(value):
        yield owner
        for edge in region_edges(owner):
            if value in edge.inputs:
                yield edge.operands[edge.inputs.index(value)]
