"""Ops that the threads of a warp or of a block take part in together."""

import enum
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from irkit.core import (
    POISON,
    Attribute,
    Convergent,
    Operand,
    OptionalOperand,
    OptionalResult,
    Result,
    given,
    prop,
)
from irkit.core.builtin import I1, I32, f32, i1, i32
from irkit.core.evaluation import Evaluation
from irkit.dialects.nvvm.dialect import WARP_SIZE, nvvm

# The operands of each thread that takes part, by its place in the warp or block.
Threads = Mapping[int, Sequence[Any]]


class Collective(Convergent):
    """Its request is the op and its operands, and the answer comes when all threads have asked."""

    def evaluate(self, *operands: Any) -> Evaluation:
        return (yield self, operands)

    def results_for(self, place: int, threads: Threads) -> Sequence[Any]:
        return ()


class WarpCollective(Collective):
    """`mask` has a bit for each lane that takes part."""

    mask: Operand[I32]


class SyncWarp(
    WarpCollective, dialect=nvvm, name="bar.warp.sync", syntax="{mask}{attrs} : {mask.type}"
):
    """Waits for the lanes of the mask, and orders their accesses of memory."""


class ShuffleKind(enum.Enum):
    bfly = "bfly"
    up = "up"
    down = "down"
    idx = "idx"


class ShuffleKindAttr(Attribute, dialect=nvvm, name="shfl_kind", syntax=" {kind}"):
    """How a shuffle finds the lane to read."""

    kind: ShuffleKind


class Shuffle(
    WarpCollective,
    dialect=nvvm,
    name="shfl.sync",
    syntax="{kind} {mask}, {value}, {offset}, {clamp}{attrs} : {value.type} -> {result.type}",
):
    """The value of another lane, or the thread's own if that lane is beyond `clamp`."""

    value: Operand
    offset: Operand[I32]
    clamp: Operand[I32]
    kind: Annotated[ShuffleKind, ShuffleKindAttr]
    result: Result = given(alias="type", default=i32)

    def check(self) -> None:
        if self.value.type not in (i32, f32) or self.result.type is not self.value.type:
            raise self.error("takes an i32 or an f32, and gives the same type")

    def results_for(self, place: int, threads: Threads) -> Sequence[Any]:
        _, _, offset, clamp = threads[place]
        if offset is POISON or clamp is POISON:
            return (POISON,)
        offset, segment = offset % WARP_SIZE, (clamp >> 8) % WARP_SIZE
        limit = (place & segment) | (clamp % WARP_SIZE & ~segment)
        source = {
            ShuffleKind.bfly: place ^ offset,
            ShuffleKind.up: place - offset,
            ShuffleKind.down: place + offset,
            ShuffleKind.idx: (place & segment) | (offset & ~segment),
        }[self.kind]
        is_in_range = source >= limit if self.kind is ShuffleKind.up else source <= limit
        read = threads.get(source if is_in_range else place)
        return (POISON if read is None else read[1],)


class VoteKind(enum.Enum):
    any = "any"
    all = "all"
    ballot = "ballot"
    uni = "uni"


class VoteKindAttr(Attribute, dialect=nvvm, name="vote_sync_kind", syntax=" {kind}"):
    """What a vote finds out."""

    kind: VoteKind


class Vote(
    WarpCollective,
    dialect=nvvm,
    name="vote.sync",
    syntax="{kind} {mask}, {predicate}{attrs} -> {result.type}",
):
    """Whether a predicate holds in any lane, in all or in all alike; or a bit for each lane."""

    predicate: Operand[I1]
    kind: Annotated[VoteKind, VoteKindAttr]
    result: Result = given(alias="type", default=i1)

    def check(self) -> None:
        expected = i32 if self.kind is VoteKind.ballot else i1
        if self.result.type is not expected:
            raise self.error(f"gives {expected} for '{self.kind.name}'")

    def results_for(self, place: int, threads: Threads) -> Sequence[Any]:
        if any(predicate is POISON for _, predicate in threads.values()):
            return (POISON,)
        holding = [lane for lane, (_, predicate) in threads.items() if predicate]
        outcomes = {
            VoteKind.any: bool(holding),
            VoteKind.all: len(holding) == len(threads),
            VoteKind.ballot: sum(1 << lane for lane in holding),
            VoteKind.uni: len(holding) in (0, len(threads)),
        }
        return (outcomes[self.kind],)


class Reduction(enum.Enum):
    popc = "popc"
    and_ = "and"
    or_ = "or"


class ReductionAttr(Attribute, dialect=nvvm, name="reduction"):
    """What a barrier finds out about the predicates of its threads."""

    kind: Reduction


class Barrier(
    Collective,
    dialect=nvvm,
    name="barrier",
    syntax="{? id = {barrier_id}}{? number_of_threads = {thread_count}}"
    "{? #nvvm.reduction<{reduction}> {predicate}}{? -> {result.type}}",
):
    """Waits for all threads of the block, and may reduce a predicate over them."""

    barrier_id: OptionalOperand[I32] = given(default=None, kw_only=True)
    thread_count: OptionalOperand[I32] = given(default=None, kw_only=True)
    predicate: OptionalOperand[I32] = given(default=None)
    reduction: Annotated[Reduction, ReductionAttr] | None = prop(name="reductionOp", default=None)
    result: OptionalResult[I32] = given(alias="type", default=None)

    def check(self) -> None:
        if self.barrier_id is not None or self.thread_count is not None:
            raise self.error("is for a part of the block, which is not supported")
        if len({part is None for part in (self.predicate, self.reduction, self.result)}) > 1:
            raise self.error("needs a reduction, a predicate and a result, or none of them")

    def results_for(self, place: int, threads: Threads) -> Sequence[Any]:
        if self.reduction is None:
            return ()
        if any(predicate is POISON for (predicate,) in threads.values()):
            return (POISON,)
        count = sum(predicate != 0 for (predicate,) in threads.values())
        outcomes = {"popc": count, "and": count == len(threads), "or": count > 0}
        return (int(outcomes[self.reduction.value]),)
