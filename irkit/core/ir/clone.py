"""Deep copies of ops and regions."""

from typing import Any, TypeVar

from irkit.core.collector import collector_paused
from irkit.core.ir.block import Block
from irkit.core.ir.operation import Op, assemble
from irkit.core.ir.region import Region
from irkit.core.ir.uses import remove_uses
from irkit.core.ir.value import Value

OpT = TypeVar("OpT", bound=Op)


def clone_op(op: OpT, mapping: dict[Any, Any]) -> OpT:
    cloner = _Cloner(mapping)
    copy = cloner.copy_op(op)
    cloner.finish()
    return copy


def clone_region(region: Region, mapping: dict[Any, Any]) -> Region:
    cloner = _Cloner(mapping)
    copy = Region()
    cloner.pending.append((region, copy))
    cloner.finish()
    return copy


class _Cloner:
    def __init__(self, mapping: dict[Any, Any]) -> None:
        self.mapping = mapping
        self.pending: list[tuple[Region, Region]] = []
        # Only what this clone defines: `mapping` may hold stale entries from an earlier one.
        self.copies: dict[Any, Any] = {}
        # Copies with an operand that was not yet copied, which may be defined further on.
        self.unsettled: list[tuple[Op, Op]] = []

    def copy_op(self, op: OpT) -> OpT:
        copies = self.copies
        operands = []
        settled = True
        for operand in op._operands:
            if operand in copies:
                operands.append(copies[operand])
            else:
                operands.append(self.mapping.get(operand, operand))
                settled = False
        regions: tuple[Region, ...] = ()
        if op._regions:
            regions = tuple([Region() for _ in op._regions])
            self.pending.extend(zip(op._regions, regions, strict=True))
        successors = op._successors and [self._copy_of(block) for block in op._successors]
        results = op._results
        types = (results[0]._type,) if len(results) == 1 else [old._type for old in results]
        copy = assemble(
            type(op), tuple(operands), types, op._properties, op._attributes, regions, successors
        )
        copy._origin = op._origin
        copy._offset = op._offset
        for new in copy._results:
            old = results[new._index]
            new._name = old._name
            copies[old] = new
        if not settled:
            self.unsettled.append((op, copy))
        return copy

    def _copy_of(self, original: Value | Block) -> Any:
        return self.copies.get(original) or self.mapping.get(original, original)

    def finish(self) -> None:
        if self.pending:
            with collector_paused:
                while self.pending:
                    self._copy_blocks(*self.pending.pop())
        for op, copy in self.unsettled:
            operands = tuple(map(self._copy_of, op._operands))
            if operands != copy._operands:
                remove_uses(copy._operands, copy)
                copy._operands = operands
                for operand in operands:
                    operand._users.append(copy)
        self.mapping.update(self.copies)

    def _copy_blocks(self, region: Region, copy: Region) -> None:
        blocks = region.blocks
        for block in blocks:
            copy._link(self._copy_header(block))
        for block in blocks:
            link = self.copies[block]._link
            op = block._first
            while op is not None:
                link(self.copy_op(op))
                op = op._next

    def _copy_header(self, block: Block) -> Block:
        copy = Block([argument._type for argument in block._arguments])
        copy._name = block._name
        self.copies[block] = copy
        for old, new in zip(block._arguments, copy._arguments, strict=True):
            new._name = old._name
            self.copies[old] = new
            if block._argument_locations and old in block._argument_locations:
                copy.set_argument_location(new, block._argument_locations[old])
        return copy
