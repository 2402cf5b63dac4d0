"""Adding and removing the values that edges pass, for branches and region edges alike."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import attrs

from irkit.core import Block, Branch, Op, RegionBranch, Type, Value, detached, region_edges
from irkit.passes.optimize.ssa.segments import Edge, Segment, SegmentGraph


@attrs.define(eq=False, repr=False)
class Junction:
    """Edges that pass lists of the same types, as a loop's do to its body and to its results."""

    targets: list[Segment]
    edges: list[Edge]
    can_change: bool = True


class Junctions:
    """Changes to operands wait for `flush`, so that a wide switch is rewritten once."""

    def __init__(self, graph: SegmentGraph) -> None:
        self._graph = graph
        self._junctions: dict[Segment, Junction] = {}
        self._passed: dict[Op, dict[int | str, list[Value]]] = {}
        self._changed: dict[Op, None] = {}
        self._detours: dict[Op, dict[int, Block]] = {}

    def at(self, target: Segment) -> Junction:
        if target not in self._junctions:
            self._junctions.update(self._find(target))
        return self._junctions[target]

    def _find(self, target: Segment) -> dict[Segment, Junction]:
        holder = target.holder
        if holder is None:
            can_change = bool(target.incoming) and all(map(_can_pass, target.incoming))
            return {target: Junction([target], target.incoming, can_change)}
        if RegionBranch not in holder.interfaces:
            return {target: Junction([target], target.incoming, can_change=False)}
        entries = [self._graph.first.get(held.entry) for held in holder.regions if held.first]
        groups = _group_by_sender([*filter(None, entries), self._graph.after[holder]])
        found = {}
        for targets in groups:
            edges = [edge for each in targets for edge in each.incoming]
            junction = Junction(targets, edges, _can_carry(holder, targets))
            found.update(dict.fromkeys(targets, junction))
        return found

    def passed(self, edge: Edge) -> list[Value]:
        """The values that go along `edge`, as they were when first asked for or as changed."""
        sender, port = edge.sender, edge.port
        if sender is None or port is None:
            return []
        ports = self._passed.setdefault(sender, {})
        if port not in ports:
            if isinstance(port, str):
                ports[port] = list(getattr(sender, port))
            else:
                ports.update(enumerate(map(list, _branch(sender).successor_operands())))
        return ports[port]

    def inputs(self, target: Segment) -> tuple[Value, ...]:
        """The arguments or results that receive what the edges of a changeable junction pass."""
        values = target.block.arguments if target.block else _holder(target).results
        return values[len(values) - len(self.passed(target.incoming[0])) :]

    def arriving(self, value: Value, edge: Edge) -> Value | None:
        """What `edge` passes to `value`, an argument or result at the edge's target."""
        assert value.block is not None
        owner = value.op.results if value.op else value.block.arguments
        passed, from_end = self.passed(edge), len(owner) - value.index
        return passed[-from_end] if from_end <= len(passed) else None

    def add_inputs(
        self, junction: Junction, types: Sequence[Type]
    ) -> dict[Segment, tuple[Value, ...]]:
        """New arguments or results for each target. Every edge must then be given `extend`."""
        for edge in junction.edges:
            if edge.port is None:
                self._fill_region(edge)
        return {
            target: target.block.add_arguments(types)
            if target.block
            else _holder(target).add_results(types)
            for target in junction.targets
        }

    def extend(self, edge: Edge, values: Iterable[Value]) -> None:
        assert edge.sender is not None
        self.passed(edge).extend(values)
        self._changed[edge.sender] = None

    def remove_unused(self, junction: Junction, candidates: Iterable[Value]) -> None:
        """Stop passing each of `candidates` that no target uses, and so remove it."""
        unwanted = set(candidates)
        rows = [self.inputs(target) for target in junction.targets]
        doomed = {
            position
            for position, column in enumerate(zip(*rows, strict=True))
            if not unwanted.isdisjoint(column) and not any(each.use_count for each in column)
        }
        if not doomed:
            return
        for edge in one_per_sender(junction.edges):
            assert edge.sender is not None
            passed = self.passed(edge)
            passed[:] = [value for position, value in enumerate(passed) if position not in doomed]
            self._changed[edge.sender] = None
        for target, row in zip(junction.targets, rows, strict=True):
            erase = target.block.erase_arguments if target.block else _holder(target).erase_results
            erase([row[position] for position in doomed])

    def make_room(self, edge: Edge, target: Segment) -> Op | None:
        """An op that runs only on the way along `edge`. A critical edge is split if it can be."""
        if edge.port is None:
            self._fill_region(edge)
        sender = edge.sender
        assert sender is not None
        if isinstance(edge.port, int):
            return sender if len(sender.successors) == 1 else self._split(edge, target)
        is_new = sender not in self._graph.segment_of
        return sender if is_new or edge.source.successors == [target] else None

    def _fill_region(self, edge: Edge) -> None:
        """Send an edge that skips an op through the op's empty region instead."""
        holder = edge.sender
        branch = RegionBranch.of(holder) if holder else None
        assert holder is not None
        assert branch is not None
        branch.prepare_to_carry()
        for added in region_edges(holder):
            if added.source not in self._graph.segment_of:
                edge.sender, edge.port = added.source, added.field
                return
        raise holder.error("has an edge with no operands, which `prepare_to_carry` must replace")

    def _split(self, edge: Edge, target: Segment) -> Op | None:
        sender, block, passed = edge.sender, target.block, self.passed(edge)
        assert sender is not None
        assert block is not None
        assert block.parent is not None
        assert isinstance(edge.port, int)
        with detached():
            jump = _branch(sender).build_jump(block, passed)
        if jump is None:
            return None
        jump.location = sender.location
        detour = block.parent.insert(Block(), before=block)
        detour.insert(jump)
        self._detours.setdefault(sender, {})[edge.port] = detour
        self._changed[sender] = None
        passed.clear()
        edge.sender, edge.port = jump, 0
        return jump

    def flush(self) -> None:
        for sender in self._changed:
            ports = self._passed[sender]
            if not sender.successors:
                for field, values in ports.items():
                    setattr(sender, str(field), values)
                continue
            _branch(sender).set_successor_operands(list(ports.values()))
            if detours := self._detours.get(sender):
                sender.successors = [detours.get(*pair) for pair in enumerate(sender.successors)]
        self._passed.clear()
        self._changed.clear()
        self._detours.clear()


