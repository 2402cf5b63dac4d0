"""Putting a copy of a function's body in the place of one call."""

import functools

from irkit.core import (
    Block,
    Branch,
    Builder,
    CallLike,
    CallSiteLocation,
    Location,
    Op,
    Region,
    ReturnLike,
    Rewriter,
    detached,
    region_exits,
)
from irkit.core.interfaces.inlining import Encloser, InliningRule
from irkit.core.interfaces.memory import StackAllocation

_DEEPEST_CALL_SITES = 32


class Body:
    """What the inliner needs to know of a function, which must not change meanwhile."""

    def __init__(self, function: Op) -> None:
        self.region = function.regions[0]
        self.ops = list(self.region.walk())
        self.allocations = [op for op in self.ops if StackAllocation in op.interfaces]
        is_straight = ReturnLike in self.region.entry.terminator.interfaces
        self.needs_blocks = not (is_straight and self.region.has_one_block)

    @functools.cached_property
    def stack_bytes(self) -> int:
        allocations = filter(None, map(StackAllocation.of, self.allocations))
        return sum(allocation.byte_size() or 0 for allocation in allocations)

    @functools.cached_property
    def can_be_copied(self) -> bool:
        if not all(op.declaration.is_registered for op in self.ops):
            return False
        rules = filter(None, map(InliningRule.of, self.ops))
        exits = region_exits(self.region)
        return (
            all(rule.can_leave_function() for rule in rules)
            and all(ReturnLike in op.interfaces or InliningRule in op.interfaces for op in exits)
            and all(map(self._is_hoistable, self.allocations))
            and (not self.needs_blocks or self._jump_builder is not None or not self._returns)
        )

    def _is_hoistable(self, op: Op) -> bool:
        """Any other allocation would pile up in the caller, where no return frees it."""
        return op.parent is self.region.entry and _is_static_allocation(op)

    @property
    def _returns(self) -> list[Op]:
        return [op for op in region_exits(self.region) if ReturnLike in op.interfaces]

    @functools.cached_property
    def _jump_builder(self) -> Branch | None:
        """One of the body's branches whose dialect has a jump, to stand for the returns."""
        for branch in filter(None, (Branch.of(block.terminator) for block in self.region)):
            with detached():
                if branch.build_jump(Block(), ()) is not None:
                    return branch
        return None

    def fits(self, call: Op) -> bool:
        """Whether the body can stand where `call` does."""
        if not self.needs_blocks:
            # In unreachable code a call may take its own result, which nothing could replace.
            return all(operand.op is not call for operand in call.operands)
        holder = call.parent_op
        return _takes_blocks(call) or (holder is not None and Encloser in holder.interfaces)

    def replace(self, op: Op, frame: Block) -> None:
        """Inline at the call `op`. Stack allocations go to the start of `frame`."""
        call = CallLike.of(op)
        assert call is not None
        copy = self.region.clone()
        _adapt(copy, op.location)
        for parameter, argument in zip(copy.entry.arguments, call.call_arguments(), strict=True):
            parameter.replace_uses(argument)
        copy.entry.erase_arguments(copy.entry.arguments)
        if self.allocations:
            hoist_allocations(copy.entry, frame)
        if self.needs_blocks:
            self._splice_blocks(copy, op)
        else:
            _splice_ops(copy.entry, op)

    def _splice_blocks(self, copy: Region, call: Op) -> None:
        if not _takes_blocks(call):
            encloser = Encloser.of(call.parent_op) if call.parent_op else None
            assert encloser is not None
            encloser.enclose(call)
        head, region = call.parent, call.parent_region
        assert head is not None and region is not None
        tail = head.split_before(call)
        results = tail.add_arguments(result.type for result in call.results)
        for exit in region_exits(copy):
            if ReturnLike in exit.interfaces:
                assert self._jump_builder is not None
                with Builder.before(exit, location=exit):
                    self._jump_builder.build_jump(tail, exit.operands)
                exit.erase()
        rewriter = Rewriter()
        rewriter.replace(call, results)
        entry = copy.entry
        region.take(copy, before=tail)
        rewriter.inline_block(entry, head)


def _splice_ops(block: Block, call: Op) -> None:
    returned = block.terminator.operands
    block.terminator.erase()
    # From a block nearby, moving an op with regions costs the same at any depth.
    assert call.parent_region is not None
    call.parent_region.insert(block)
    rewriter = Rewriter()
    rewriter.inline_block(block, call)
    rewriter.replace(call, returned)


def _takes_blocks(op: Op) -> bool:
    """Whether the region of `op` may have several blocks."""
    region, holder = op.parent_region, op.parent_op
    assert region is not None and holder is not None
    rules = holder.declaration.region_rules(holder)[holder.regions.index(region)]
    return holder.declaration.is_registered and not rules.single_block


def _adapt(copy: Region, call_site: Location) -> None:
    for op in copy.walk():
        op.location = _called_from(op.location, call_site)
        if rule := InliningRule.of(op):
            rule.adapt_to_caller()


def _called_from(location: Location, call_site: Location) -> Location:
    """A very long chain of calls keeps its inner end, and its outermost call."""
    depth, inner = 0, location
    while isinstance(inner, CallSiteLocation):
        depth, inner = depth + 1, inner.callee
    if depth >= _DEEPEST_CALL_SITES and isinstance(location, CallSiteLocation):
        location = location.callee
    return CallSiteLocation(location, call_site)


def _is_static_allocation(op: Op) -> bool:
    allocation = StackAllocation.of(op)
    return allocation is not None and allocation.has_static_size()


def hoist_allocations(block: Block, frame: Block) -> None:
    """Move the stack allocations of static size in `block` to the start of `frame`."""
    allocations = list(filter(_is_static_allocation, block.ops))
    sizes = [operand.op for op in allocations for operand in op.operands if operand.op]
    for op in reversed(dict.fromkeys(sizes + allocations)):
        frame.insert(op, before=frame.first)
