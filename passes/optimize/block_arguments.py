"""Removing block arguments that always get one value, or that only feed each other.

The first kind are the trivial phis of Braun et al., "Simple and Efficient Construction of Static
Single Assignment Form", 2013.
"""

from collections.abc import Collection, Iterable, Sequence

from irkit.core import Block, Branch, Op, Value

Incoming = dict[Value, list[Value]]


def simplify_arguments(blocks: Sequence[Block]) -> None:
    """`blocks` are all those of a region, in reverse post-order."""
    incoming = _incoming_values(blocks)
    if not incoming:
        return
    copies = Copies(incoming)
    if copies.originals:
        for argument in copies.originals:
            argument.replace_uses(copies.resolve(argument))
        incoming = _incoming_values(blocks)
    dead = _dead_arguments(incoming)
    stop_passing_to(dead)
    erase_values(dead)


def has_known_inputs(block: Block) -> bool:
    """Whether branches that we can read and edit are all that set the block's arguments."""
    return not block.is_entry and all(Branch in user.interfaces for user in block.users)


def stop_passing_to(arguments: Collection[Value]) -> None:
    """Take what they pass to `arguments` out of the branches."""
    doomed = set(arguments)
    blocks = dict.fromkeys(argument.block for argument in arguments if argument.block)
    for op in dict.fromkeys(user for block in blocks for user in block.users):
        branch = Branch.of(op)
        assert branch is not None
        kept = [
            [value for value, to in zip(values, target.arguments, strict=True) if to not in doomed]
            for target, values in zip(op.successors, branch.successor_operands(), strict=True)
        ]
        branch.set_successor_operands(kept)


def erase_values(values: Iterable[Value]) -> None:
    """Erase unused block arguments and results."""
    by_owner: dict[Op | Block | None, list[Value]] = {}
    for value in values:
        by_owner.setdefault(value.op or value.block, []).append(value)
    for owner, owned in by_owner.items():
        if isinstance(owner, Op):
            owner.erase_results(owned)
        elif owner is not None:
            owner.erase_arguments(owned)


def _incoming_values(blocks: Sequence[Block]) -> Incoming:
    editable = [block for block in blocks if block.arguments and has_known_inputs(block)]
    incoming: Incoming = {argument: [] for block in editable for argument in block.arguments}
    for op in dict.fromkeys(user for block in editable for user in block.users):
        branch = Branch.of(op)
        assert branch is not None
        for target, values in zip(op.successors, branch.successor_operands(), strict=True):
            if values and target.arguments[0] in incoming:
                for argument, value in zip(target.arguments, values, strict=True):
                    incoming[argument].append(value)
    return incoming


class Copies:
    """Finds the arguments that only ever get one other value.

    Any other argument watches two different inputs, and is looked at again only when one of them
    turns out to be a copy. So a block with many predecessors is scanned once.
    """

    def __init__(self, incoming: Incoming) -> None:
        self.originals: dict[Value, Value] = {}
        watchers: dict[Value, dict[Value, None]] = {}
        inputs = {argument: values.copy() for argument, values in incoming.items()}
        pending = dict.fromkeys(reversed(incoming))
        while pending:
            argument, _ = pending.popitem()
            if argument in self.originals:
                continue
            different = self._take_two(argument, inputs[argument])
            if len(different) == 1:
                self.originals[argument] = different[0]
                pending.update(watchers.pop(argument, {}))
                continue
            inputs[argument] += different
            for value in different:
                if value in incoming:
                    watchers.setdefault(value, {})[argument] = None

    def _take_two(self, argument: Value, inputs: list[Value]) -> list[Value]:
        different: list[Value] = []
        while inputs and len(different) < 2:
            value = self.resolve(inputs.pop())
            if value is not argument and value not in different:
                different.append(value)
        return different

    def resolve(self, value: Value) -> Value:
        passed = []
        while value in self.originals:
            passed.append(value)
            value = self.originals[value]
        for copy in passed:
            self.originals[copy] = value
        return value


def _dead_arguments(incoming: Incoming) -> list[Value]:
    other_uses = {argument: argument.use_count for argument in incoming}
    for values in incoming.values():
        for value in values:
            if value in other_uses:
                other_uses[value] -= 1
    pending = [argument for argument, count in other_uses.items() if count]
    live = set(pending)
    while pending:
        for value in incoming[pending.pop()]:
            if value in incoming and value not in live:
                live.add(value)
                pending.append(value)
    return [argument for argument in incoming if argument not in live]
