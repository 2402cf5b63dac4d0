"""Removing block arguments that always get one value, or that only feed each other.

The first kind are the trivial phis of Braun et al., "Simple and Efficient Construction of Static
Single Assignment Form", 2013.
"""

import functools
from collections.abc import Collection, Iterable, Iterator, Sequence

from irkit.core import Block, Branch, Op, Value, erase_all, is_foldable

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
    dead = _dead_cycles(incoming)
    arguments = [value for value in dead if value.op is None]
    if arguments:
        stop_passing_to(arguments)
        erase_all([value.op for value in dead if value.op])
        erase_values(arguments)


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


class _Usefulness:
    """Which values feed something with an effect. A search ends at the first such use."""

    def __init__(self, incoming: Incoming) -> None:
        self.live: set[Value] = set()
        self.dead: dict[Value, None] = {}
        self._passed_to: dict[Value, list[Value]] = {}
        self._is_foldable = functools.cache(is_foldable)
        for argument, values in incoming.items():
            for value in values:
                self._passed_to.setdefault(value, []).append(argument)

    def settle(self, start: Value) -> None:
        if start in self.live or start in self.dead:
            return
        feeders: dict[Value, list[Value]] = {start: []}
        path = [(start, self._fed_by(start))]
        while path and not self._extend(path, feeders):
            pass
        # What was left behind is live only if it leads back to the path.
        pending = [value for value, _ in path]
        while pending:
            value = pending.pop()
            if value in feeders:
                self.live.add(value)
                pending += feeders.pop(value)
        self.dead.update(dict.fromkeys(feeders))

    def _extend(self, path: list[tuple[Value, Iterator[Value | None]]], feeders: Incoming) -> bool:
        """Take one step of the search, and tell whether the path has reached an effect."""
        value, onward = path[-1]
        for fed in onward:
            if fed is None or fed in self.live:
                return True
            if fed in feeders:
                feeders[fed].append(value)
            elif fed not in self.dead:
                feeders[fed] = [value]
                path.append((fed, self._fed_by(fed)))
                return False
        path.pop()
        return False

    def _fed_by(self, value: Value) -> Iterator[Value | None]:
        """The arguments and results that `value` feeds; None for any other use."""
        arguments = self._passed_to.get(value, ())
        if not self.live.isdisjoint(arguments):
            return iter([None])
        fed = list(arguments)
        other_uses = value.use_count - len(arguments)
        for user in value.users if other_uses else ():
            results = user.results
            if len(results) == 1 and self._is_foldable(type(user)):
                if results[0] in self.live:
                    return iter([None])
                fed += results
                other_uses -= user.operands.count(value)
        return iter([None] if other_uses else fed)


def _dead_cycles(incoming: Incoming) -> list[Value]:
    """The arguments, and the results computed from them, that feed nothing but each other."""
    usefulness = _Usefulness(incoming)
    for argument in reversed(incoming):
        usefulness.settle(argument)
    return list(usefulness.dead)
