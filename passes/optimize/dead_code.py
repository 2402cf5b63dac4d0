"""Mark and sweep, which `dce` and `remove-dead-values` share.

Everything is dead until something with an effect needs it. An op needs its operands, except those
that it merely passes on: they are needed when the arguments or results that receive them are.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from irkit.core import (
    Branch,
    Op,
    RegionBranch,
    Removability,
    Terminator,
    Value,
    erase_all,
    own_effects,
    region_edges,
)
from irkit.passes.optimize.block_arguments import erase_values, has_known_inputs, stop_passing_to


class DeadCode:
    """What `root` does not need. Describe any further flow of values, then `mark` and `sweep`."""

    def __init__(self, root: Op) -> None:
        self.root = root
        self.ops = list(root.walk())[1:]
        self.live: set[Op | Value] = set()
        self._needs: defaultdict[Op | Value, list[Op | Value]] = defaultdict(list)
        self._passed_on: defaultdict[Op, list[Value]] = defaultdict(list)
        self._block_arguments: list[Value] = []
        # The operand field that each edge of a structured op takes values from, and its receivers.
        self._carried: dict[tuple[Op, str], Sequence[Value]] = {}
        self._carried_values: list[Value] = []
        for op in (root, *self.ops):
            if op.regions:
                self._describe_regions(op)

    def passes_on(self, op: Op, sent: Sequence[Value], received: Sequence[Value]) -> None:
        """Each of `sent`, which are operands of `op`, is only needed if its receiver is."""
        self._passed_on[op] += sent
        for value, receiver in zip(sent, received, strict=True):
            self._needs[receiver].append(value)

    def tie(self, first: Sequence[Value], second: Sequence[Value]) -> None:
        """The values at one position can only be removed together."""
        for one, other in zip(first, second, strict=True):
            self._needs[one].append(other)
            self._needs[other].append(one)

    def _describe_regions(self, op: Op) -> None:
        for region in op.regions:
            blocks = region.blocks
            editable = {block for block in blocks if block.arguments and has_known_inputs(block)}
            for block in blocks:
                last = block.last
                if block in editable:
                    self._block_arguments += block.arguments
                if last is None or not (last.successors or Terminator in last.interfaces):
                    continue
                self._needs[op].append(last)
                if editable and (branch := Branch.of(last)):
                    for target, sent in zip(
                        last.successors, branch.successor_operands(), strict=True
                    ):
                        if target in editable:
                            self.passes_on(last, sent, target.arguments)
        if RegionBranch in op.interfaces and op is not self.root:
            self._describe_edges(op)

    def _describe_edges(self, op: Op) -> None:
        for edge in region_edges(op):
            if edge.field is None or not edge.inputs:
                continue
            self._carried_values += edge.inputs
            siblings = self._carried.get((edge.source, edge.field))
            if siblings is None:
                self._carried[edge.source, edge.field] = edge.inputs
                self.passes_on(edge.source, edge.operands, edge.inputs)
            else:
                self.tie(siblings, edge.inputs)

    def mark(self) -> None:
        is_removable = Removability()
        pending: list[Op | Value] = [self.root]
        for op in self.ops:
            if op.regions or Terminator in op.interfaces:
                effects = own_effects(op)
                if effects is None or effects:
                    pending.append(op)
            elif not is_removable(op):
                pending.append(op)
        live, needs = self.live, self._needs
        while pending:
            needed = pending.pop()
            if needed in live:
                continue
            live.add(needed)
            pending += needs.get(needed, ())
            if type(needed) is Value:
                pending += [needed.op] if needed.op else ()
            elif isinstance(needed, Op) and needed is not self.root:
                pending += self._used_operands(needed)
                pending.append(needed.parent_op or self.root)

    def _used_operands(self, op: Op) -> Iterable[Value]:
        if op not in self._passed_on:
            return op.operands
        return Counter(op.operands) - Counter(self._passed_on[op])

    def dead(self, values: Iterable[Value]) -> list[Value]:
        return [value for value in values if value not in self.live]

    def sweep(self, others: Sequence[Value] = ()) -> None:
        """`others` are dead arguments and results that nothing passes values to any more."""
        live = self.live
        arguments = [value for value in self.dead(self._block_arguments) if _holder(value) in live]
        carried = [value for value in self.dead(self._carried_values) if _holder(value) in live]
        stop_passing_to(arguments)
        for (op, field), receivers in self._carried.items():
            if op in live and self.dead(receivers):
                sent = zip(getattr(op, field), receivers, strict=True)
                setattr(op, field, [value for value, receiver in sent if receiver in live])
        erase_all([op for op in self.ops if op not in live and op.parent_op in live])
        erase_values([*arguments, *carried, *others])


def _holder(value: Value) -> Op | None:
    return value.op or (value.block.parent_op if value.block else None)
