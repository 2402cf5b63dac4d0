"""Deep copies of ops and regions."""

from typing import Any, TypeVar

from irkit.core.collector import collector_paused
from irkit.core.ir.block import Block
from irkit.core.ir.operation import Op, assemble
from irkit.core.ir.region import Region
from irkit.core.ir.uses import add_uses, remove_uses
from irkit.core.ir.value import Value, types_of

OpT = TypeVar("OpT", bound=Op)


def clone_op(op: OpT, mapping: dict[Any, Any] | None) -> OpT:
    cloner = _Cloner(mapping)
    copy: Any = cloner.copy_ops(op, op._next, None)
    cloner.finish()
    return copy  # type: ignore[no-any-return]


def clone_region(region: Region, mapping: dict[Any, Any] | None) -> Region:
    cloner = _Cloner(mapping)
    copy = Region()
    cloner.pending.append((region, copy))
    cloner.finish()
    return copy


class _Cloner:
    def __init__(self, mapping: dict[Any, Any] | None) -> None:
        self.mapping = mapping
        self.pending: list[tuple[Region, Region]] = []
        # Only what this clone defines: `mapping` may hold stale entries from an earlier one.
        self.copies: dict[Any, Any] = {}
        # Ops with an operand that had no copy yet, and may be defined further on.
        self.unsettled: list[tuple[Op, Op]] = []

    def copy_ops(self, op: Op | None, end: Op | None, block: Block | None) -> Op | None:
        """Copy the ops from `op` up to `end` into `block`, and return the last copy."""
        copies = self.copies
        copy = None
        while op is not end and op is not None:
            operands = op._operands
            settled = True
            try:
                if len(operands) == 2:
                    operands = (copies[operands[0]], copies[operands[1]])
                elif operands:
                    operands = tuple(map(copies.__getitem__, operands))
            except KeyError:
                operands = tuple(map(self._copy_of, operands))
                settled = False
            results, regions, successors = op._results, op._regions, op._successors
            copy = assemble(
                type(op),
                operands,
                (results[0]._type,) if len(results) == 1 else types_of(results),
                op._properties,
                op._attributes,
                regions and self._empty_copies(regions),
                successors and tuple(map(self._copy_of, successors)),
                op._origin,
                op._offset,
                block,
            )
            for new in copy._results:
                old = results[new._index]
                new._name = old._name
                copies[old] = new
            if not settled:
                self.unsettled.append((op, copy))
            op = op._next
        return copy

    def _empty_copies(self, regions: tuple[Region, ...]) -> tuple[Region, ...]:
        copies = tuple([Region() for _ in regions])
        self.pending += zip(regions, copies, strict=True)
        return copies

    def _copy_of(self, original: Value | Block) -> Any:
        copy = self.copies.get(original)
        return copy or (self.mapping.get(original, original) if self.mapping else original)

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
                add_uses(operands, copy)
        if self.mapping is not None:
            self.mapping.update(self.copies)

    def _copy_blocks(self, region: Region, copy: Region) -> None:
        blocks = region.blocks
        for block in blocks:
            copy._link(self._copy_header(block))
        for block in blocks:
            self.copy_ops(block._first, None, self.copies[block])

    def _copy_header(self, block: Block) -> Block:
        copy = self.copies[block] = Block(types_of(block._arguments))
        copy._name = block._name
        for new in copy._arguments:
            old = block._arguments[new._index]
            new._name = old._name
            self.copies[old] = new
            if block._argument_locations and old in block._argument_locations:
                copy.set_argument_location(new, block._argument_locations[old])
        return copy