def one_per_sender(edges: Iterable[Edge]) -> list[Edge]:
    """Without the edges that pass the same operands as another does."""
    return list({(edge.sender, edge.port): edge for edge in edges}.values())


def _group_by_sender(targets: list[Segment]) -> list[list[Segment]]:
    """Targets that one operand field feeds must change together."""
    fed: dict[tuple[object, object], list[Segment]] = {}
    for target in targets:
        for edge in target.incoming:
            if edge.port is not None:
                fed.setdefault((edge.sender, edge.port), []).append(target)
    groups = []
    seen: set[Segment] = set()
    for target in targets:
        pending, group = [target], []
        while pending:
            member = pending.pop()
            if member not in seen:
                seen.add(member)
                group.append(member)
                for edge in member.incoming:
                    pending += fed.pop((edge.sender, edge.port), [])
        if group:
            groups.append(group)
    return groups


def _can_pass(edge: Edge) -> bool:
    branch = Branch.of(edge.sender) if edge.sender else None
    if branch is None:
        return False
    if type(branch).set_successor_operands is not Branch.set_successor_operands:
        return True
    return all(field.specifier.source for field in branch.declaration.successors.fields)


def _can_carry(holder: Op, targets: list[Segment]) -> bool:
    for target in targets:
        silent = [edge for edge in target.incoming if edge.port is None]
        if not target.incoming or (silent and target.block):
            return False
        if silent and not (len(silent) == 1 and _skips_empty_region(holder, silent[0])):
            return False
        if target.block is None and not holder.declaration.results.flexible:
            return False
    return True


def _skips_empty_region(holder: Op, edge: Edge) -> bool:
    can_fill = type(RegionBranch.of(holder)).prepare_to_carry is not RegionBranch.prepare_to_carry  # type: ignore[union-attr]
    empty_count = sum(region.is_empty for region in holder.regions)
    return edge.sender is holder and can_fill and empty_count == 1


def _branch(op: Op) -> Branch:
    branch = Branch.of(op)
    assert branch is not None
    return branch


def _holder(segment: Segment) -> Op:
    assert segment.holder is not None
    return segment.holder
