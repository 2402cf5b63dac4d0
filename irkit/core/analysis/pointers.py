"""Where pointers come from: through views, selects, block arguments and region results."""

import enum
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from irkit.core.interfaces.calls import FunctionLike
from irkit.core.interfaces.effects import Effect, EffectKind, own_effects
from irkit.core.interfaces.memory import Choice, DerivedPointer, GlobalAddress, StackAllocation
from irkit.core.interfaces.regions import region_edges
from irkit.core.interfaces.structure import Branch
from irkit.core.ir.block import Block
from irkit.core.ir.value import Value

# A pointer that takes more steps than this to trace through its choices may point anywhere.
_MOST_SOURCES = 32


class OriginKind(enum.Enum):
    STACK = enum.auto()
    ALLOCATED = enum.auto()
    GLOBAL = enum.auto()
    ARGUMENT = enum.auto()
    UNKNOWN = enum.auto()


class Origin(NamedTuple):
    """An object that a pointer may point into: a global's identity, or else the first pointer."""

    kind: OriginKind
    identity: Hashable


class Derivation(NamedTuple):
    """A pointer as the earliest one from which it is a constant distance away."""

    base: Hashable
    offset: int
    origins: tuple[Origin, ...]


class Derivations:
    """Traces pointers on demand, and remembers what it found."""

    def __init__(self) -> None:
        self._known: dict[Value, Derivation] = {}

    def __getitem__(self, pointer: Value) -> Derivation:
        known = self._known
        views: dict[Value, DerivedPointer] = {}
        # Unreachable code may have a cycle of views.
        while pointer not in known and pointer not in views and (view := _view_of(pointer)):
            views[pointer] = view
            pointer = view.base_pointer()
        if pointer not in known:
            known[pointer] = Derivation(_origin(pointer).identity, 0, _origins(pointer))
        found = known[pointer]
        for derived, view in reversed(views.items()):
            distance = view.constant_offset()
            if distance is None:
                found = Derivation(derived, 0, found.origins)
            else:
                found = Derivation(found.base, found.offset + distance, found.origins)
            known[derived] = found
        return found


def _view_of(pointer: Value) -> DerivedPointer | None:
    return DerivedPointer.of(pointer.op) if pointer.op and pointer.index == 0 else None


def _origin(pointer: Value) -> Origin:
    op, block = pointer.op, pointer.block
    if op is None:
        holder = block.parent_op if block and block.is_entry else None
        is_parameter = holder is not None and FunctionLike in holder.interfaces
        return Origin(OriginKind.ARGUMENT if is_parameter else OriginKind.UNKNOWN, pointer)
    if StackAllocation in op.interfaces:
        return Origin(OriginKind.STACK, pointer)
    address = GlobalAddress.of(op)
    if address and (identity := address.global_identity()) is not None:
        return Origin(OriginKind.GLOBAL, identity)
    if Effect(EffectKind.ALLOCATE, pointer) in (own_effects(op) or ()):
        return Origin(OriginKind.ALLOCATED, pointer)
    return Origin(OriginKind.UNKNOWN, pointer)


def _origins(pointer: Value) -> tuple[Origin, ...]:
    origins = []
    traced = [pointer]
    for value in traced:
        sources = _sources(value)
        if not sources:
            origins.append(_origin(value))
        traced += [source for source in dict.fromkeys(sources) if source not in traced]
        if len(traced) > _MOST_SOURCES:
            return (Origin(OriginKind.UNKNOWN, pointer),)
    return tuple(origins) or (Origin(OriginKind.UNKNOWN, pointer),)


def _sources(value: Value) -> Sequence[Value]:
    """The pointers from which `value` is taken or derived; none if they are not all known."""
    if view := _view_of(value):
        return [view.base_pointer()]
    if value.op and (choice := Choice.of(value.op)):
        return choice.alternatives()
    sources = []
    for operands, inputs in _transfers(value):
        if len(operands) != len(inputs):
            return ()
        if value in inputs:
            sources.append(operands[inputs.index(value)])
    return sources


def _transfers(value: Value) -> Iterator[tuple[Sequence[Value], Sequence[Value]]]:
    """What each edge that may define `value` passes, and what receives that."""
    block = value.block
    if block is None:
        return
    if value.op is None and not block.is_entry:
        yield from _branch_transfers(block)
    elif (holder := value.op or block.parent_op) and len(holder.regions) <= _MOST_SOURCES:
        for edge in region_edges(holder):
            yield edge.operands, edge.inputs


def _branch_transfers(block: Block) -> Iterator[tuple[Sequence[Value], Sequence[Value]]]:
    if block.use_count > _MOST_SOURCES:
        return
    for user in block.users:
        branch = Branch.of(user)
        if branch is None or len(user.successors) > _MOST_SOURCES:
            yield (), block.arguments
            continue
        for successor, operands in zip(user.successors, branch.successor_operands(), strict=True):
            if successor is block:
                yield operands, block.arguments
